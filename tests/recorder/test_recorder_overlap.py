"""Cycles that run beside the program, and the local ones inside them, in every account of one run."""

import unittest

from recorded.case import BALANCED, GENCON, METRONOME, OPTAVGPAUSE, RecorderCase, rising_from, under
from recorded.cycles import Cycle, log_lines, logged_cycles, reported_cycles
from recorded.jdk import JDK
from recorded.verbose import VerboseLog
from recorded.views import VIEWING_JDKS, Views, shows

GENERATIONAL = (GENCON, BALANCED)
WITH_CARDS = (*GENERATIONAL, OPTAVGPAUSE)
LOCAL_TYPES = ("scavenge", "partial gc")

# With one thread, the program does all the marking, as it allocates. The last step may find a cycle open.
OPTIONS = "jfr=run.jfr,verbose-gc=run.xml,log=run.log,gc-threads=1,nursery=1m"
WORK = "watch " + "keep 200000 64 drop " * 5 + "keep 100000 64 collect 1 report"


class Overlap(RecorderCase):
    def run_work(self) -> list[Cycle]:
        self.outcome = self.record(OPTIONS, WORK)
        self.lines = {int(line["id"]): line for line in log_lines(self.folder / "run.log")}
        cycles = reported_cycles(self.outcome)
        ids = [cycle.id for cycle in cycles]
        self.assertEqual(sorted(ids), rising_from(1, len(ids)))
        self.assertTrue(any(self.is_whole_and_concurrent(cycle) for cycle in cycles))
        self.assertEqual(ids != sorted(ids), self.setup in GENERATIONAL)
        return cycles

    def is_whole_and_concurrent(self, cycle: Cycle) -> bool:
        return "concurrent" in self.lines[cycle.id] and "halted" not in self.lines[cycle.id]

    def pause_count(self, cycle: Cycle) -> int:
        return int(self.lines[cycle.id].get("pauses", 1))

    @under(*WITH_CARDS, METRONOME)
    def test_jfr_and_the_log_have_each_cycle_once_with_its_own_pauses(self) -> None:
        cycles = self.run_work()
        recording = JDK.read(self.folder / "run.jfr")
        self.assertEqual(sorted(recording.cycles()), sorted(cycles))
        self.assertEqual(logged_cycles(self.folder / "run.log"), [cycle.as_in_log() for cycle in cycles])
        pauses: dict[int, list[int]] = {}
        for event in recording.of("jdk.GCPhasePause"):
            pauses.setdefault(event["gcId"], []).append(event["duration"])
        self.assertEqual({key: (len(times), sum(times)) for key, times in pauses.items()},
                         {cycle.id: (self.pause_count(cycle), cycle.pause_ns) for cycle in cycles})
        # Which garbage one of metronome's cycles meets goes by the clock.
        if self.setup != METRONOME:
            self.assertTrue(any(cycle.used_after < cycle.used_before for cycle in cycles
                                if self.is_whole_and_concurrent(cycle)))

    @under(*WITH_CARDS)
    def test_the_xml_has_each_cycle_under_its_own_context(self) -> None:
        cycles = self.run_work()
        logged = VerboseLog(self.folder / "run.xml").cycles()
        self.assertEqual([cycle[:2] for cycle in logged], [cycle[:2] for cycle in cycles])
        for found, cycle in zip(logged, cycles):
            self.assertAlmostEqual(found.pause_ns, cycle.pause_ns, delta=1000 * self.pause_count(cycle))
            if "abandoned" not in self.lines[cycle.id]:
                self.assertEqual(found[4:], cycle[4:], cycle)

    @under(METRONOME)
    def test_the_xml_sums_up_the_quanta_in_heartbeats(self) -> None:
        cycles = self.run_work()
        log = VerboseLog(self.folder / "run.xml")
        self.assertEqual(log.ids(), [cycle.id for cycle in cycles])
        self.assertEqual(sum(log.numbers("quanta", "quantumCount")) + len(log.all("syncgc-info")),
                         sum(map(self.pause_count, cycles)))

    @unittest.skipUnless(VIEWING_JDKS, '"jfr view" needs JDK 21 or later')
    @under(*WITH_CARDS, METRONOME)
    def test_the_view_of_collections_has_a_row_for_each_cycle(self) -> None:
        cycles = sorted(self.run_work())
        for jdk in VIEWING_JDKS:
            rows = Views(jdk, self.folder / "run.jfr", "gc").table("Garbage Collections")
            rows.sort(key=lambda row: int(row["GC ID"]))
            self.assertEqual([(int(row["GC ID"]), row["Type"].split()[0]) for row in rows],
                             [(cycle.id, "Young" if cycle.type in LOCAL_TYPES else "Old")
                              for cycle in cycles])
            for row, cycle in zip(rows, cycles):
                self.assertTrue(shows(row["Heap Before GC"], cycle.used_before, cycle.used_before), row)
                self.assertTrue(shows(row["Heap After GC"], cycle.used_after, cycle.used_after), row)

    @under(BALANCED)
    def test_a_partial_collection_has_its_regions_and_what_it_moved_out_of_old_ones(self) -> None:
        outcome = self.record("verbose-gc=run.xml,nursery=4m,initial-heap=64m,pause-target=60s",
                              "watch keep 65536 64 collect 1 fragment 8 garbage 1000 1024 scavenge 1 report")
        log = VerboseLog(self.folder / "run.xml")
        moved_bytes = outcome.numbers("cycle", "compacted")[-1]
        self.assertAlmostEqual(moved_bytes, 65536 // 8 * 64, delta=65536)
        copies = log.all("memory-copied")[-1]
        self.assertEqual((copies.get("type"), copies.get("bytes")), ("other", str(moved_bytes)))
        self.assertAlmostEqual(log.numbers("regions", "eden")[-1], 16, delta=1)
        self.assertAlmostEqual(log.numbers("regions", "other")[-1], 64, delta=4)


if __name__ == "__main__":
    unittest.main()
