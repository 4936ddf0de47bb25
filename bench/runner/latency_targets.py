"""The targets for the latency benchmark. One is left out until its figures have been measured."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .contender import verdict
from .results import Row, print_table

# The live size that the targets are set for.
LIVE_MB = 1000
# Boehm's longest gap is at least so many times the contender's, less the control's.
BOEHM_DIVISORS = {"optavgpause": 200, "gencon": 50, "gencon-20ms": 50, "balanced": 50}
DROP_IN_DIVISOR = 10
QUANTA_MS = {"metronome": 3.0, "metronome-0.5ms": 0.5}
NOT_GROWING = ("optavgpause", *QUANTA_MS)
LEAST_SHARE_PERCENT = 70
WITHIN_TARGET_PERCENT = 99

Rows = Mapping[str, Row]


class Check(NamedTuple):
    contender: str
    title: str
    figure: float | None
    bound: float | None
    is_lower_bound: bool = False


def figure(rows: Rows, name: str, key: str = "longest_gap_ms") -> float | None:
    return rows[name].median(key) if name in rows else None


def excess_ms(rows: Rows, name: str) -> float | None:
    gap_ms, control_ms = figure(rows, name), figure(rows, "control")
    return None if gap_ms is None or control_ms is None else max(0, gap_ms - control_ms)


def checks(rows: Rows, smallest_rows: Rows, smallest_mb: str) -> Iterator[Check]:
    if boehm_ms := figure(rows, "Boehm"):
        for name, divisor in BOEHM_DIVISORS.items():
            yield Check(name, f"gap less control <= Boehm's / {divisor}", excess_ms(rows, name),
                        boehm_ms / divisor)
        yield Check("drop-in", f"gap <= Boehm's / {DROP_IN_DIVISOR}", figure(rows, "drop-in"),
                    boehm_ms / DROP_IN_DIVISOR)
    for name, quantum_ms in QUANTA_MS.items():
        yield Check(name, "gap less control <= two quanta", excess_ms(rows, name), 2 * quantum_ms)
        yield Check(name, f"least share >= {LEAST_SHARE_PERCENT}%", figure(rows, name, "least_share_percent"),
                    LEAST_SHARE_PERCENT, is_lower_bound=True)
    for name in (*BOEHM_DIVISORS, *QUANTA_MS):
        for peer in ("G1", "G1-20ms"):
            yield Check(name, f"gap <= {peer}'s", figure(rows, name), figure(rows, peer))
    for name in NOT_GROWING:
        yield Check(name, f"gap less control <= that at {smallest_mb} MB", excess_ms(rows, name),
                    excess_ms(smallest_rows, name))
    yield Check("balanced", f"pauses in target >= {WITHIN_TARGET_PERCENT}%",
                figure(rows, "balanced", "within_target_percent"), WITHIN_TARGET_PERCENT, is_lower_bound=True)


def report(rows: Rows, smallest_rows: Rows, smallest_mb: str) -> None:
    table = []
    for name, title, value, bound, is_lower_bound in checks(rows, smallest_rows, smallest_mb):
        if value is not None and bound is not None:
            is_met = (value >= bound if is_lower_bound else value <= bound) and not rows[name].failure_count()
            table.append([f"{name}: {title}", f"{value:.2f}", f"{bound:.2f}",
                          f"{value / bound:.2f}" if bound else "-", verdict(is_met)])
    if table:
        print()
        print_table([["target", "figure", "bound", "ratio", "result"], *sorted(table)])
