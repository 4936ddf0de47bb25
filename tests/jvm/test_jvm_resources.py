"""The resource log."""

import os
import unittest
from collections.abc import Iterable
from pathlib import Path

from hotspot.case import RECORDING, JvmCase, each_jdk, only, under
from hotspot.jdks import AGENT, COMMAND, MIB
from hotspot.jvm import Jvm, output_of
from hotspot.recording import Event

RESOURCES = "lucidgc.Resources"
NS_PER_MS = 10**6
ONLY_AT_THE_END = "resource-interval=1h"
UNKNOWN = -2**63


def total(entries: Iterable[Event], field: str) -> int:
    return sum(entry[field] for entry in entries)


def cpu_ms_of(jvm: Jvm) -> float:
    fields = Path(f"/proc/{jvm.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


class Resources(JvmCase):
    @under(each_jdk())
    def test_an_entry_has_what_the_program_did_in_its_time(self) -> None:
        jvm = self.start("Consumer", ONLY_AT_THE_END, ["-Xms64m"])
        processors = int(jvm.do("processors"))
        jvm.do("collect", 2)
        jvm.do("contend", 30)
        jvm.ctl("off", "resources")
        cpu_before_ms = cpu_ms_of(jvm)
        jvm.ctl("on", "resources")
        for words in ("keep", 20), ("collect", 3), ("spin", 200), ("contend", 20), ("park", 25):
            jvm.do(*words)
        jvm.ctl("off", "resources")
        cpu_ms = cpu_ms_of(jvm) - cpu_before_ms
        threads = len(os.listdir(f"/proc/{jvm.pid}/task"))
        recording = self.finish(jvm)
        before, entry = recording.of(RESOURCES)

        share = entry["processUser"] + entry["processSystem"]
        logged_ms = share * processors * entry["duration"] / NS_PER_MS
        self.assertTrue(200 <= logged_ms <= cpu_ms + 50, (logged_ms, cpu_ms))
        self.assertTrue(0 < entry["machineTotal"] <= 1, entry)
        self.assertTrue(20 * MIB < entry["heapUsed"] < 30 * MIB, entry)
        self.assertGreater(entry["resident"], before["resident"] + 15 * MIB)
        self.assertEqual(entry["metaspaceUsed"], recording.censuses[-1].facts["metaspaceUsed"])
        # A thread that has been joined may not have gone yet.
        self.assertAlmostEqual(entry["javaThreads"] - before["javaThreads"], 25, delta=2)
        self.assertAlmostEqual(entry["threads"], threads, delta=2)
        self.assertTrue(20 <= entry["contendedMonitors"] < 50, entry)
        collections = [event for event in recording.of("jdk.GarbageCollection")
                       if event["startTime"] > entry["startTime"]]
        self.assertGreaterEqual(len(collections), 3)
        self.assertEqual(entry["collections"], len(collections))
        self.assertEqual(entry["collectionTime"], total(collections, "sumOfPauses"))
        self.assertGreaterEqual(entry["safepoints"], 3)
        self.assertTrue(entry["collectionTime"] / 2 < entry["safepointTime"] < entry["duration"], entry)

    def test_entries_follow_each_other_at_the_interval_up_to_the_end(self) -> None:
        jvm = self.start("Consumer", ONLY_AT_THE_END)
        jvm.ctl("set", "resource-interval=100ms")
        jvm.wait_for(lambda recording: len(recording.events) >= 3, "three entries", RESOURCES)
        jvm.do("collect", 2)
        entries = self.finish(jvm).of(RESOURCES)
        self.assertEqual(total(entries, "collections"), 2)
        for entry, following in zip(entries, entries[1:]):
            self.assertGreaterEqual(entry["duration"], 100 * NS_PER_MS)
            self.assertEqual(entry["startTime"] + entry["duration"], following["startTime"])
        self.assertIn("Resources over", output_of([COMMAND, "summary", jvm.path]))

    def test_what_happens_while_it_is_off_is_left_out(self) -> None:
        jvm = self.start("Consumer", f"resources=off,{ONLY_AT_THE_END}")
        jvm.do("collect", 1)
        jvm.ctl("on", "resources")
        jvm.do("collect", 2)
        jvm.ctl("off")
        jvm.do("collect", 4)
        jvm.ctl("on")
        jvm.do("collect", 3)
        self.assertEqual([entry["collections"] for entry in self.finish(jvm).of(RESOURCES)], [2, 3])

    def test_without_the_jvm_s_counters_their_figures_are_unknown(self) -> None:
        jvm = self.start("Consumer", None, ["-XX:-UsePerfData", "-XX:+StartAttachListener"])
        jvm.jcmd("JVMTI.agent_load", AGENT, f'"jfr={RECORDING},{ONLY_AT_THE_END}"')
        jvm.do("contend", 5)
        entry = only(self.finish(jvm).of(RESOURCES))
        self.assertEqual((entry["safepoints"], entry["safepointTime"], entry["javaThreads"]),
                         (UNKNOWN, None, 0))
        self.assertGreaterEqual(entry["contendedMonitors"], 5)
        self.assertNotIn("Safepoints", output_of([COMMAND, "summary", jvm.path]))


if __name__ == "__main__":
    unittest.main()
