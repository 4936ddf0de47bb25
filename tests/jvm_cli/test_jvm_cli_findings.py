"""What the report finds in the agent's recordings, and how its page shows them."""

import unittest

from agent_recordings import AgentReadingCase
from browser import CHROMIUM, Browser
from jfr_builder import MB

OBJECTS = "[Ljava/lang/Object;"
LIST = "java/util/ArrayList"
FILLER = "[Ljdk/internal/vm/FillerElement;"
ORDERS = [("field", "shop/Order"), ("element", OBJECTS), ("field", LIST), ("static", "shop/Main")]
HELD_ORDERS = ("byte[] in shop.Order, held by java.lang.Object[] in java.util.ArrayList, "
               "in a static field of shop.Main")


class Incidents(AgentReadingCase):
    def first(self) -> str:
        kind, text = self.findings()[0]
        self.assertEqual(kind, "incident")
        return text

    def test_exhaustion_names_the_class_that_grew_and_not_a_larger_one_that_stayed(self) -> None:
        for step in range(1, 9):
            self.agent.census({"[I": 30 * MB, "[B": step * 3 * MB})
        self.agent.holders("[B", *ORDERS)
        self.agent.incident("heap", "Java heap space")
        text = self.first()
        self.assertIn("At 8.00 s the JVM ran out of heap: Java heap space. The class byte[] grew", text)
        self.assertIn(f"It is {HELD_ORDERS} (75%", text)
        self.assertNotIn("byte[]", str(self.findings()[1:]))

    def test_censuses_from_the_last_moments_alone_name_the_largest(self) -> None:
        for count in (1, 6):
            self.setUp()
            for step in range(count):
                self.agent.census({FILLER: 21 * MB, "(other classes)": 21 * MB, "shop/Order": 20 * MB,
                                   "[C": step * 100_000})
            self.agent.incident("heap")
            self.assertIn("The largest class is shop.Order: 20.0 MB", self.first())

    def test_censuses_after_a_recovery_do_not_hide_the_cause(self) -> None:
        self.agent.census({"[I": MB})
        self.agent.incident("heap")
        self.agent.census({"[I": MB, "shop/Order": 60 * MB}, "incident")
        self.agent.census({"[I": MB})
        self.agent.incident("request")
        self.assertRegex(self.first(), "out of heap. The class shop.Order grew.* There were 2 incidents")

    def test_a_heap_that_was_nearly_empty_is_not_called_a_leak(self) -> None:
        self.agent.census({"[B": MB // 2})
        self.agent.census({"[B": MB})
        self.agent.incident("heap")
        self.assertRegex(self.first(), "only 1.00 MB alive, .* one request was too large.* The largest class")

    def test_metaspace_is_explained_by_loaders(self) -> None:
        self.agent.census({"p/Plugin of first": 64})
        self.agent.census({f"p/Plugin of @{number}": 64 for number in range(40)}
                          | {"java/net/URLClassLoader of bootstrap": 40 * 64}, metaspace=9 * MB)
        self.agent.references(("p/Host", "java/net/URLClassLoader", 40))
        self.agent.incident("metaspace")
        for words in ("out of metaspace", "from 3.00 MB to 9.00 MB", "40 of them each define p.Plugin",
                      "40 loaders of the class java.net.URLClassLoader", "held by p.Host"):
            self.assertIn(words, self.first())

    def test_other_incidents_need_no_census(self) -> None:
        for kind, words in (("deadlock", "in a deadlock. threads.txt"), ("threads", "up to 900 threads"),
                            ("request", "was requested"), ("heap", "out of heap"), ("new", "an incident")):
            self.setUp()
            self.agent.resources(0, 1, 0.5, MB, 900)
            self.agent.incident(kind)
            self.assertIn(words, self.first())


class Leaks(AgentReadingCase):
    def leak(self, name: str, *edges: tuple[str, str, int]) -> str:
        for step in range(1, 9):
            self.agent.census({name: step * MB})
        self.agent.references(*edges)
        kind, text = self.findings()[0]
        self.assertEqual(kind, "leak")
        return text

    def test_references_lead_past_the_jdks_own_holders_to_the_application(self) -> None:
        text = self.leak("[B", ("java/lang/String", "[B", 9000), ("shop/Order", "[B", 500),
                         (OBJECTS, "java/lang/String", 8999), ("static shop/Names", "java/lang/String", 1),
                         (OBJECTS, "shop/Order", 500), (LIST, OBJECTS, 40), (OBJECTS, LIST, 10),
                         ("static java/lang/System", LIST, 20), ("static shop/Main", LIST, 1))
        self.assertIn(f"most likely {HELD_ORDERS}.", text)

    def test_a_cycle_of_references_ends_the_climb(self) -> None:
        text = self.leak("p/A", ("p/A", "p/A", 900), ("p/B", "p/A", 50), ("p/C", "p/B", 50),
                         ("p/A", "p/C", 50), ("p/B", "p/C", 50))
        self.assertIn("most likely p.A, held by p.B in p.C.", text)

    def test_a_path_longer_than_any_that_is_told_is_cut(self) -> None:
        text = self.leak("p/C0", *((f"p/C{number + 1}", f"p/C{number}", 1) for number in range(99)))
        self.assertIn("in p.C23 in p.C24.", text)

    def test_a_class_that_nothing_refers_to_has_no_holder(self) -> None:
        self.assertNotIn("held", self.leak("p/A", ("p/A", "[B", 5)))

    def test_a_full_heap_is_not_called_healthy_because_its_censuses_are_level(self) -> None:
        for _ in range(6):
            self.agent.census({"shop/Order": 60 * MB})
        self.assertRegex(str(self.findings()[0]), "note.*nearly fill the heap.*largest type is shop.Order")

    def test_fillers_and_sums_are_never_named(self) -> None:
        for step in range(1, 9):
            self.agent.census({FILLER: step * MB, "(other classes)": step * MB, "shop/Order": MB})
        self.assertNotRegex(str(self.findings()), "Filler|other classes|'leak'")


@unittest.skipUnless(CHROMIUM, "needs chromium")
class Page(AgentReadingCase):
    def test_it_draws_the_resource_log_and_keeps_names_as_text(self) -> None:
        for step in range(1, 5):
            self.agent.resources(step - 1, 1, step / 8, step * 20 * MB, 20 + step)
            self.agent.census({"[B": step * 12 * MB, "p/X of one": MB, "p/X of two": MB}, flags=["eden"])
        self.agent.holders("[B", ("field", "<img src=x>"), ("root", None))
        self.agent.incident("heap", "</script><img src=x>")
        page = self.folder / "page.html"
        self.text("report", "-o", str(page))
        browser = Browser()
        self.addCleanup(browser.close)
        browser.open(page, 360)
        self.assertEqual(browser.complaints(), [])
        self.assertEqual(browser.texts("#resources h3"),
                         ["Processors", "Memory", "Metaspace", "Threads", "Contention"])
        self.assertEqual(browser.evaluate("""[...document.querySelectorAll("#resources canvas")].map((each) =>
            each.getContext("2d").getImageData(0, 0, each.width, each.height).data.some(Boolean))"""),
                         [True] * 5)
        self.assertIn("</script><img src=x>", browser.texts(".finding.incident code"))
        self.assertEqual(browser.texts("#holders td")[1], "<img src=x> ← a thread's stack or native code")
        self.assertIn("p.X (2 loaders)", browser.texts("#types td"))
        self.assertIn("leaves out eden", browser.texts("#types")[0])
        self.assertEqual(browser.texts("img, #sizes"), [])
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)


if __name__ == "__main__":
    unittest.main()
