"""The census of a full collection, against the program's own numbers and jcmd's."""

import unittest

from hotspot.case import EVERY_WALK, only, under
from hotspot.jdks import MIB
from hotspot.population import BULK, SMALLS, PopulationCase, own_rows


class FullCollections(PopulationCase):
    @under(EVERY_WALK)
    def test_every_kind_of_full_collection_is_counted_exactly(self) -> None:
        jvm = self.check_full_collections(["-Xmx40m"])
        jvm.do("exhaust")
        recording = self.finish(jvm)
        self.assertEqual(only({event["method"] for event in recording.of("lucidgc.Jvm")}), "walk")

        calm, failed = recording.censuses[jvm.censuses_seen - 1], recording.censuses[jvm.censuses_seen:]
        self.assertTrue(failed, "a failed allocation left no census")
        for census in failed:
            # Some may be of concurrent cycles, but the population has been old for long.
            self.assert_exact(census)
            self.assertEqual(own_rows(census), own_rows(calm))
        last = [census for census in failed if not census.facts["leavesOutEden"]][-1]
        self.assertRegex(last.facts["cause"], "Allocation Failure|Ergonomics|G1 (Evacuation|Compaction|Prev)")
        self.assertLessEqual(last.of(BULK).objects, 1, "what was allocated afterwards is not of this census")

    @under([setup for setup in EVERY_WALK if setup[1] != "G1"])
    def test_survivors_that_stay_in_eden_are_counted(self) -> None:
        jvm = self.start("Population", flags=["-Xms64m", "-Xmn52m"])
        jvm.do("fill")
        jvm.do("addBulk", 60_000)
        jvm.do("gc")
        census = jvm.next_census(cause="System.gc()")
        self.assertGreater(int(jvm.do("edenBytesAfterCollection")), 4 * MIB)
        self.assert_exact(census, smalls=SMALLS)
        self.assertEqual(census.of(BULK).objects, 60_000)


if __name__ == "__main__":
    unittest.main()
