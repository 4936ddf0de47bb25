"""Raw results, one run to a line of JSON, so that a long measurement can be made in parts."""

import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from .contender import BenchmarkError, Contender, Outcome, Plan

Figures = dict[str, float]


@dataclass(frozen=True)
class Run:
    table: str
    arguments: list[str]
    contender: str
    figures: Figures = field(default_factory=dict)
    failure: str = ""


@dataclass(frozen=True)
class Row:
    """The runs of one contender with the same arguments."""

    runs: Sequence[Run]

    def values(self, key: str) -> list[float]:
        return [run.figures[key] for run in self.runs if key in run.figures]

    def median(self, key: str) -> float | None:
        return median(values) if (values := self.values(key)) else None

    def cell(self, key: str, decimals: int) -> str:
        return format_number(self.median(key), decimals)

    def failure_count(self) -> int:
        return sum(bool(run.failure) for run in self.runs)

    def describe_runs(self) -> str:
        failures = self.failure_count()
        return f"{len(self.runs)} ({failures} failed)" if failures else str(len(self.runs))


def format_number(number: float | None, decimals: int) -> str:
    return "-" if number is None else f"{number:.{decimals}f}"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is aligned left and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    for title, *cells in rows:
        print("  ".join([title.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))


def read_figures(outcome: Outcome) -> Figures:
    pairs = re.findall(r"(\w+)=([\d.]+)(?!\S)", outcome.output)
    return {"wall_seconds": outcome.wall_seconds} | {key: float(value) for key, value in pairs}


def read_runs(path: Path) -> list[Run]:
    try:
        return [Run(**json.loads(line)) for line in path.read_text().splitlines() if line.strip()]
    except (ValueError, TypeError) as error:
        raise BenchmarkError(f"{path} is not a file of results: {error}") from error


class Results:
    """One table's runs: those in the plan's file, if it names one, and those made since."""

    def __init__(self, plan: Plan, table: str) -> None:
        self.plan = plan
        self.table = table
        path = plan.results_path
        runs = read_runs(path) if path and (path.exists() or not plan.run_count) else []
        self.runs = [run for run in runs if run.table == table]

    def measure(self, contenders: Sequence[Contender], arguments: list[str],
                read: Callable[[Outcome], Figures] = read_figures) -> None:
        """The contenders take turns, also at going first. One that fails does not stop the others."""
        earlier_rows = self.rows(arguments, [contender.allocator for contender in contenders]).values()
        earlier_count = max((len(row.runs) for row in earlier_rows), default=0)
        for run in range(earlier_count, earlier_count + self.plan.run_count):
            for turn in range(len(contenders)):
                contender = contenders[(run + turn) % len(contenders)]
                self.add(self.run_once(contender, arguments, read))
                time.sleep(contender.rest_seconds)

    def run_once(self, contender: Contender, arguments: list[str], read: Callable[[Outcome], Figures]) -> Run:
        try:
            return Run(self.table, arguments, contender.allocator, read(contender.run(*arguments)))
        except BenchmarkError as error:
            print(f"bench/run: {error}".rstrip(), file=sys.stderr)
            return Run(self.table, arguments, contender.allocator, failure=str(error))

    def add(self, run: Run) -> None:
        self.runs.append(run)
        if self.plan.results_path:
            with self.plan.results_path.open("a") as file:
                print(json.dumps(asdict(run)), file=file)

    def cases(self) -> list[list[str]]:
        """The arguments that have been measured, in numerical order."""
        cases = {tuple(run.arguments) for run in self.runs}
        return [list(case) for case in sorted(cases, key=lambda case: [float(word) for word in case])]

    def rows(self, arguments: list[str], names: Sequence[str]) -> dict[str, Row]:
        rows = {name: Row([run for run in self.runs if (run.arguments, run.contender) == (arguments, name)])
                for name in names}
        return {name: row for name, row in rows.items() if row.runs}

    def require_no_failure(self, excuse: str | None = None) -> None:
        if count := sum(bool(run.failure) and not (excuse and excuse in run.failure) for run in self.runs):
            raise BenchmarkError(f"{count} of the runs for the table {self.table} failed")
