"""The table of gcbench under each policy that collects, against Boehm."""

from .contender import THREAD_COUNTS, Contender, Plan, find_boehm, find_precise, verdict
from .results import Results, Row, format_number, print_table

POLICIES = ("optthruput", "optavgpause", "gencon", "balanced", "metronome")
NAMES = ("Boehm", *POLICIES)
MULTIPLES = (2, 3)


def find_contender(plan: Plan, name: str) -> Contender:
    if name == "Boehm":
        return find_boehm(plan.build_directory, "gcbench")
    return find_precise(plan.build_directory, "gcbench", name, f"policy={name}")


def cells(row: Row, boehm: Row | None) -> list[str]:
    seconds = row.median("wall_seconds")
    boehm_seconds = boehm.median("wall_seconds") if boehm and boehm is not row else None
    ratio = seconds / boehm_seconds if seconds and boehm_seconds else None
    return [row.describe_runs(), format_number(seconds, 3), row.cell("collections", 0),
            format_number(ratio, 2), verdict(ratio < 1 and not row.failure_count()) if ratio else "-"]


def report(plan: Plan) -> None:
    results = Results(plan, "policies")
    contenders = [find_contender(plan, name) for name in plan.chosen(NAMES)]
    for thread_count in plan.thread_counts or THREAD_COUNTS:
        for multiple in plan.multiples or MULTIPLES:
            results.measure(contenders, [f"{multiple:g}", str(thread_count)])

    table = [["contender", "heap", "threads", "runs", "seconds", "cycles", "to Boehm", "result"]]
    for heap, threads in results.cases():
        rows = results.rows([heap, threads], NAMES)
        table += [[name, f"{heap}x", threads, *cells(row, rows.get("Boehm"))] for name, row in rows.items()]
    print("gcbench under each policy. Median wall time. The target is to take less than Boehm.")
    print_table(table)
    results.require_no_failure()
