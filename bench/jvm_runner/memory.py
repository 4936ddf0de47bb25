"""The resident memory that the agent adds, by the number of objects and of classes."""

import re
from pathlib import Path
from statistics import median

from runner.results import print_table

from .setting import Heap, Jdk, Plan, require_censuses

RUNS = 3
COLLECTIONS = 3
CLASS_COUNTS = (1000, 10_000)
# The optimising compiler's memory varies by more than the agent's.
STEADY_FLAGS = ("-XX:TieredStopAtLevel=1",)


def resident_mb(plan: Plan, jdk: Jdk, collector: str, objects: int, classes: int, *flags: str) -> list[float]:
    """After the censuses, and at the peak."""
    with Heap(plan, jdk, collector, objects, classes, *STEADY_FLAGS, *flags) as heap:
        heap.wait()
        for _ in range(COLLECTIONS):
            heap.collect()
            heap.rest()
        status = Path(f"/proc/{heap.process.pid}/status").read_text()
        heap.finish()
    return [int(re.findall(rf"{key}:\s*(\d+)", status)[0]) * 1024 / 1e6 for key in ("VmRSS", "VmHWM")]


def measure(plan: Plan, jdk: Jdk, collector: str, objects: int, classes: int) -> str:
    recording = plan.scratch / "agent.jfr"
    differences = []
    for _ in range(plan.run_count or RUNS):
        without = resident_mb(plan, jdk, collector, objects, classes)
        with_agent = resident_mb(plan, jdk, collector, objects, classes, plan.agent_flag(recording))
        require_censuses(jdk, recording, objects, COLLECTIONS)
        differences.append([more - less for more, less in zip(with_agent, without)])
    return "{:.1f} ({:.1f})".format(*map(median, zip(*differences)))


def report(plan: Plan) -> None:
    cases = [(objects, classes) for classes in CLASS_COUNTS for objects in (plan.objects // 10, plan.objects)]
    print("Resident MB that the agent adds (and to the peak), for objects / classes")
    print_table([["JDK", *(f"{objects:,} / {classes:,}" for objects, classes in cases)],
                 *([f"{jdk.version} {collector}", *(measure(plan, jdk, collector, *case) for case in cases)]
                   for jdk in plan.jdks for collector in plan.collectors)])
