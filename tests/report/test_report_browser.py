"""The page in headless Chromium."""

import sys
import unittest

from browser import CHROMIUM, Browser
from command_case import COMMAND
from jfr_builder import MB, MS, Builder
from report_case import HOSTILE, ReportCase, census_recording, hostile_recording, long_recording

NAMES = "#types tbody td:first-child"


class Page(ReportCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, recording: bytes) -> None:
        self.report(recording)
        self.browser.open(self.page)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [self.page.as_uri()])

    def test_a_real_leak_fills_every_section_in_a_wide_and_a_narrow_window(self) -> None:
        self.output(COMMAND, "run", "--report", self.page, "--allocation-statistics",
                    self.leaking_program(), "8")
        for width in (1280, 360):
            self.browser.open(self.page, width)
            self.assertEqual(self.browser.texts("h2"), [
                "Findings", "Heap and pauses", "Types", "Retainers", "References between types",
                "Allocation sites", "Large allocations and fragmentation", "Configuration"])
            self.assertIn("remember_session", self.browser.texts(".finding:first-of-type code"))
            self.assertIn("remember_session", self.browser.texts(".flame button"))
            self.assertEqual(self.browser.evaluate("""[...document.querySelectorAll("canvas")].map((each) =>
                each.getContext("2d").getImageData(0, 0, each.width, each.height).data.some(Boolean))"""),
                             [True] * 3)
            self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
            self.assertEqual(self.browser.complaints(), [])

    def test_names_stay_text(self) -> None:
        self.show(hostile_recording())
        self.assertEqual(self.browser.evaluate("document.title"), f"{HOSTILE[1]}: lucidgc report")
        self.assertEqual(self.browser.texts(NAMES), HOSTILE)
        self.assertEqual(self.browser.texts("#references tbody td:first-child"), HOSTILE)
        self.assertEqual(set(self.browser.texts(".flame button")), {"all", "main", *HOSTILE})
        self.assertIn(HOSTILE[1], self.browser.texts(".finding code"))
        self.assertEqual(len(self.browser.texts("script, img")), 3)

    def test_a_click_sorts_and_another_reverses(self) -> None:
        self.show(census_recording({"b": [900_000] * 6, "c": [step * 9000 for step in range(1, 7)],
                                    "a": [(20 - step) * MB for step in range(6)]}))
        self.assertEqual(self.browser.texts(NAMES), ["c", "b", "a"])
        for title, names in (("Size", "abc"), ("Size", "cba"), ("Type", "abc"), ("Growth", "cba")):
            self.browser.click("#types th button", title)
            self.assertEqual(self.browser.texts(NAMES), list(names), title)

    def test_a_long_table_is_filtered_and_shown_on_request(self) -> None:
        self.show(census_recording({f"T{number}": [MB] for number in range(40)}))
        self.assertEqual(len(self.browser.texts(NAMES)), 12)
        self.browser.click("#types button", "Show more")
        self.assertEqual(len(self.browser.texts(NAMES)), 40)
        self.browser.click("#types input", "")
        self.browser.call("Input.insertText", text="t39")
        self.assertEqual(self.browser.texts(NAMES), ["T39"])

    def test_the_flame_graph_zooms_and_changes_its_measure(self) -> None:
        self.show(census_recording({"A": [3 * MB], "B": [MB]}, {"A": ("f", "main"), "B": ("g", "main")}))
        self.browser.click(".flame button", "g")
        self.assertEqual(self.browser.texts(".flame button"), ["all", "main", "g", "B"])
        self.browser.click("#sites .controls button", "Allocated")
        self.browser.click(".flame button", "f")
        self.assertIn("f (/src/app.c): 10 MB, 50.0%", self.browser.evaluate(
            '[...document.querySelectorAll(".flame button")].map((box) => box.title)'))

    def test_the_chart_of_many_cycles_has_few_points_and_the_longest_pause(self) -> None:
        self.show(long_recording(100_000, 7 * MS))
        points = self.browser.evaluate("Object.values(Chart.instances)[1].data.datasets[0].data")
        pauses = [point["y"] for point in points]
        self.assertLessEqual(len(pauses), 2048)
        self.assertEqual(max(pauses), 7 * MS)

    def test_an_empty_recording_says_what_it_lacks(self) -> None:
        self.show(Builder().chunk([]))
        self.assertIn("The recording has no collection.", self.browser.texts("#heap p"))
        self.assertNotRegex(self.browser.evaluate("document.body.innerText"), "NaN|undefined|null|Infinity")


if __name__ == "__main__":
    if not CHROMIUM:
        print("Chromium is not on PATH; install it, or name it in LUCIDGC_TEST_CHROMIUM.")
        sys.exit(77)
    unittest.main()
