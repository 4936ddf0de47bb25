"""What the agent costs javac, which compiles a module of its own JDK."""

import math
import resource
import shutil
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median, stdev

from runner.contender import BenchmarkError
from runner.results import print_table

from .setting import Jdk, Plan, output_of

RUNS = 20
TARGET = 0.01
FIGURES = ("Wall, s", "CPU, s", "Instructions, 10^9")
# Student's t for 95%, by the degrees of freedom. The next lower entry errs on the wide side.
T_VALUES = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 5: 2.57, 7: 2.36, 9: 2.26, 14: 2.14, 19: 2.09, 29: 2.05}


def perf_command(path: Path) -> list[str | Path]:
    return ["perf", "stat", "--event=instructions", "--field-separator=,", "--output", path, "--"]


def read_instructions(path: Path) -> float:
    return sum(int(line.split(",")[0]) for line in path.read_text().splitlines() if line[:1].isdigit()) / 1e9


def can_count_instructions(path: Path) -> bool:
    try:
        output_of(*perf_command(path), "true")
    except (BenchmarkError, OSError):
        return False
    return read_instructions(path) > 0


def unpack(plan: Plan, jdk: Jdk) -> tuple[Path, int]:
    folder = plan.scratch / f"sources-{jdk.version}"
    with zipfile.ZipFile(jdk.home / "lib/src.zip") as archive:
        names = [name for name in archive.namelist()
                 if name.startswith(f"{plan.module}/") and name.endswith(".java") and "-" not in name]
        archive.extractall(folder, names)
    if not names:
        raise BenchmarkError(f"JDK {jdk.version} has no sources of a module {plan.module}")
    (folder / "files").write_text("".join(f'"{folder / name}"\n' for name in names))
    return folder, len(names)


def javac_command(plan: Plan, jdk: Jdk, folder: Path, flags: list[str]) -> list[str | Path]:
    """Also removes what the last one wrote."""
    classes = folder / "classes"
    shutil.rmtree(classes, ignore_errors=True)
    return [jdk.home / "bin/javac", *(f"-J{flag}" for flag in flags), "-nowarn", "-proc:none",
            "-encoding", "UTF-8", "-d", classes, "--patch-module", f"{plan.module}={folder / plan.module}",
            f"@{folder / 'files'}"]


def flags_for(collector: str) -> list[str]:
    return [f"-XX:+Use{collector}GC", "-Xmx2g"]


def with_sources(jdks: Sequence[Jdk]) -> list[Jdk]:
    found = [jdk for jdk in jdks if (jdk.home / "lib/src.zip").is_file()]
    if not found:
        raise BenchmarkError("no JDK has lib/src.zip; give --jdk, or install Debian's openjdk-17-source")
    return found


def compile_once(plan: Plan, jdk: Jdk, folder: Path, counter: Path | None, flags: list[str]) -> list[float]:
    command = javac_command(plan, jdk, folder, flags)
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    output_of(*(perf_command(counter) if counter else []), *command)
    wall, after = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return [wall, cpu, *([read_instructions(counter)] if counter else [])]


def compare(title: str, without: tuple[float, ...], with_agent: tuple[float, ...]) -> list[str]:
    logs = [math.log(more / less) for more, less in zip(with_agent, without)]
    row = [title, f"{median(without):.2f}", f"{median(with_agent):.2f}", f"{math.expm1(mean(logs)):+.2%}"]
    if len(logs) < 2:
        return [*row, "-", "open"]
    margin = T_VALUES[max(key for key in T_VALUES if key < len(logs))] * stdev(logs) / math.sqrt(len(logs))
    low, high = math.expm1(mean(logs) - margin), math.expm1(mean(logs) + margin)
    verdict = "met" if high <= TARGET else "MISSED" if low > TARGET else "open"
    return [*row, f"{low:+.2%} to {high:+.2%}", verdict]


def measure(plan: Plan, jdk: Jdk, collector: str, folder: Path, counter: Path | None) -> list[list[str]]:
    recording = plan.scratch / "agent.jfr"
    plain = flags_for(collector)
    flags = (plain, [*plain, plan.agent_flag(recording)])
    samples: tuple[list[list[float]], ...] = ([], [])
    for run in range(plan.run_count or RUNS):
        for side in (run % 2, 1 - run % 2):
            samples[side].append(compile_once(plan, jdk, folder, counter, flags[side]))
    if not jdk.events(recording, "jdk.GarbageCollection"):
        raise BenchmarkError("the agent recorded no collection of javac's")
    censuses = len(jdk.events(recording, "lucidgc.Census"))
    return [[*compare(f"{collector}: {figure}", without, with_agent), str(censuses)]
            for figure, without, with_agent in zip(FIGURES, zip(*samples[0]), zip(*samples[1]))]


def report(plan: Plan) -> None:
    path = plan.scratch / "instructions"
    counter = path if can_count_instructions(path) else None
    for jdk in with_sources(plan.jdks):
        folder, files = unpack(plan, jdk)
        # Fills the file cache.
        compile_once(plan, jdk, folder, None, [])
        print(f"javac {jdk.version} on the {files:,} files of {plan.module}, "
              f"{plan.run_count or RUNS} pairs of runs{'' if counter else '; perf counts no instructions'}")
        print_table([["", "Without", "With", "Cost", "95% interval", "1%", "Censuses"],
                     *(row for collector in plan.collectors
                       for row in measure(plan, jdk, collector, folder, counter))])
