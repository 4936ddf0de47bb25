"""The ranking of allocation sites, on generated recordings."""

import unittest
from typing import Any

from jfr_builder import SECOND
from top_case import Recorder, TopCase


class Sites(TopCase):
    def sites(self, data: bytes, key: str, *flags: str) -> list[tuple[str, Any]]:
        return [(site["function"], site[key]) for site in self.top(data, "--sites", *flags)["sites"]]

    def test_adds_up_a_line_over_its_callers_and_types_in_the_last_batch(self) -> None:
        recorder = self.recorder
        data = recorder.own([
            recorder.live(1, ["dead@1"], 9999), recorder.live(2, ["make@10", "parse@20"], 9999),
            recorder.live(3, ["make@10", "parse@20", "parse@21", "main@30", "_start"], 300),
            recorder.live(3, ["GC_malloc", "make@10", "load@40"], 100, "leaf"),
            recorder.live(3, ["0x1a2b"], 350, objects=7), recorder.sample(["churn@5"], 8000),
            recorder.sample(["make@10"], 500), recorder.sample(["make@10"], 500)])
        self.assertEqual(self.sites(data, "live_bytes"), [("make", 400), ("app+0x1a2b", 350), ("churn", 0)])
        self.assertEqual(self.sites(data, "live_objects", "--by=count", "--limit=1"), [("app+0x1a2b", 7)])
        self.assertEqual(self.text(data, "--sites", "--limit=1").splitlines()[3:], [
            "    400 B  make at app.c:10",
            "             53.3%, 2 objects; 1000 B allocated",
            "             of   75% node; 25% leaf",
            "             from 75% parse at app.c:20 <- main at app.c:30",
            "             from 25% load at app.c:40",
            'and 2 more, which "--limit all" lists'])
        self.assertEqual(self.top(data, "--sites")["sites"][0]["stacks"][1]["callers"],
                         [{"function": "load", "module": "app", "file": "src/app.c", "line": 40}])

    def test_looks_through_wrappers_only(self) -> None:
        wrappers = ["GC_malloc", "lgc_allocate", "operator new(unsigned long)", "operator new[]",
                    "gc::operator new(unsigned long)", "gc_allocator<std::pair<int, int> >::allocate(int)",
                    "void* GC_selective_alloc<GC_false_type>(unsigned long)", "xmalloc",
                    "Node*& std::vector<Node*, gc_allocator<Node*> >::emplace_back<Node*>(Node*&&)"]
        others = ["std::string name_of<int>(std::vector<int>)",
                  "(anonymous namespace)::make(gc_allocator<int>)",
                  "Tree<std::string>::operator[](int)", "do_GC_work", "shop::operator<(int)"]
        for name in others:
            recorder = Recorder()
            data = recorder.own([recorder.live(1, [*wrappers, name, "main"], 16)])
            self.assertEqual(self.sites(data, "live_bytes"), [(name, 16)])

    def test_keeps_sites_without_a_stack_or_with_only_wrappers(self) -> None:
        recorder = self.recorder
        data = recorder.own([recorder.event("lucidgc.LiveSite", SECOND, 0, "node", 1, 32),
                             recorder.live(1, ["GC_malloc"], 16)])
        self.assertEqual(self.sites(data, "live_bytes"), [("(no stack)", 32), ("GC_malloc", 16)])
        self.assertIn("32 B  (no stack)\n", self.text(data, "--sites"))

    def test_passes_over_a_batch_that_is_cut_off(self) -> None:
        recorder = self.recorder
        data = recorder.own(recorder.live(second, [name], size * second)
                            for second in (1, 2, 3) for name, size in (("a", 32), ("b", 16)))
        self.assertEqual(self.sites(data[:-1], "live_bytes"), [("a", 64), ("b", 32)])

    def test_falls_back_on_old_objects_and_then_on_allocation(self) -> None:
        recorder = self.recorder
        samples = [recorder.sample(["a"], 10), recorder.sample(["b"], 20)]
        old = [recorder.event("jdk.OldObjectSample", second, 0, recorder.stack([name]), 24, "node")
               for second, name in ((1, "b"), (2, "a"), (2, "a"))]
        estimate = recorder.live(1, ["b"], 100)
        self.assertEqual(self.sites(recorder.own(samples), "live_bytes"), [("b", None), ("a", None)])
        self.assertEqual(self.sites(recorder.own(samples + old), "live_bytes"), [("a", 48), ("b", 0)])
        self.assertEqual(self.sites(recorder.own([*samples, estimate, *old]), "live_bytes"),
                         [("b", 100), ("a", 0)])


if __name__ == "__main__":
    unittest.main()
