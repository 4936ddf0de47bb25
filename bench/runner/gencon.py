"""The table for liblucidgc: precise objects under gencon, against Boehm, mimalloc and HotSpot."""

from collections.abc import Sequence
from statistics import median

from . import jvm
from .contender import (THREAD_COUNTS, Contender, Outcome, Plan, check_outcomes, find_boehm, find_mimalloc,
                        find_precise, interleave, verdict)

MULTIPLES = (2, 3, 5)
TARGETED_NAMES = ("gcbench", "quads")
TARGET_RATIO_TO_BOEHM = 0.40

TIMED = ("gencon", "Boehm", "mimalloc", *jvm.COLLECTORS)
ROW = "{:<9} {:>7} {:>4} {:>6} {:>6} {:>8} {:>6} {:>8} {:>6} {:>9} {:>11} {:>6}  {}"


def find_contenders(plan: Plan, name: str) -> list[Contender]:
    gencon = find_precise(plan.build_directory, name, "gencon")
    return [gencon, find_boehm(plan.build_directory, name), *find_mimalloc(plan.build_directory, name)]


def seconds_of(contender: Contender, outcome: Outcome) -> float:
    return outcome.number("pass_ns") / 1e9 if contender.allocator in jvm.COLLECTORS else outcome.wall_seconds


def measure(plan: Plan, name: str, contenders: Sequence[Contender], hotspot: jvm.Jvm | None,
            arguments: Sequence[str]) -> dict[str, float]:
    """The median seconds of each allocator."""
    if hotspot and name in jvm.MAIN_CLASSES:
        heap_limit_bytes = contenders[0].run(*arguments).number("heap_limit_bytes")
        contenders = [*contenders, *hotspot.contenders(name, heap_limit_bytes)]
    outcomes = interleave(contenders, plan.run_count, lambda contender: contender.run(*arguments))
    check_outcomes(" ".join([name, *arguments]), contenders, outcomes)
    return {contender.allocator: median(seconds_of(contender, outcome) for outcome in runs)
            for contender, runs in zip(contenders, outcomes)}


def ratio_to_best(seconds: dict[str, float], *peers: str) -> float | None:
    peer_seconds = [seconds[peer] for peer in peers if peer in seconds]
    return seconds["gencon"] / min(peer_seconds) if peer_seconds else None


def cells(name: str, seconds: dict[str, float]) -> list[str]:
    boehm = seconds["gencon"] / seconds["Boehm"]
    mimalloc = ratio_to_best(seconds, "mimalloc")
    hotspot = ratio_to_best(seconds, *jvm.COLLECTORS)
    verdicts = (verdict(boehm <= TARGET_RATIO_TO_BOEHM), verdict(mimalloc < 1) if mimalloc else "-",
                verdict(hotspot <= 1) if hotspot else "-")
    return [*(f"{seconds[allocator]:.3f}" if allocator in seconds else "-" for allocator in TIMED),
            *(f"{ratio:.2f}" if ratio else "-" for ratio in (boehm, mimalloc, hotspot)),
            " ".join(verdicts) if name in TARGETED_NAMES else "-"]


def report(plan: Plan) -> None:
    benchmarks = {name: find_contenders(plan, name) for name in plan.names}
    hotspot = jvm.prepare(plan.build_directory)
    print(f"gencon. Seconds, median of {plan.run_count}: of the whole process in C, of a warm pass in Java.")
    print(f"JVM: {hotspot.describe()}" if hotspot else "There is no JDK here, so the JVM is skipped.")
    print(f"Targets for {' and '.join(TARGETED_NAMES)}: <= {TARGET_RATIO_TO_BOEHM:.2f} to Boehm, "
          "< 1 to mimalloc, <= 1 to the JVM's best collector.")
    print(ROW.format("benchmark", "threads", "heap", *TIMED, "to Boehm", "to mimalloc", "to JVM", "targets"),
          flush=True)
    for name, contenders in benchmarks.items():
        for thread_count in plan.thread_counts or THREAD_COUNTS:
            for multiple in plan.multiples or MULTIPLES:
                seconds = measure(plan, name, contenders, hotspot, (f"{multiple:g}", str(thread_count)))
                print(ROW.format(name, thread_count, f"{multiple:g}x", *cells(name, seconds)), flush=True)
