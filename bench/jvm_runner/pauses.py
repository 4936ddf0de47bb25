"""The pause time that the agent adds, against what JFR's ObjectCountAfterGC adds."""

import re
from contextlib import ExitStack
from statistics import mean, median

from runner.contender import BenchmarkError
from runner.results import print_table

from . import pause_log
from .setting import SOURCES, Heap, Jdk, Plan, require_censuses

CLASSES = 1000
RUNS = 9
# One before, in which objects move to where they stay, and one after, which is followed by the exit.
UNMEASURED = 2
TARGET = 1 / 100


def exposed_ms(pauses: list[pause_log.Pause]) -> float:
    """Other safepoints are rare, so a median would hide them."""
    return (median(pause.edges_ms + pause.counting_ms for pause in pauses) +
            mean(pause.others_ms for pause in pauses))


def duration_ms(text: str) -> float:
    return float(re.sub(r"^PT|S$", "", text)) * 1e3


def collect_in_turns(plan: Plan, jdk: Jdk, collector: str, flags: dict[str, list[str]], count: int) -> None:
    with ExitStack() as stack:
        heaps = [stack.enter_context(Heap(plan, jdk, collector, plan.objects, CLASSES, *more,
                                          pause_log.flag(plan.scratch / f"{name}.log")))
                 for name, more in flags.items()]
        for heap in heaps:
            heap.wait()
        for run in range(count):
            for turn in range(len(heaps)):
                heap = heaps[(run + turn) % len(heaps)]
                heap.collect()
                if heap is heaps[-1]:
                    heap.rest()
        for heap in heaps:
            heap.finish()


def measure(plan: Plan, jdk: Jdk, collector: str) -> list[str]:
    ours, theirs = plan.scratch / "agent.jfr", plan.scratch / "jfr.jfr"
    flags: dict[str, list[str]] = {
        "control": [],
        "jfr": [f"-XX:StartFlightRecording=filename={theirs},settings={SOURCES / 'object-count.jfc'}"],
        "agent": [plan.agent_flag(ours)],
    }
    count = (plan.run_count or RUNS) + UNMEASURED
    collect_in_turns(plan, jdk, collector, flags, count)

    censuses = require_censuses(jdk, ours, plan.objects, count)[1:-1]
    if len({event["gcId"] for event in jdk.events(theirs, "jdk.ObjectCountAfterGC")}) < count:
        raise BenchmarkError(f"JFR did not count in every collection on JDK {jdk.version} under {collector}")
    pauses = {name: pause_log.read(plan.scratch / f"{name}.log")[1:-1] for name in flags}
    control_ms = exposed_ms(pauses["control"])
    jfr_ms, agent_ms = (exposed_ms(pauses[name]) - control_ms for name in ("jfr", "agent"))
    own_ms, counting_ms = (median(duration_ms(census[key]) for census in censuses)
                           for key in ("pauseAdded", "countingTime"))
    ratio = max(agent_ms, own_ms) / jfr_ms
    return [f"{jdk.version} {collector}", f"{median(pause.whole_ms for pause in pauses['control']):.0f}",
            f"{control_ms:.3f}", f"{jfr_ms:.1f}", f"{agent_ms:.3f}", f"{own_ms:.3f}", f"1/{1 / ratio:.0f}",
            "met" if 0 < ratio <= TARGET else "MISSED", f"{counting_ms:.0f}"]


def report(plan: Plan) -> None:
    print(f"Milliseconds for each full collection of {plan.objects:,} objects in {CLASSES:,} classes")
    headings = ["JDK", "Whole pause", "Exposed part", "JFR adds", "Agent adds", "Its pauseAdded", "Ratio",
                "1/100", "Counting afterwards"]
    rows = [measure(plan, jdk, collector) for jdk in plan.jdks for collector in plan.collectors]
    print_table([headings, *rows])
