"""lucidgc report on files: the findings, the data of the page, and failures."""

import subprocess
import unittest

from command_case import COMMAND, SOURCE
from jfr_builder import MB, MS, Builder
from report_case import (HOSTILE, ReportCase, census_recording, data_of, findings_of, hostile_recording,
                         long_recording)

RISING = [step * MB for step in range(1, 11)]


class Findings(ReportCase):
    def first(self, recording: bytes) -> str:
        return findings_of(self.report(recording))[0]

    def test_the_growing_type_comes_before_the_largest_and_before_advice(self) -> None:
        findings = findings_of(self.report(census_recording(
            {"Table": [30 * MB] * 10, "Node": [3 * size for size in RISING]},
            {"Table": ("load", "main"), "Node": ("GC_malloc", "add", "main")})))
        self.assertEqual(findings[0],
                         "leak: The type `Node` keeps growing: from 3.00 MB to 30.0 MB in 9.00 s, "
                         "which is 50% of the live heap. By the samples, 100% of it was allocated by `add` "
                         "at app.c:12, called from `main`.")
        self.assertRegex(findings[1], "^advice: The live size grows steadily")

    def test_a_heap_that_levels_off_has_no_leak(self) -> None:
        self.assertRegex(self.first(census_recording({"Table": [MB, 9 * MB] + [20 * MB] * 10})),
                         "^healthy: No leak shows in 12 censuses.*largest type is `Table`, with 20.0 MB")

    def test_idle_time_before_the_end_hides_no_leak(self) -> None:
        self.assertRegex(self.first(census_recording({"Node": [*RISING, RISING[-1]]}, idle_seconds=1000)),
                         "^leak: The type `Node`")

    def test_slight_growth_is_mentioned_but_is_no_leak(self) -> None:
        self.assertRegex(self.first(census_recording({"Table": [900 * MB] * 10, "Node": RISING})),
                         "^healthy: .* grew steadily is .* for `Node`")

    def test_growth_that_is_spread_over_many_types_is_not_called_healthy(self) -> None:
        self.assertRegex(self.first(census_recording({f"T{number}": RISING for number in range(100)})),
                         "^note: The live heap grows, but no single type")

    def test_two_censuses_are_too_few_to_tell(self) -> None:
        self.assertRegex(self.first(census_recording({"Node": [MB, 50 * MB]})), "^note: With only 2 censuses")

    def test_a_leak_that_is_dropped_at_the_end_is_still_named(self) -> None:
        self.assertRegex(self.first(census_recording({"Node": [*RISING, 64]})),
                         "^leak: The type `Node`.* to 10.0 MB .* only 64 B was left")

    def test_a_recording_without_a_census_says_so(self) -> None:
        builder = Builder()
        self.assertRegex(self.first(builder.chunk([builder.process(), *builder.cycles([1, 2])])),
                         "^note: The recording has no census.*--census")


class Data(ReportCase):
    def test_names_arrive_whole(self) -> None:
        self.assertCountEqual([row["name"] for row in self.report(hostile_recording())["types"]["rows"]],
                              HOSTILE)

    def test_the_layers_add_up_to_each_census(self) -> None:
        data = self.report(census_recording({f"T{number}": RISING for number in range(20)}))
        layers = data["types"]["layers"]
        self.assertEqual([layer["name"] is None for layer in layers], [False] * 8 + [True])
        self.assertEqual([sum(sizes) for sizes in zip(*(layer["bytes"] for layer in layers))],
                         [20 * size for size in RISING])

    def test_many_cycles_make_a_small_page_that_has_the_longest_pause(self) -> None:
        data = self.report(long_recording(100_000, 7 * MS))
        self.assertEqual(data["summary"]["cycles"], 100_000)
        self.assertIn([33_333 * 10 * MS, 7 * MS, "allocation"], data["history"]["pauses"])
        self.assertLess(self.page.stat().st_size, 600_000)

    def test_sizes_and_configuration_come_from_a_real_recording(self) -> None:
        self.output(COMMAND, "run", "--jfr=real.jfr", "--allocation-statistics", "--max-heap=64m",
                    self.leaking_program())
        data = self.report((self.folder / "real.jfr").read_bytes())
        self.assertEqual(data["sizes"]["allocated"],
                         [{"size_bytes": 1792, "count": 20_000, "bytes": 40_000_000}])
        self.assertEqual(sum(row["bytes"] for row in data["sizes"]["free"]),
                         data["sizes"]["estimate"]["free_bytes"])
        self.assertIn({"name": "Maximum heap", "value": "64.0 MB"}, data["configuration"])

    def test_a_leak_in_hotspot_is_named(self) -> None:
        self.output("javac", "-d", ".", SOURCE / "tests/report/Leak.java")
        self.output("java", "-XX:+UseSerialGC", "-Xmx128m", "-cp", ".", "Leak", "java.jfr")
        data = self.report((self.folder / "java.jfr").read_bytes())
        self.assertRegex(findings_of(data)[0], r"^leak: The type `long\[\]` keeps growing")
        self.assertIn("Leak.remember", [frame["name"] for frame in data["sites"]["frames"]])
        self.assertIn({"name": "Old collector", "value": "SerialOld"}, data["configuration"])


class Files(ReportCase):
    def test_it_reads_and_writes_pipes(self) -> None:
        self.page.write_bytes(subprocess.run([COMMAND, "report", "-"], input=hostile_recording(), check=True,
                                             capture_output=True).stdout)
        self.assertEqual(data_of(self.page)["types"]["censuses"], 8)

    def test_the_page_has_the_licence_of_its_library(self) -> None:
        self.report(hostile_recording())
        self.assertRegex(self.page.read_text(), r"Chart.js Contributors\s+\* Released under the MIT License")

    def test_a_failure_leaves_the_old_page(self) -> None:
        self.report(hostile_recording())
        before = self.page.read_bytes()
        (self.folder / "junk").write_text("neither a recording nor a dump")
        for arguments, culprit in ((["junk"], "junk"), (["absent"], "absent"),
                                   (["in.jfr", "--dump", "junk"], "junk"),
                                   (["in.jfr", "--dump=gone"], "gone")):
            self.assert_stops(self.attempt(COMMAND, "report", *arguments, "-o", self.page), 125, culprit)
        self.assertEqual(self.page.read_bytes(), before)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"in.jfr", "junk", "out.html"})

    def test_no_input_is_overwritten(self) -> None:
        self.report(hostile_recording())
        self.assert_stops(self.attempt(COMMAND, "report", "in.jfr", "-o", "./in.jfr"), 2,
                          "the recording itself")
        self.assert_stops(self.attempt(COMMAND, "report", "in.jfr", "--dump=out.html", "-o", self.page), 2,
                          "the dump itself")


if __name__ == "__main__":
    unittest.main()
