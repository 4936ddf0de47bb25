"""Censuses other than the walk after a full collection: G1's concurrent cycles, and JVMTI's iteration."""

import unittest

from hotspot.case import each_jdk, only, under
from hotspot.histogram import take_histogram
from hotspot.jdks import EVERY_JDK, WALKED_COLLECTORS
from hotspot.jvm import Jvm
from hotspot.population import SMALLS, SMALLS_AFTER_THINNING, PopulationCase

CONCURRENT = ("-XX:+ExplicitGCInvokesConcurrent", "-XX:MaxTenuringThreshold=1", "-Xms64m", "-Xmn24m")
# Each in the newest JDK that has it. ZGC is in all, since it has been rewritten in between.
NEWEST_WITH = {name: jdk for jdk in EVERY_JDK for name in jdk.collectors if name not in WALKED_COLLECTORS}
NOT_WALKED = [(jdk, name) for jdk in EVERY_JDK for name in jdk.collectors
              if name == "ZGC" or NEWEST_WITH.get(name) is jdk]


class ConcurrentCycles(PopulationCase):
    def start_and_let_old_objects_die(self) -> Jvm:
        jvm = self.start("Population", flags=CONCURRENT)
        for step in ("fill", "doom", "gc", "gc", "gc", "thin"):
            jvm.do(step)
        jvm.do("addLate", 123)
        return jvm

    @under(each_jdk(since=21))
    def test_a_cycle_counts_old_objects_and_survivors_but_not_what_died_before_it(self) -> None:
        jvm = self.start_and_let_old_objects_die()
        jvm.do("gc")
        census = jvm.next_census(trigger="collection")
        while not census.of("Population$Late").objects:
            census = jvm.next_census(trigger="collection")
        self.assertTrue(census.facts["leavesOutEden"])
        self.assert_exact(census, late=123)
        self.assertEqual(only(jvm.recording().of("jdk.GarbageCollection", gcId=census.id))["name"], "G1Old")
        self.assert_same_bytes(census, take_histogram(jvm))

    @under([setup for setup in each_jdk() if setup[0].version < 21])
    def test_before_21_a_cycle_yields_none_but_a_request_does(self) -> None:
        jvm = self.start_and_let_old_objects_die()
        jvm.do("gc")
        jvm.ctl("census")
        census = only(self.finish(jvm).censuses)
        self.assertEqual((census.facts["trigger"], census.facts["leavesOutEden"]), ("request", False))
        self.assert_exact(census, late=123)


class Iteration(PopulationCase):
    def check_iteration(self, options: str) -> None:
        jvm = self.start("Population", options, ["-Xmx128m"])
        jvm.do("fill")
        # Epsilon cannot tell the dead from the living.
        smalls = SMALLS if self.collector == "Epsilon" else SMALLS_AFTER_THINNING
        if smalls != SMALLS:
            jvm.do("thin")
        jvm.do("gc")
        jvm.ctl("census")
        requested = jvm.next_census()
        self.assertEqual(requested.facts["trigger"], "request")
        self.assert_exact(requested, "jvmti", smalls)
        self.assert_names_and_loaders(requested)
        self.assertTrue(requested.facts["inPause"])
        self.assert_same_bytes(requested, take_histogram(jvm))

        jvm.ctl("set", "census-interval=200ms")
        self.assert_exact(jvm.next_census(trigger="timer"), "jvmti", smalls)
        recording = self.finish(jvm)
        self.assertEqual(recording.of("lucidgc.JvmCensus", trigger="collection"), [])
        self.assertEqual(recording.of("lucidgc.Jvm")[0]["method"], "jvmti")
        self.assertTrue(recording.of("lucidgc.Jvm")[0]["reason"])

    @under(NOT_WALKED)
    def test_other_collectors_are_counted_on_request_and_by_timer(self) -> None:
        self.check_iteration("")

    def test_it_can_be_chosen(self) -> None:
        self.check_iteration("census-method=jvmti")


if __name__ == "__main__":
    unittest.main()
