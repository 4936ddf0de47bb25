"""The tables for libgc.so.1: one binary on Boehm and on lucidgc."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from .contender import (THREAD_COUNTS, Contender, Plan, check_outcomes, find_boehm, find_drop_in,
                        find_mimalloc, interleave, verdict)

# Heap multiple -> the largest share of Boehm's wall time that meets the target.
TARGET_RATIOS: dict[float, float] = {3: 0.60, 2: 0.75}
TARGET_EXTRA_MS = 1.0
TARGET_EXTRA_MB = 1.0
# A start takes about a millisecond, so its median needs far more samples than a benchmark's.
STARTS_PER_RUN = 60

THROUGHPUT_ROW = "{:<9} {:>7} {:>4} {:>7} {:>9} {:>10} {:>8} {:>11} {:>6}  {}"
STARTUP_ROW = "{:<16} {:>7} {:>9} {:>7} {:>6}  {}"


def find_contenders(build_directory: Path, name: str) -> list[Contender]:
    """Boehm, lucidgc and, if it was built, mimalloc: in this order, each known to load its own library."""
    return [find_boehm(build_directory, name), find_drop_in(build_directory, name, "lucidgc"),
            *find_mimalloc(build_directory, name)]


def throughput_row(name: str, contenders: Sequence[Contender], thread_count: int, multiple: float,
                   run_count: int) -> str:
    arguments = (f"{multiple:g}", str(thread_count))
    outcomes = interleave(contenders, run_count, lambda contender: contender.run(*arguments))
    check_outcomes(" ".join([name, *arguments]), contenders, outcomes)
    boehm_seconds, lucidgc_seconds, *mimalloc_seconds = (
        median(outcome.wall_seconds for outcome in runs) for runs in outcomes)
    ratio = lucidgc_seconds / boehm_seconds
    target = TARGET_RATIOS.get(multiple)
    return THROUGHPUT_ROW.format(
        name, thread_count, f"{multiple:g}x", f"{boehm_seconds:.3f}", f"{lucidgc_seconds:.3f}",
        f"{mimalloc_seconds[0]:.3f}" if mimalloc_seconds else "-",
        f"{ratio:.2f}",
        f"{lucidgc_seconds / mimalloc_seconds[0]:.2f}" if mimalloc_seconds else "-",
        f"{target:.2f}" if target else "-", verdict(ratio <= target) if target else "-")


def report_throughput(plan: Plan) -> None:
    benchmarks = {name: find_contenders(plan.build_directory, name) for name in plan.names}
    print(f"The drop-in. Wall time, median of {plan.run_count}. The target is for lucidgc's ratio to Boehm.")
    print(THROUGHPUT_ROW.format("benchmark", "threads", "heap", "Boehm s", "lucidgc s", "mimalloc s",
                                "to Boehm", "to mimalloc", "target", "result"), flush=True)
    for name, contenders in benchmarks.items():
        for thread_count in plan.thread_counts or THREAD_COUNTS:
            for multiple in plan.multiples or TARGET_RATIOS:
                print(throughput_row(name, contenders, thread_count, multiple, plan.run_count), flush=True)


def startup_row(title: str, samples: Sequence[Sequence[float]], target_extra: float) -> str:
    boehm, lucidgc = (median(values) for values in samples)
    return STARTUP_ROW.format(title, f"{boehm:.2f}", f"{lucidgc:.2f}", f"{lucidgc - boehm:+.2f}",
                              f"{target_extra:+.2f}", verdict(lucidgc - boehm <= target_extra))


def report_startup(plan: Plan) -> None:
    contenders = find_contenders(plan.build_directory, "startup")
    start_count = plan.run_count * STARTS_PER_RUN
    wall_ms = interleave(contenders, start_count, lambda contender: contender.run().wall_seconds * 1000)
    statuses = interleave(contenders, start_count, lambda contender: contender.run("--status"))
    peak_mb = [[status.number("VmHWM") * 1024 / 1e6 for status in runs] for runs in statuses]
    boehm_threads, lucidgc_threads = (
        max(status.number("Threads") - 1 for status in runs) for runs in statuses)

    print(f"A program that allocates a few objects and exits, median of {start_count}.")
    print(STARTUP_ROW.format("start-up", "Boehm", "lucidgc", "extra", "target", "result"))
    print(startup_row("wall time ms", wall_ms, TARGET_EXTRA_MS))
    print(startup_row("peak RSS MB", peak_mb, TARGET_EXTRA_MB))
    print(STARTUP_ROW.format("threads started", boehm_threads, lucidgc_threads, "", "none",
                             verdict(lucidgc_threads == 0)))
