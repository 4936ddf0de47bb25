"""The table of the gaps that a program sees under each policy, Boehm, G1 and ZGC."""

import sys
from dataclasses import replace

from . import jvm, latency_targets
from .contender import (TIMEOUT_SECONDS, BenchmarkError, Contender, Outcome, Plan, find_boehm, find_drop_in,
                        find_precise)
from .results import Figures, Results, Row, format_number, print_table, read_figures

PRECISE_OPTIONS = {
    "control": "policy=nogc",
    "optthruput": "policy=optthruput",
    "optavgpause": "policy=optavgpause",
    "gencon": "policy=gencon",
    "gencon-20ms": "policy=gencon,pause-target=20ms",
    "balanced": "policy=balanced,pause-target=20ms",
    "metronome": "policy=metronome",
    "metronome-0.5ms": "policy=metronome,quantum=0.5ms",
}
# The collector, and further flags.
JVM_FLAGS = {"G1": ("G1",), "G1-20ms": ("G1", "-XX:MaxGCPauseMillis=20"), "ZGC": ("Z",)}
NAMES = (*PRECISE_OPTIONS, "Boehm", "drop-in", *JVM_FLAGS)
LIVE_SIZES_MB = (100, 1000)
# As in latency.c.
HEAP_MULTIPLE = 3
EXTENDED_VOLUME = 9
MB_PER_SECOND = 200
# A virtual machine hands the memory that the control has freed back to its host, and stalls meanwhile.
CONTROL_REST_SECONDS_PER_LIVE_MB = 0.04

# Heading -> the key in the benchmark's report, and its decimals.
COLUMNS = {
    "99.9% ms": ("gap_999_ms", 2),
    "least share %": ("least_share_percent", 1),
    "MB/s": ("mb_per_second", 0),
    "MB/busy s": ("mb_per_busy_second", 0),
    "RSS MB": ("peak_resident_mb", 0),
    "global": ("global_cycles", 0),
    "pauses": ("pauses", 0),
    "in target %": ("within_target_percent", 1),
}


def find_contender(plan: Plan, name: str, live_mb: int, hotspot: jvm.Jvm | None) -> Contender:
    if hotspot and name in JVM_FLAGS:
        collector, *flags = JVM_FLAGS[name]
        limit_bytes = HEAP_MULTIPLE * live_mb * 10**6
        return hotspot.contender(name, "Latency", *jvm.flags(collector, str(limit_bytes)), *flags)
    if name == "Boehm":
        return find_boehm(plan.build_directory, "latency")
    if name == "drop-in":
        return find_drop_in(plan.build_directory, "latency", name, "policy=optavgpause")
    precise = find_precise(plan.build_directory, "latency", name, PRECISE_OPTIONS[name])
    rest_seconds = CONTROL_REST_SECONDS_PER_LIVE_MB * live_mb if name == "control" else 0
    return replace(precise, rest_seconds=rest_seconds)


def read_report(outcome: Outcome) -> Figures:
    try:
        return read_figures(outcome) | {"longest_gap_ms": float(outcome.output.split()[-1])}
    except (ValueError, IndexError) as error:
        raise BenchmarkError(f"the longest gap does not end the output {outcome.output!r}") from error


def measure(plan: Plan, results: Results) -> None:
    names = plan.chosen(NAMES)
    hotspot = None
    if set(names) & set(JVM_FLAGS):
        hotspot = jvm.prepare(plan.build_directory)
        print(f"JVM: {hotspot.version()}" if hotspot else "There is no JDK here, so the JVM is skipped.",
              file=sys.stderr)
    for live_mb in plan.live_sizes_mb or LIVE_SIZES_MB:
        paced_seconds = int((plan.volume or EXTENDED_VOLUME) * live_mb / MB_PER_SECOND)
        timeout_seconds = TIMEOUT_SECONDS + paced_seconds
        contenders = [replace(find_contender(plan, name, live_mb, hotspot), timeout_seconds=timeout_seconds)
                      for name in names if hotspot or name not in JVM_FLAGS]
        volume = [f"{plan.volume:g}"] if plan.volume else []
        results.measure(contenders, [str(live_mb), *volume], read_report)


def cells(row: Row) -> list[str]:
    gaps_ms = row.values("longest_gap_ms")
    halted = row.values("halted_cycles")
    return [row.describe_runs(), row.cell("longest_gap_ms", 2),
            f"{min(gaps_ms):.1f}-{max(gaps_ms):.1f}" if gaps_ms else "-",
            *(row.cell(*column) for column in COLUMNS.values()),
            format_number(sum(halted) if halted else None, 0)]


def report(plan: Plan) -> None:
    results = Results(plan, "latency")
    measure(plan, results)
    print("Latency, by the program's own clock. Medians, but halted cycles are those of all runs together.")
    for live, *volume in results.cases():
        rows = results.rows([live, *volume], NAMES)
        print(f"\n{live} MB live" + (f", allocating {volume[0]} times as much" if volume else ""))
        print_table([["contender", "runs", "longest ms", "range", *COLUMNS, "halted"],
                     *([name, *cells(row)] for name, row in rows.items())])
        smallest, *_ = next(case for case in results.cases() if case[1:] == volume)
        if live != smallest or int(live) >= latency_targets.LIVE_MB:
            smallest_rows = results.rows([smallest, *volume], NAMES) if live != smallest else {}
            latency_targets.report(rows, smallest_rows, smallest)
    results.require_no_failure()
