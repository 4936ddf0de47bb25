"""Programs that fork, unload libraries and end untidily are not harmed, and their dumps are right."""

import json
import unittest
from pathlib import Path

from command_case import COMMAND
from report_case import HERE, PRECISE_FLAGS, ReportCase

OBJECTS = 5000


class Processes(ReportCase):
    def play(self, scene: str, *flags: str, program: Path | None = None) -> None:
        self.output(COMMAND, "run", "--report", self.page, "--jfr=a.jfr", "--dump=a.heapsnapshot", *flags,
                    "--", program or self.compile("awkward.c", "-lgc"), scene)

    def why(self, dump: str | Path = "a.heapsnapshot") -> str:
        return self.output(COMMAND, "why", dump)

    def largest_type(self) -> tuple[str, int]:
        row = json.loads(self.output(COMMAND, "top", "a.jfr", "--json"))["types"][0]
        return row["name"], row["objects"]

    def test_a_forked_child_has_its_own_dump_and_only_its_own_allocations(self) -> None:
        self.play("fork", "--sample-interval=4k")
        [dump] = self.folder.glob("a?*.heapsnapshot")
        self.assertNotIn("childs_list", self.why())
        self.assertIn("childs_list", self.why(dump))
        self.assertIn("parents_list", self.why(dump))
        sites = json.loads(self.output(COMMAND, "top", dump.with_suffix(".jfr"), "--sites",
                           "--json"))["sites"]
        for key, lists in (("live_bytes", 2), ("allocated_bytes", 1)):
            self.assertAlmostEqual(sum(site[key] for site in sites) / (OBJECTS * 1024), lists, delta=0.2)

    def test_a_child_does_not_wait_for_a_loader_that_a_lost_thread_holds(self) -> None:
        self.play("fork-in-loader")

    def test_objects_of_an_unloaded_library_lose_only_their_name(self) -> None:
        self.output("c++", "-shared", "-fPIC", HERE / "plugin.cpp", "-o", "plugin.so", "-lgc")
        self.play("unload")
        self.assertIn("plugin::Widget", self.output(COMMAND, "top", "a.jfr", "--by=growth"))
        self.assertEqual(self.largest_type(), ("normal 464 B", OBJECTS))
        self.assertRegex(self.why(), r"(?s)widgets.*normal 464 B")

    def test_what_is_left_of_a_registered_range_counts_at_exit(self) -> None:
        self.play("unmap")
        self.assertEqual(self.largest_type(), ("normal 1024 B", OBJECTS))
        self.assertIn("bytes at", self.why())

    def test_a_precise_runtime_need_not_remove_its_roots(self) -> None:
        program = self.compile("awkward_precise.c", *PRECISE_FLAGS)
        for scene in ("unmap", "return", "detach"):
            with self.subTest(scene):
                self.play(scene, program=program)

    def test_exit_with_the_lock_held_reads_no_tables(self) -> None:
        result = self.attempt(COMMAND, "run", "--dump=d", "--", self.compile("awkward.c", "-lgc"), "locked")
        self.assert_stops(result, 0, "exits in the middle of a call to the collector")

    def test_a_signal_handler_may_exit(self) -> None:
        self.output(COMMAND, "run", "--census", "--sample-interval=64", "--jfr=a.jfr", "--",
                    self.compile("awkward.c", "-lgc"), "signals")


if __name__ == "__main__":
    unittest.main()
