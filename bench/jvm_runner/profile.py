"""The agent's share of javac's CPU samples, which shows a cost that is too small for pairs of runs."""

import re
from collections import Counter

from runner.contender import BenchmarkError
from runner.results import print_table

from .setting import Jdk, Plan, output_of
from .throughput import flags_for, javac_command, unpack, with_sources

# A sample is its thread's name and then its stack. The first that matches counts.
PARTS = {
    "Counting": r"\Alucidgc-census",
    "Service thread": r"\Alucidgc",
    "In the JVM's threads": r"liblucidgc|[Jj]vmti|ThreadHeapSampler",
}


def part_of(sample: str) -> str | None:
    return next((part for part, pattern in PARTS.items() if re.search(pattern, sample)), None)


def measure(plan: Plan, jdk: Jdk, collector: str) -> list[str]:
    recording, data = plan.scratch / "agent.jfr", plan.scratch / "perf.data"
    flags = [*flags_for(collector), plan.agent_flag(recording)]
    output_of("perf", "record", "--quiet", "--event=cpu-clock", "--freq=2000", "-g", "--output", data, "--",
              *javac_command(plan, jdk, unpack(plan, jdk)[0], flags))
    script = output_of("perf", "script", "--input", data, "--fields", "comm,ip,sym,dso")
    samples = script.strip().split("\n\n")
    counts = Counter(part_of(sample.strip()) for sample in samples)
    if counts[None] == len(samples):
        raise BenchmarkError("the profile shows nothing of the agent")
    shares = [counts[part] / len(samples) for part in PARTS]
    return [f"{jdk.version} {collector}", str(len(jdk.events(recording, "lucidgc.Census"))),
            *(f"{share:.2%}" for share in (*shares, sum(shares)))]


def report(plan: Plan) -> None:
    print(f"The agent's share of the CPU samples while javac compiles {plan.module}")
    print_table([["JDK", "Censuses", *PARTS, "In all"],
                 *(measure(plan, jdk, collector)
                   for jdk in with_sources(plan.jdks) for collector in plan.collectors)])
