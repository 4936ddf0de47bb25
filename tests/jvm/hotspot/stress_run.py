"""One run of programs/Stress.java, and the check of all that it recorded."""

import bisect
import contextlib
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from . import gc_log
from .invariants import Knowledge, faults_of
from .jdks import WALKED_COLLECTORS, Jdk
from .jvm import Jvm, java_command
from .recording import COUNTS, Census, Event, Reader, censuses_in

# Under this one System.gc() starts a cycle. Under plain G1 only the growing heap does.
CONCURRENT = "G1-concurrent"
KINDS = ("Full", "Cleanup")

# The least heap is so large that G1 starts cycles of its own only while it swells.
FLAGS = ("-XX:TieredStopAtLevel=4", "-Xms80m", "-Xmx320m", "-XX:MinHeapFreeRatio=10",
         "-XX:MaxHeapFreeRatio=30", "-XX:-ShrinkHeapInSteps", gc_log.FLAG)
OWN_RECORDING = "-XX:StartFlightRecording=filename=own.jfr,settings=profile"
# When JFR looks at one of these while G1 is marking, that dead object survives the cycle, and counts.
WITHOUT_OLD_OBJECTS = ",jdk.OldObjectSample#enabled=false"
YOUNG_FLAGS = ("-Xmn8m", "-XX:MaxTenuringThreshold=2", "-XX:+UseAdaptiveSizePolicyWithSystemGC")
# So that a generation is old when it dies: a concurrent cycle keeps the young dead that old ones refer to.
GENERATION_COLLECTIONS = 3
# No census may be dropped from the file.
OPTIONS = "jfr=agent.jfr,disk-limit=12g,jfr-max-size=4g"

ROUND_S = 20
PACED_SHARE, BURST_SHARE, SWELL_SHARE = 0.6, 0.15, 0.25
PACE_MS = 1000
# The log and the program tell the time in whole milliseconds.
CLOCK_SLACK_NS = 3 * 10**6


@dataclass
class Report:
    faults: list[str] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    # By the kind of pause: the major collections that were a second apart, and those with a census.
    paced: Counter[str] = field(default_factory=Counter)
    yielded: Counter[str] = field(default_factory=Counter)
    committed_bytes: list[int] = field(default_factory=list)


def setups_of(jdk: Jdk) -> list[str]:
    return [*(name for name in jdk.collectors if name != "Epsilon"), CONCURRENT]


def kind_of(census: Census) -> str:
    return KINDS[census.facts["leavesOutEden"]]


class StressRun:
    def __init__(self, jdk: Jdk, setup: str, folder: Path) -> None:
        self.jdk, self.setup, self.folder = jdk, setup, folder
        self.collector = "G1" if setup == CONCURRENT else setup
        self.is_walked = self.collector in WALKED_COLLECTORS
        self.paced_ns: list[range] = []
        self.report = Report()

    def start(self) -> Jvm:
        counts_cycles = self.collector == "G1" and self.jdk.version >= 21
        flags = [*FLAGS, *YOUNG_FLAGS * self.is_walked, OWN_RECORDING + WITHOUT_OLD_OBJECTS * counts_cycles]
        if self.setup == CONCURRENT:
            flags.append("-XX:+ExplicitGCInvokesConcurrent")
        options = OPTIONS if self.is_walked else f"{OPTIONS},census-interval=1s"
        command = [*java_command(self.jdk, self.collector, options, flags), "Driver", "Stress"]
        return Jvm(self.jdk, command, self.folder, self.folder / "agent.jfr")

    def drive_round(self, jvm: Jvm, round_ms: float) -> None:
        jvm.send("swell", int(round_ms * SWELL_SHARE))
        jvm.ctl("census", "--references", "--wait", "60")
        jvm.process.send_signal(signal.SIGQUIT)
        jvm.jcmd("GC.class_histogram")
        jvm.answer()
        jvm.do("collect", int(round_ms * BURST_SHARE), 0)
        start_ns = time.time_ns()
        jvm.do("collect", int(round_ms * PACED_SHARE), PACE_MS)
        self.paced_ns.append(range(start_ns, time.time_ns()))

    def drive(self, seconds: float) -> None:
        with contextlib.closing(self.start()) as jvm:
            jvm.answer()
            jvm.do("begin", GENERATION_COLLECTIONS if self.collector == "G1" else 0)
            rounds = max(1, round(seconds / ROUND_S))
            for _ in range(rounds):
                self.drive_round(jvm, 1000 * seconds / rounds)
            self.report.tally["unloaded"] = int(jvm.do("unloadedClasses"))
            outcome = jvm.finish()
            assert outcome.status == 0, f"the JVM ended with {outcome.status}: {outcome.errors}"

    def censuses(self) -> Iterator[tuple[Census, Knowledge]]:
        """Each with what the JVM's log and the program's tell about it."""
        pauses = gc_log.read_pauses(self.folder)
        starts_ns = {"Full": [pause.start_ns for pause in pauses if pause.kind == "Full"],
                     "Cleanup": [pause.start_ns for pause in pauses if pause.variant == "Concurrent Start"]}
        deaths_ns = [int(line) * 10**6 for line in (self.folder / "deaths.txt").read_text().split()]
        with contextlib.closing(Reader()) as reader:
            events = reader.events(self.folder / "agent.jfr", rf"{COUNTS}|lucidgc\.CensusDiscarded")
            for census in censuses_in(self.tallied(events)):
                starts = starts_ns[kind_of(census)]
                index = bisect.bisect(starts, census.facts["startTime"] - CLOCK_SLACK_NS)
                dead = bisect.bisect(deaths_ns, starts[index - 1] - CLOCK_SLACK_NS) if index else 0
                yield census, Knowledge(self.jdk.version >= 21, self.collector != "ZGC", dead)

    def tallied(self, events: Iterator[Event]) -> Iterator[Event]:
        for event in events:
            if event["event"] == "lucidgc.CensusDiscarded":
                self.report.tally["discarded"] += 1
            yield event

    def check_censuses(self) -> None:
        times_ns: dict[str, list[int]] = {kind: [] for kind in KINDS}
        for census, known in self.censuses():
            faults = faults_of(census, known)
            if census.facts["method"] != ("walk" if self.is_walked else "jvmti"):
                faults.append(f"its method is {census.facts['method']}")
            title = f"census {census.id} ({census.facts['cause']})"
            self.report.faults += [f"{title}: {fault}" for fault in faults]
            self.report.tally.update(censuses=1, wrong=bool(faults), in_pause=census.facts["inPause"])
            self.report.committed_bytes.append(census.facts["heapCommitted"])
            times_ns[kind_of(census)].append(census.facts["startTime"])
        if self.is_walked:
            self.count_yield(times_ns)

    def count_yield(self, times_ns: dict[str, list[int]]) -> None:
        pauses = gc_log.read_pauses(self.folder)
        self.report.tally["young"] = sum(pause.kind == "Young" for pause in pauses)
        majors = [pause for pause in pauses if pause.kind in KINDS]
        for pause, next_ns in zip(majors, [*(pause.start_ns for pause in majors[1:]), time.time_ns()]):
            is_paced = any(pause.start_ns in span for span in self.paced_ns)
            is_alone = next_ns - pause.end_ns > 0.9 * PACE_MS * 10**6
            if is_paced and is_alone and (pause.kind == "Full" or self.jdk.version >= 21):
                span = range(pause.start_ns - CLOCK_SLACK_NS, next_ns - CLOCK_SLACK_NS)
                self.report.paced[pause.kind] += 1
                self.report.yielded[pause.kind] += any(time_ns in span for time_ns in times_ns[pause.kind])

    def check_own_recording(self) -> None:
        with contextlib.closing(Reader(self.jdk)) as reader:
            collections = sum(1 for _ in reader.events(self.folder / "own.jfr", r"jdk\.GarbageCollection"))
        assert collections, "the JVM's own recording has no collection"

    def run(self, seconds: float) -> Report:
        try:
            self.drive(seconds)
            self.check_censuses()
            self.check_own_recording()
            assert self.report.tally["censuses"], "there is no census"
            assert self.report.tally["unloaded"] or not self.is_walked, "no class was unloaded"
        except (AssertionError, OSError, subprocess.TimeoutExpired) as error:
            self.report.faults.append(str(error))
        return self.report
