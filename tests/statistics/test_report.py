"""The file of the option tgc, against the API's figures and JFR's, from the scenarios in shared/report.c."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path
from typing import Any

from tgc_file import Table, read_tables

SKIPPED = 77
KB, MB = 2**10, 2**20
RUNS = [("precise", "gencon"), ("precise", "optthruput"), ("precise", "nogc"), ("boehm", "optthruput"),
        ("boehm", "nogc")]
Figures = dict[str, Any]
# By cycle, area, event and table.
Rows = dict[tuple[int, str, str, str], list[list[int]]]


class ReportCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def play(self, door: str, policy: str, options: str, scenario: str = "four_cycles") -> list[Figures]:
        for earlier in self.folder.iterdir():
            earlier.unlink()
        done = subprocess.run(
            [f"{os.environ['PROGRAMS']}/statistics_{door}_tests", "--here", scenario], cwd=self.folder,
            env={**os.environ, "TESTED_POLICY": policy, "SCENARIO_OPTIONS": options},
            capture_output=True, text=True, timeout=60)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.errors = done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def tables(self) -> list[Table]:
        return read_tables((self.folder / "tgc.txt").read_text())


class Text(ReportCase):
    def assert_rows(self, table: Table, name: str, expected: list[list[float]], steps: list[float]) -> None:
        rows = table.rows.get(name, [])
        self.assertEqual([len(row) for row in rows], [len(row) for row in expected], table)
        for row, wanted in zip(rows, expected):
            for printed, value, step in zip(row, wanted, steps):
                self.assertAlmostEqual(printed, value, delta=step * 0.501, msg=table)

    def assert_histogram(self, table: Table, figures: Figures) -> None:
        expected, so_far = [], 0
        for size, count, frequent, part in figures["rows"]:
            so_far += part
            expected.append([size, count, frequent, part / MB, 100 * part / figures["bytes"],
                             100 * so_far / figures["bytes"]])
        self.assert_rows(table, "size class", expected, [0, 0, 0, 0.001, 0.01, 0.01])

    def assert_profile(self, tables: dict[str, Table], figures: Figures) -> None:
        current = tables["Current allocation"]
        self.assertEqual(current.headline, [figures["bytes"] // KB])
        for name in "sizes", "classes":
            self.assert_rows(current, name, [[size, part / KB, count] for size, count, part in figures[name]],
                             [0, 0.1, 0])
            if figures["average bytes"]:
                self.assert_rows(tables["Average allocation"], name,
                                 [[size, 100 * part / figures["average bytes"]]
                                  for size, _, part in figures[f"average {name}"]], [0, 0.01])
        if figures["buffers"]:
            self.assert_rows(tables["Thread-local buffers"], "size class",
                             [[size, count, part / KB] for size, count, part in figures["buffers"]],
                             [0, 0, 0.1])

    def assert_free_memory(self, table: Table, figures: Figures) -> None:
        self.assertEqual(table.headline, [figures["bytes"], figures["count"]] * 2)
        self.assert_histogram(table, figures)
        self.assert_rows(table, "exact size", [[size, count, part / MB, 100 * part / figures["bytes"]]
                                               for size, count, part in figures["exact"]],
                         [0, 0, 0.001, 0.01])

    def assert_estimate(self, table: Table, figures: Figures) -> None:
        initial, remaining, percent, allocatable = table.headline[:4]
        self.assertEqual([initial, remaining, allocatable],
                         [figures["initial"], figures["bytes"], figures["allocatable"]])
        self.assertAlmostEqual(percent, 100 * remaining / initial, delta=0.00501)
        self.assert_histogram(table, figures)

    def test_every_figure_equals_the_apis(self) -> None:
        for door, policy in RUNS:
            with self.subTest(door=door, policy=policy):
                reports = self.play(door, policy, "tgc=tgc.txt")
                self.assertEqual({each["kind"] for each in reports}, {"profile", "free", "estimate"})
                written = [each for each in self.tables() if each.moment != "Before compaction"]
                for figures in reports:
                    tables = {each.title: each for each in written
                              if (each.cycle, each.area) == (figures["cycle"], figures["area"])}
                    if figures["kind"] == "profile":
                        self.assert_profile(tables, figures)
                    elif figures["kind"] == "free":
                        self.assert_free_memory(tables["Free memory"], figures)
                    else:
                        self.assert_estimate(tables["Fragmentation estimate"], figures)

    def moments(self, title: str, area: str) -> list[tuple[int, str]]:
        return [(each.cycle, each.moment) for each in self.tables()
                if (each.title, each.area) == (title, area)]

    def test_each_table_comes_at_its_moments(self) -> None:
        before, after, end = "Before GC", "After GC", (0, "End of output")
        self.play("precise", "gencon", "tgc=tgc.txt")
        self.assertEqual(self.moments("Current allocation", "nursery"),
                         [(1, before), (2, before), (3, before), (4, before), end])
        for title in "Average allocation", "Thread-local buffers", "Free memory":
            self.assertEqual(self.moments(title, "nursery"), [])
        ends = [(1, after), (2, after), (3, after), (4, "Before compaction"), (4, after), end]
        for area in "tenured", "tenured-SOA", "tenured-LOA":
            for title in "Current allocation", "Average allocation":
                self.assertEqual(self.moments(title, area),
                                 [(1, after), (2, after), (3, before), (4, before), end])
            self.assertEqual(self.moments("Free memory", area), ends)
        self.assertEqual(self.moments("Fragmentation estimate", "tenured"), ends)

    def test_table_before_a_compaction_has_the_gaps_that_it_closes(self) -> None:
        self.play("precise", "optthruput", "tgc=tgc.txt")
        entries = {each.moment: each.headline[1] for each in self.tables()
                   if (each.cycle, each.title, each.area) == (4, "Free memory", "tenured-SOA")}
        self.assertGreater(entries["Before compaction"], 10 * entries["After GC"])

    def test_nogc_reports_at_exit_alone(self) -> None:
        for door in "precise", "boehm":
            self.play(door, "nogc", "tgc=tgc.txt")
            for title in "Current allocation", "Free memory", "Fragmentation estimate":
                self.assertEqual(self.moments(title, "tenured"), [(0, "End of output")])

    def test_brief_level_has_the_estimate_and_times_without_tables(self) -> None:
        for door, options in ("precise", "-Xtgc:largeAllocation"), ("boehm", "tgc=-,tgc-level=brief"):
            self.play(door, "optthruput", options)
            tables = read_tables(self.errors)
            self.assertEqual({each.title for each in tables},
                             {"Time for statistics", "Fragmentation estimate"})
            self.assertFalse(any(each.rows for each in tables))

    def test_verbose_spelling_alone_prints_the_tables_to_standard_error(self) -> None:
        self.play("boehm", "optthruput", "-Xtgc:largeAllocationVerbose")
        self.assertEqual(len({each.title for each in read_tables(self.errors) if each.rows}), 5)

    def test_estimate_is_printed_for_the_chosen_collections(self) -> None:
        for choice, cycles in ("local", {1, 2}), ("global", {3, 4}), ("off", set()):
            self.play("precise", "gencon", f"tgc=tgc.txt,fragmentation-estimate={choice}")
            self.assertEqual({cycle for cycle, _ in self.moments("Fragmentation estimate", "tenured")} - {0},
                             cycles)

    def test_scavenge_says_when_it_ran_out_of_room(self) -> None:
        self.play("precise", "gencon", "-Xtgc:largeAllocation,nursery=5m", "full_heap")
        cycles = [each for each in self.errors.split("===") if "ran out of room" in each]
        self.assertTrue(cycles)
        self.assertTrue(all(": scavenge" in each for each in cycles))
        self.play("precise", "gencon", "-Xtgc:largeAllocation")
        self.assertNotIn("ran out of room", self.errors)


class Jfr(ReportCase):
    def recorded_rows(self) -> Rows:
        text = subprocess.run(["jfr", "print", "--json", "--events",
                               "AllocationSize,FreeMemory,FragmentationEstimate", self.folder / "run.jfr"],
                              capture_output=True, text=True, check=True, timeout=60).stdout
        rows = defaultdict(list)
        for event in json.loads(text)["recording"]["events"]:
            values = event["values"]
            names = (["initialFree", "remainingFree", "allocatable"] if "allocatable" in values else
                     ["size", "count", "frequent", "bytes"] if values.get("frequent", -1) >= 0 else
                     ["size", "count", "bytes"])
            if values.get("when") != "Before compaction":
                key = (values["gcId"], values.get("area", "tenured"), event["type"].removeprefix("lucidgc."),
                       values.get("table", ""))
                rows[key].append([values[name] for name in names])
        return dict(rows)

    @staticmethod
    def expected_rows(reports: list[Figures]) -> Rows:
        rows: Rows = {}
        for figures in reports:
            if figures["kind"] == "profile":
                tables = {("AllocationSize", name): figures[name]
                          for name in ("sizes", "classes", "average sizes", "average classes", "buffers")}
            elif figures["kind"] == "free":
                tables = {("FreeMemory", "classes"): figures["rows"],
                          ("FreeMemory", "sizes"): figures["exact"]}
            else:
                totals = [figures["initial"], figures["bytes"], figures["allocatable"]]
                tables = {("FreeMemory", "remainder"): figures["rows"],
                          ("FragmentationEstimate", ""): [totals]}
            rows |= {(figures["cycle"], figures["area"], *key): table
                     for key, table in tables.items() if table}
        return rows

    def test_events_equal_the_apis_figures(self) -> None:
        for door, policy in ("precise", "gencon"), ("boehm", "optthruput"), ("boehm", "nogc"):
            with self.subTest(door=door, policy=policy):
                reports = self.play(door, policy, "jfr=run.jfr,allocation-statistics")
                self.assertEqual(self.recorded_rows(), self.expected_rows(reports))

    def test_jfr_alone_reports_at_global_collections_all_that_came_before(self) -> None:
        self.play("precise", "gencon", "jfr=run.jfr")
        rows = self.recorded_rows()
        self.assertEqual({key[0] for key in rows} - {0, 4}, {3})
        self.assertEqual(rows[3, "tenured-LOA", "AllocationSize", "sizes"], [[50000, 45, 45 * 50000]])


if __name__ == "__main__":
    if "Jfr" in sys.argv and not shutil.which("jfr"):
        print("Skipped: reading the events needs a JDK's jfr command.")
        sys.exit(SKIPPED)
    unittest.main()
