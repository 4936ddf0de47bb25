"""The verbose GC log. VerboseLog checks the structure of each that it reads."""

import time
import unittest

from recorded.case import (BOEHM, COLLECTING, COMMAND, DOORS, GENCON, KIB, MIB, RecorderCase, only,
                           rising_from, under)
from recorded.gallery import GalleryCase
from recorded.verbose import VerboseLog, seconds_of


class Stanzas(GalleryCase):
    def log(self, options: str, steps: str) -> VerboseLog:
        self.outcome = self.record(f"verbose-gc=run.xml,{options}", steps)
        return VerboseLog(self.folder / "run.xml")

    def test_every_kind_of_stanza_is_in_order_and_linked_to_its_cycle(self) -> None:
        self.check_every_scene()

    @under(*DOORS)
    def test_the_head_has_the_options_and_a_version_that_gcviewer_knows(self) -> None:
        log = self.log("max-heap=70m,initial-heap=5m,gc-threads=3", "")
        self.assertRegex(log.root.attrib["version"], "^R28_Java8")
        self.assertEqual([log.attribute("gcPolicy"), log.attribute("gcthreads"), log.pid(),
                          int(log.attribute("maxHeapSize"), 16), int(log.attribute("initialHeapSize"), 16)],
                         [f"-Xgcpolicy:{self.setup.policy}", "3", self.outcome.pid, 70 * MIB, 5 * MIB])

    @under(*DOORS)
    def test_timestamps_are_the_clocks_in_utc_whatever_the_zone(self) -> None:
        running = self.start("verbose-gc=run.xml", "wait collect 1 wait " * 2, TZ="EAST-9")
        bounds = []
        for _ in range(2):
            running.read_until()
            time.sleep(0.1)
            before_s = time.time()
            running.go_on()
            running.read_until()
            bounds.append((before_s - 0.005, time.time() + 0.005))
            running.go_on()
        self.succeed(running)
        log = VerboseLog(self.folder / "run.xml")
        for tag in ("exclusive-start", "gc-end", "exclusive-end"):
            for stanza, (low, high) in zip(log.all(tag), bounds, strict=True):
                self.assertTrue(low < seconds_of(stanza) < high, (low, seconds_of(stanza), high))
        first, second = log.all("cycle-start")
        self.assertAlmostEqual(float(second.attrib["intervalms"]),
                               (seconds_of(second) - seconds_of(first)) * 1000, delta=1.1)

    @under(*COLLECTING)
    def test_a_failed_allocation_has_its_size_and_thread_and_a_request_has_none(self) -> None:
        log = self.log("", "brief-thread maker 10000 768 collect 2")
        self.assertEqual([stanza.get("reason") for stanza in log.all("sys-start")], ["explicit"] * 2)
        self.assertEqual(len(log.all("af-start")), len(log.ids()) - 2)
        self.assertEqual({int(stanza.attrib["threadId"], 16) for stanza in log.all("af-start")},
                         set(self.outcome.numbers("thread", "id")))
        self.assertAlmostEqual(only(set(log.numbers("af-start", "totalBytesRequested"))), 768,
                               delta=self.setup == BOEHM)

    @under(*COLLECTING)
    def test_allocation_is_counted_since_the_last_cycle(self) -> None:
        log = self.log("initial-heap=32m" + (",nursery=16m" if self.setup == GENCON else ""),
                       "garbage 2000 1024 collect 1 garbage 1000 1024 garbage 8 131072 collect 2")
        for stanza, small_bytes, large_bytes in zip(log.all("allocation-stats"), (2000 * KIB, 1000 * KIB, 0),
                                                    (0, MIB, 0), strict=True):
            self.assertAlmostEqual(int(stanza.attrib["totalBytes"]), small_bytes + large_bytes,
                                   delta=64 * KIB)
            self.assertAlmostEqual(int(stanza[0].attrib["non-tlh"]), large_bytes, delta=64 * KIB)

    def test_a_scavenge_has_what_it_copied_and_promoted(self) -> None:
        log = self.log("nursery=16m,initial-tenure=1,max-tenure=1",
                       "keep 100 64 scavenge 1 keep 30 64 scavenge 1")
        self.assertEqual([(item.get("type"), item.get("objects"), item.get("bytes"))
                          for item in log.all("memory-copied")],
                         [("nursery", "100", "6400"), ("tenure", "0", "0"),
                          ("nursery", "30", "1920"), ("tenure", "100", "6400")])
        self.assertEqual(log.numbers("scavenger-info", "tenureage"), [1, 1])

    @under(*COLLECTING)
    def test_marking_has_its_objects_and_the_references_that_it_cleared(self) -> None:
        log = self.log("initial-heap=16m", "keep 3000 64 references weak 70 references final 20 collect 1 "
                       "count-cleared")
        weak, _, _, final = self.outcome.numbers("cleared", "count")
        self.assertEqual([(item.get("type"), item.get("cleared")) for item in log.all("references")],
                         [("weak", str(weak))])
        self.assertEqual(log.numbers("finalization", "enqueued"), [final])
        self.assertAlmostEqual(only(log.numbers("trace-info", "objectcount")), 3000, delta=100)

    @under(*COLLECTING)
    def test_the_resizes_add_up_to_the_change_in_size(self) -> None:
        log = self.log("initial-heap=2m", "keep 20000 1024 drop collect 12 checkpoint")
        changes = [int(item.attrib["amount"]) * {"expand": 1, "contract": -1}[item.attrib["type"]]
                   for item in log.all("heap-resize")]
        self.assertLess(min(changes), 0)
        self.assertEqual(2 * MIB + sum(changes), log.cycles()[-1].total_after)

    @under(*DOORS)
    def test_odd_bytes_in_the_programs_name_and_options_stay_text(self) -> None:
        odd = "a<b>&\"c'--]]>é\x01\udcffz"
        program = self.folder / odd
        program.symlink_to(self.setup.client)
        self.succeed(self.launch(f"verbose-gc=run.xml,log={odd}.log", [program, "collect", "1"]))
        arguments = [item.attrib["name"] for item in VerboseLog(self.folder / "run.xml").all("vmarg")]
        self.assertEqual(len(arguments), 2)
        for argument in arguments:
            self.assertRegex(argument, "a<b>&\"+c'--]]>é.{0,12}z")

    @under(*DOORS)
    def test_a_killed_programs_log_lacks_only_the_closing_tag(self) -> None:
        self.start("verbose-gc=run.xml", "collect 7 die").finish()
        with open(self.folder / "run.xml", "a") as file:
            file.write("</verbosegc>")
        self.assertEqual(VerboseLog(self.folder / "run.xml").ids(), rising_from(1, 7))

    def test_verbose_gc_without_a_file_goes_to_standard_error(self) -> None:
        outcome = self.spawn([COMMAND, "run", "-verbose:gc", "--", BOEHM.client, "collect", "3"]).finish()
        self.assertEqual(self.names(), set())
        (self.folder / "errors").write_text(outcome.errors)
        self.assertEqual(VerboseLog(self.folder / "errors").ids(), [1, 2, 3])


class Rotation(RecorderCase):
    def assert_files(self, expected: dict[str, list[int]]) -> None:
        self.assertEqual({name: VerboseLog(self.folder / name).ids() for name in self.names()}, expected)

    def test_openj9s_flag_rotates_through_its_files_and_overwrites_the_oldest(self) -> None:
        self.succeed(self.spawn([COMMAND, "run", "-Xverbosegclog:gc.xml,3,10", "--", BOEHM.client, "collect",
                                 "44"]))
        self.assert_files({"gc.xml.001": rising_from(31, 10), "gc.xml.002": rising_from(41, 4),
                           "gc.xml.003": rising_from(21, 10)})

    @under(*DOORS)
    def test_seq_in_the_name_is_the_files_number(self) -> None:
        outcome = self.record("verbose-gc=gc-%seq-%p.xml,verbose-gc-files=2,verbose-gc-cycles=3", "collect 9")
        self.assert_files({f"gc-001-{outcome.pid}.xml": [7, 8, 9], f"gc-002-{outcome.pid}.xml": [4, 5, 6]})

    @under(*DOORS)
    def test_a_forked_child_rotates_through_files_of_its_own(self) -> None:
        outcome = self.record("verbose-gc=gc.xml,verbose-gc-files=2,verbose-gc-cycles=2",
                              "collect 3 fork collect 3 join collect 1")
        child = only(outcome.numbers("child", "pid"))
        self.assert_files({"gc.xml.001": [1, 2], "gc.xml.002": [3, 4],
                           f"gc.{child}.xml.001": [4, 5], f"gc.{child}.xml.002": [6]})

    @under(*DOORS)
    def test_a_second_run_leaves_no_file_of_the_first_among_its_own(self) -> None:
        options = "verbose-gc=gc.xml,verbose-gc-files=3,verbose-gc-cycles=2"
        self.record(options, "collect 6")
        self.record(options, "collect 3")
        self.assert_files({"gc.xml.001": [1, 2], "gc.xml.002": [3]})


if __name__ == "__main__":
    unittest.main()
