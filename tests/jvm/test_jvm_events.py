"""What a recording says besides the counts, against the JVM's own account."""

import time
import unittest
from collections import Counter

from hotspot import gc_log
from hotspot.case import EVERY_WALK, JvmCase, each_jdk, only, spread, under
from hotspot.jdks import MIB
from hotspot.jvm import output_of
from hotspot.recording import Census, JavaClass, Recording

NAMES = {"Serial": ("DefNew", "SerialOld"), "Parallel": ("ParallelScavenge", "ParallelOld"),
         "G1": ("G1New", "G1Full")}
ITEM, ORDER, ORDERS = JavaClass("shop/Item"), JavaClass("shop/Order"), JavaClass("[Lshop/Order;")


class Collections(JvmCase):
    def assert_agrees_with_log(self, recording: Recording) -> None:
        pauses = gc_log.read_pauses(self.folder)
        names = dict(zip(("Young", "Full"), NAMES[self.collector]))
        events = recording.of("jdk.GarbageCollection")
        paused = [event for event in events if event["name"] != "G1Old"]
        self.assertEqual(Counter((event["name"], event["cause"]) for event in paused),
                         Counter((names[pause.kind], pause.cause) for pause in pauses if pause.kind in names))
        self.assertEqual(sorted(event["gcId"] for event in events), list(range(1, len(events) + 1)))
        logged = Counter(pause.kind for pause in pauses)
        self.assertEqual(len(recording.of("jdk.GarbageCollection", name="G1Old")), logged["Cleanup"])
        self.assertEqual(len(recording.of("jdk.YoungGarbageCollection")), logged["Young"])
        self.assertEqual(len(recording.of("jdk.OldGarbageCollection")), logged["Full"] + logged["Cleanup"])
        for kind in ("Remark", "Cleanup"):
            self.assertEqual(len(recording.of("jdk.GCPhasePause", name=f"Pause {kind}")), logged[kind])

    def assert_facts(self, census: Census, recording: Recording, span_ns: range, metaspace: int) -> None:
        facts = census.facts
        self.assertEqual([facts[key] for key in ("trigger", "cause", "method", "leavesOutEden", "inPause")],
                         ["collection", "System.gc()", "walk", False, False])
        self.assertEqual(facts["discarded"], 0)
        self.assertIn(facts["startTime"], span_ns)
        for key in ("collectionTime", "pauseAdded", "countingTime"):
            self.assertIn(facts[key], range(1, len(span_ns)), key)
        logged = only(pause for pause in gc_log.read_pauses(self.folder)
                      if (pause.kind, pause.cause) == ("Full", "System.gc()"))
        self.assertGreater(facts["collectionTime"], (logged.end_ns - logged.start_ns) / 2)

        self.assertAlmostEqual(facts["heapUsed"], census.total.size, delta=census.total.size / 10 + MIB)
        self.assertLessEqual(facts["heapUsed"], facts["heapCommitted"])
        self.assertLessEqual(facts["heapCommitted"], 64 * MIB)
        self.assertAlmostEqual(facts["heapMax"], 64 * MIB, delta=8 * MIB)
        self.assertAlmostEqual(facts["metaspaceUsed"], metaspace, delta=metaspace / 10)
        self.assertLessEqual(facts["metaspaceUsed"], facts["metaspaceCommitted"])

        self.assertEqual(only(recording.of("jdk.GarbageCollection", gcId=census.id))["name"],
                         NAMES[self.collector][1])
        after = only(recording.of("jdk.GCHeapSummary", gcId=census.id, when="After GC"))
        self.assertEqual(after["heapUsed"], facts["heapUsed"])

    @under(EVERY_WALK)
    def test_collections_and_their_census_are_described_as_the_jvm_sees_them(self) -> None:
        jvm = self.start("shop.Shop", flags=[gc_log.FLAG, "-Xms64m", "-Xmn8m"])
        jvm.do("orders", 30_000)
        jvm.do("churn", 100)
        jvm.do("metaspaceBytes")
        metaspace = int(jvm.do("metaspaceBytes"))
        start_ns = time.time_ns()
        jvm.do("gc")
        census = jvm.next_census()
        span_ns = range(start_ns, time.time_ns())
        jvm.do("churn", 50)
        jvm.ctl("gc")
        jvm.do("churn", 20)
        recording = self.finish(jvm)

        self.assertGreater(len(recording.of("jdk.YoungGarbageCollection")), 10)
        self.assert_agrees_with_log(recording)
        self.assert_facts(census, recording, span_ns, metaspace)
        process = recording.of("lucidgc.Process")[0]
        self.assertEqual([process[key] for key in ("pid", "door", "policy", "program")],
                         [jvm.pid, "jvm", self.collector, "Driver"])
        self.assertRegex(recording.of("lucidgc.Jvm")[0]["version"], rf"^{self.jdk.version}\b")

    @under(each_jdk())
    def test_concurrent_cycles_agree_with_the_log(self) -> None:
        jvm = self.start("shop.Shop", flags=[gc_log.FLAG, "-Xmn8m", "-XX:+ExplicitGCInvokesConcurrent"])
        for _ in range(3):
            jvm.do("churn", 30)
            jvm.do("gc")
        recording = self.finish(jvm)
        self.assertGreaterEqual(len(recording.of("jdk.GarbageCollection", name="G1Old")), 3)
        self.assert_agrees_with_log(recording)
        self.assertIn("lucidgc.Jvm", output_of([self.jdk.home / "bin/jfr", "summary", jvm.path]))


class References(JvmCase):
    def assert_referrer(self, recording: Recording, census: Census, held: JavaClass,
                        holder: JavaClass) -> None:
        counts = {JavaClass(*event["from"]): event["count"]
                  for event in recording.of("lucidgc.TypeReference", gcId=census.id, to=list(held))}
        self.assertEqual(list(counts), [holder])
        tolerance = 0.25 if census.facts["referencesEstimated"] else 0
        self.assertAlmostEqual(counts[holder], 50_000, delta=50_000 * tolerance)

    def check_references(self, *flags: str) -> None:
        jvm = self.start("shop.Shop", flags=flags)
        jvm.do("orders", 50_000)
        jvm.do("gc")
        collected = jvm.next_census(cause="System.gc()")
        jvm.ctl("set", "census-references=off")
        jvm.do("gc")
        without = jvm.next_census(cause="System.gc()")
        jvm.ctl("census", "--references")
        requested = jvm.next_census(trigger="request")
        recording = self.finish(jvm)

        for census in (collected, requested):
            self.assert_referrer(recording, census, ITEM, ORDER)
            self.assert_referrer(recording, census, ORDER, ORDERS)
        self.assertEqual(recording.of("lucidgc.TypeReference", gcId=without.id), [])
        path = recording.of("lucidgc.Holder", gcId=requested.id, objectClass=list(ITEM))
        self.assertEqual([(step["step"], step["kind"], JavaClass(*step["holder"])) for step in path],
                         [(1, "field", ORDER), (2, "element", ORDERS), (3, "static", JavaClass("shop/Shop"))])
        self.assertGreater(min(step["share"] for step in path), 0.9)

    @under(spread())
    def test_they_show_who_holds_a_class(self) -> None:
        self.check_references()

    @under(each_jdk())
    def test_wide_references_are_followed(self) -> None:
        self.check_references("-XX:-UseCompressedOops")

    @under(each_jdk("Parallel"))
    def test_shifted_references_with_a_base_are_followed(self) -> None:
        self.check_references("-XX:HeapBaseMinAddress=70g", "-XX:ObjectAlignmentInBytes=16")


if __name__ == "__main__":
    unittest.main()
