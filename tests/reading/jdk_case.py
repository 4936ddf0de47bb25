"""Compares our reading of a file with that of the JDK's "jfr print"."""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from reading_case import Json, ReadingCase, nanoseconds

SPANS = {"jdk.GarbageCollection": "cycle", "jdk.GCPhasePause": "pause", "jdk.GCPhasePauseLevel1": "phase",
         "jdk.GCPhasePauseLevel2": "phase", "jdk.GCPhasePauseLevel3": "phase",
         "jdk.GCPhasePauseLevel4": "phase", "jdk.GCPhaseConcurrent": "concurrent",
         "jdk.GCPhaseConcurrentLevel1": "concurrent", "jdk.GCPhaseConcurrentLevel2": "concurrent"}
# The JDK converts ticks through floating point.
ROUNDING_NS = 2

Events = dict[str, list[Json]]


def duration_ns(text: str) -> int:
    match = re.fullmatch(r"PT(?:(\d+)M)?(?:([\d.]+)S)?", text)
    assert match, text
    return int((int(match[1] or 0) * 60 + Decimal(match[2] or 0)) * 10**9)


class JdkCase(ReadingCase):
    tools = ""

    def printed(self, path: Path, *more_types: str) -> Events:
        types = ",".join([*SPANS, "jdk.GCHeapSummary", *more_types])
        text = self.output(self.tools + "jfr", "-J-XX:TieredStopAtLevel=1", "print", "--json",
                           "--stack-depth", "64", "--events", types, path)
        events: Events = defaultdict(list)
        for event in json.loads(text)["recording"]["events"]:
            events[event["type"]].append(event["values"])
        return events

    def assert_agrees(self, path: Path, events: Events) -> None:
        self.assertGreater(len(events["jdk.GarbageCollection"]), 3)
        self.assert_summary_agrees(path, events)
        self.assert_rows_agree(path, events)
        self.assert_trace_agrees(path, events)

    def assert_summary_agrees(self, path: Path, events: Events) -> None:
        summary = self.summary(path)
        pauses = sorted(duration_ns(pause["duration"]) for pause in events["jdk.GCPhasePause"])
        self.assertEqual(summary["pauses"]["count"], len(pauses))
        self.assertAlmostEqual(summary["pauses"]["total_ns"], sum(pauses), delta=ROUNDING_NS * len(pauses))
        self.assertAlmostEqual(summary["pauses"]["p50_ns"], pauses[(len(pauses) - 1) // 2], delta=ROUNDING_NS)
        self.assertAlmostEqual(summary["pauses"]["max_ns"], pauses[-1], delta=ROUNDING_NS)
        for table, field in (("causes", "cause"), ("collectors", "name")):
            self.assertEqual({row["name"]: row["count"] for row in summary[table]},
                             Counter(cycle[field] for cycle in events["jdk.GarbageCollection"]))

    def assert_rows_agree(self, path: Path, events: Events) -> None:
        heaps = {(heap["gcId"], heap["when"]): heap for heap in events["jdk.GCHeapSummary"]}
        cycles = sorted(events["jdk.GarbageCollection"], key=lambda cycle: int(cycle["gcId"]))
        for row, cycle in zip(self.rows(path), cycles, strict=True):
            self.assertEqual((int(row["gc_id"]), row["collector"], row["cause"]),
                             (cycle["gcId"], cycle["name"], cycle["cause"]))
            skew = datetime.fromisoformat(row["start_time"]) - datetime.fromisoformat(cycle["startTime"])
            self.assertLess(abs(skew.total_seconds()), 1e-5)
            for column, field in (("duration_ms", "duration"), ("pause_ms", "sumOfPauses"),
                                  ("longest_pause_ms", "longestPause")):
                self.assertAlmostEqual(nanoseconds(row[column]), duration_ns(cycle[field]), delta=ROUNDING_NS)
            for when in ("Before", "After"):
                heap = heaps.get((cycle["gcId"], f"{when} GC"))
                self.assertEqual((row[f"used_{when.lower()}_bytes"], row[f"total_{when.lower()}_bytes"]),
                                 (str(heap["heapUsed"]), str(heap["heapSpace"]["committedSize"]))
                                 if heap else ("", ""))

    def assert_trace_agrees(self, path: Path, events: Events) -> None:
        spans = [span for span in self.trace(path) if span["ph"] == "X" and span["cat"] in SPANS.values()]
        self.assertEqual(Counter((span["cat"], span["args"]["gc_id"], span["name"]) for span in spans),
                         Counter((category, event["gcId"], event["name"])
                                 for name, category in SPANS.items() for event in events[name]))
        cycles = {span["args"]["gc_id"]: span for span in spans if span["cat"] == "cycle"}
        for pause in (span for span in spans if span["cat"] == "pause"):
            cycle = cycles.get(pause["args"]["gc_id"])
            if cycle and cycle["ts"] <= pause["ts"] < pause["end"] <= cycle["end"]:
                self.assertIs(pause["parent"], cycle)
