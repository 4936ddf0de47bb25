"""The table of the fragmenting workload: how much memory each policy needs for it."""

from .contender import Plan, find_precise, verdict
from .results import Results, Row, print_table

OPTIONS = {
    "optthruput": "policy=optthruput",
    "optavgpause": "policy=optavgpause",
    "gencon": "policy=gencon",
    "balanced": "policy=balanced,pause-target=20ms",
    "metronome": "policy=metronome",
}
NAMES = tuple(OPTIONS)
LIVE_SIZES_MB = (300,)
TARGET_MULTIPLE = 1.5

# Heading -> the key in the benchmark's report, and its decimals.
COLUMNS = {
    "peak heap": ("peak_heap", 2),
    "peak RSS": ("peak_resident", 2),
    "steady heap": ("steady_heap", 2),
    "steady RSS": ("steady_resident", 2),
    "seconds": ("wall_seconds", 1),
    "longest pause ms": ("longest_pause_ms", 1),
    "in target %": ("within_target_percent", 1),
    "global": ("global_cycles", 0),
    "halted": ("halted_cycles", 0),
}


def judge(name: str, row: Row) -> str:
    if name != "balanced":
        return "-"
    peak = row.median("peak_heap")
    return verdict(peak is not None and peak <= TARGET_MULTIPLE and not row.failure_count())


def report(plan: Plan) -> None:
    results = Results(plan, "fragment")
    contenders = [find_precise(plan.build_directory, "fragment", name, OPTIONS[name])
                  for name in plan.chosen(NAMES)]
    limits = [[f"{multiple:g}"] for multiple in plan.multiples] or [[], [f"{TARGET_MULTIPLE:g}"]]
    for live_mb in plan.live_sizes_mb or LIVE_SIZES_MB:
        for limit in limits:
            results.measure(contenders, [str(live_mb), *limit])

    table = [["contender", "live MB", "limit", "runs", *COLUMNS, "result"]]
    for live, *limit in results.cases():
        for name, row in results.rows([live, *limit], NAMES).items():
            table.append([name, live, f"{limit[0]}x" if limit else "none", row.describe_runs(),
                          *(row.cell(*column) for column in COLUMNS.values()), judge(name, row)])
    print("A fragmenting workload. Medians; sizes are multiples of the live size. "
          f"The target is a peak heap of {TARGET_MULTIPLE} under balanced.")
    print_table(table)
    # That a policy does not fit the limit is a result.
    results.require_no_failure(excuse="out of memory")
