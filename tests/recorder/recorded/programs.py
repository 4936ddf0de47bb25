"""Real programs, and what the JDK's tool must show of them. The log is the witness."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from .case import BALANCED, BUILD, METRONOME, MIB, SOURCE, Outcome, RecorderCase, Words, only, rising_from
from .cycles import Cycle, from_milliseconds, log_lines, logged_cycles
from .jdk import CONFIGURATION_EVENTS, Jdk
from .verbose import VerboseLog
from .views import Views, amount_of, shows

MAX_HEAP_BYTES = 1536 * MIB
OPTIONS = f"jfr=run.jfr,verbose-gc=run.xml,log=run.log,max-heap={MAX_HEAP_BYTES},initial-heap=2m"


class Program(NamedTuple):
    """One that counts for itself prints its cycles and its allocated bytes on its last line."""
    command: Words
    name: str
    allocator: str  # a pattern for the functions that call the collector
    counts_for_itself: bool = True


GUILE = Program(["guile", "--no-auto-compile", "-c", """
    (define kept (make-vector 20 #f))
    (do ((i 0 (+ i 1))) ((= i 150)) (vector-set! kept (modulo i 20) (make-list 10000 i)))
    (gc)
    (format #t "~a ~a~%" (assq-ref (gc-stats) 'gc-times) (assq-ref (gc-stats) 'heap-total-allocated))
    """], "guile", r"libguile")
SCHEME = Program([BUILD / "examples/scheme", SOURCE / "tests/scheme/large/symbols.scm"], "scheme",
                 r"scheme\.", False)


class ProgramCase(RecorderCase):
    program: Program
    outcome: Outcome
    cycles: list[Cycle]
    lines: list[dict[str, str]]

    def run_program(self, program: Program, **variables: str) -> None:
        self.program = program
        running = self.launch(OPTIONS, program.command, **variables)
        self.outcome = self.succeed(running)
        self.pid = running.process.pid
        self.cycles = sorted(logged_cycles(self.folder / "run.log"))
        self.lines = sorted(log_lines(self.folder / "run.log"), key=lambda line: int(line["id"]))
        self.assertEqual([cycle.id for cycle in self.cycles], rising_from(1, len(self.cycles)))
        if self.setup.policy != "nogc":
            self.assertGreater(len(self.cycles), 3)

    def check_xml(self) -> None:
        log = VerboseLog(self.folder / "run.xml")
        self.assertEqual(sorted(log.ids()), [cycle.id for cycle in self.cycles])
        if self.setup == METRONOME:
            return  # Its heartbeats sum up many pauses.
        for found, cycle, line in zip(sorted(log.cycles()), self.cycles, self.lines):
            # The XML cuts each pause to whole microseconds, and the log their sum.
            self.assertAlmostEqual(found.pause_ns, cycle.as_in_xml().pause_ns,
                                   delta=1000 * (int(line.get("pauses", 1)) - 1))
            sizes = slice(None, 3 if "abandoned" in line else None)
            # It has the cause with which a cycle began.
            if "halted" in line:
                found = found._replace(cause=cycle.cause)
            self.assertEqual(found.as_in_log()._replace(pause_ns=0)[sizes],
                             cycle.as_in_xml()._replace(pause_ns=0)[sizes])

    def check_print(self, jdk: Jdk) -> None:
        text = jdk.jfr("print", self.folder / "run.jfr")
        for name in CONFIGURATION_EVENTS:
            self.assertIn(f"{name} {{", text)
        self.assertIn("maxSize = 1.5 GB", text)
        self.assertIn(f'program = "{self.program.name}"', text)
        printed = re.findall(r'jdk.GarbageCollection {[^}]*gcId = (\d+)[^}]*cause = "(.*)"\s+'
                             r'sumOfPauses = (.*)', text)
        printed.sort(key=lambda row: int(row[0]))
        self.assertEqual([(int(row[0]), row[1]) for row in printed],
                         [(cycle.id, cycle.cause) for cycle in self.cycles])
        for row, cycle in zip(printed, self.cycles):
            self.assert_shows_time(row[2], [cycle.pause_ns])

    def check_json(self, jdk: Jdk) -> None:
        events = json.loads(jdk.jfr("print", "--json", self.folder / "run.jfr"))["recording"]["events"]
        used = {(event["values"]["gcId"], event["values"]["when"]): event["values"]["heapUsed"] // 1024 * 1024
                for event in events if event["type"] == "jdk.GCHeapSummary"}
        self.assertEqual(used, {**{(cycle.id, "Before GC"): cycle.used_before for cycle in self.cycles},
                                **{(cycle.id, "After GC"): cycle.used_after for cycle in self.cycles}})
        process = only(event["values"] for event in events if event["type"] == "lucidgc.Process")
        self.assertEqual((process["pid"], process["policy"]), (self.pid, self.setup.policy))

    def assert_shows(self, cell: str, low: float, high: float) -> None:
        self.assertTrue(shows(cell, low, high), f"{cell} is not from {low} to {high}")

    def assert_shows_time(self, cell: str, logged_ns: Iterable[int]) -> None:
        """Of their sum. The log cuts each to whole microseconds."""
        times = list(logged_ns)
        self.assert_shows(cell, sum(times), sum(times) + 1000 * len(times))

    def check_views(self, jdk: Jdk) -> None:
        views = Views(jdk, self.folder / "run.jfr")
        self.check_collections(views)
        self.check_configuration(views)
        self.check_threads(views)
        # These compare with stanzas that the XML of the other policies lacks.
        if self.setup not in (BALANCED, METRONOME):
            self.check_triggers(views)
        if self.setup != METRONOME:
            self.check_references(views)
        if self.setup.policy == "nogc":
            self.assertEqual(views.form("GC Pauses"), {})
            self.assertEqual(views.table("GC Pause Phases") + views.table("Concurrent GC Phases"), [])
            self.assertEqual(views.form("GC CPU Time").get("GC Count", "0"), str(len(self.cycles)))
            return
        self.check_pauses(views)
        self.check_phases(views)
        self.check_cpu_time(views)

    def longest_pauses(self) -> list[int]:
        return [from_milliseconds(line.get("longest", line["pause"])) for line in self.lines]

    def pause_count(self) -> int:
        return sum(int(line.get("pauses", 1)) for line in self.lines)

    def check_collections(self, views: Views) -> None:
        rows = sorted(views.table("Garbage Collections"), key=lambda row: int(row["GC ID"]))
        self.assertEqual([(int(row["GC ID"]), row["Type"].split()[0]) for row in rows],
                         [(cycle.id, "Young" if cycle.type in ("scavenge", "partial-gc") else "Old")
                          for cycle in self.cycles])
        for row, cycle, longest_ns in zip(rows, self.cycles, self.longest_pauses()):
            self.assert_shows(row["Heap Before GC"], cycle.used_before, cycle.used_before + 1023)
            self.assert_shows(row["Heap After GC"], cycle.used_after, cycle.used_after + 1023)
            self.assert_shows_time(row["Longest Pause"], [longest_ns])

    def check_configuration(self, views: Views) -> None:
        collectors = {"gencon": ("scavenge", "global"), "nogc": ("N/A", "epsilon"),
                      "balanced": ("partial gc", "global garbage collect")}
        form = views.form("GC Configuration")
        self.assertEqual((form["Young GC"], form["Old GC"]),
                         collectors.get(self.setup.policy, ("N/A", "global")))
        self.assertEqual(form["Disable Explicit GC"], "false")
        form = views.form("Heap Configuration")
        self.assertEqual((form["Initial Heap Size"], form["Maximum Heap Size"]), ("2.0 MB", "1.5 GB"))

    def check_threads(self, views: Views) -> None:
        busiest = views.table("Thread Allocation Statistics")[0]
        self.assertEqual(busiest["Thread"], self.program.name)
        if self.program.counts_for_itself:
            cycle_count, allocated_bytes = map(int, self.outcome.output.split()[-2:])
            # Boehm's count includes the empty cycle with which it starts.
            self.assertIn(cycle_count - len(self.cycles), (0, 1))
            self.assert_shows(busiest["Allocated"], allocated_bytes * 0.95, allocated_bytes * 1.05)
        else:
            # What a cycle frees includes the gaps that were too small for an object.
            freed_bytes = sum(cycle.used_before - cycle.used_after for cycle in self.cycles)
            self.assert_shows(busiest["Allocated"], freed_bytes / 3, MAX_HEAP_BYTES)

    def check_triggers(self, views: Views) -> None:
        rows = views.table("GC Allocation Trigger")
        failures = VerboseLog(self.folder / "run.xml").numbers("af-start", "totalBytesRequested")
        sizes = [size for size in failures if size]
        self.assertEqual(sum(int(row["Count"]) for row in rows), len(sizes))
        if self.setup.policy != "optavgpause":
            self.assertEqual(bool(rows), self.setup.policy != "nogc")
        self.assertAlmostEqual(sum(amount_of(row["Total Requested"]) for row in rows), sum(sizes),
                               delta=sum(sizes) * 0.06)
        for row in rows:
            self.assertRegex(row["Trigger Method (Non-JDK)"], f"^({self.program.allocator})")

    def check_references(self, views: Views) -> None:
        rows = views.table("GC References")
        self.assertEqual(sorted(int(row["GC ID"]) for row in rows), [cycle.id for cycle in self.cycles])
        log = VerboseLog(self.folder / "run.xml")
        finalized = sum(log.numbers("finalization", "enqueued"))
        self.assertEqual([sum(int(row[column].replace(",", "")) for row in rows)
                          for column in ("Final Ref.", "Total Count")],
                         [finalized, finalized + sum(log.numbers("references", "cleared"))])

    def check_pauses(self, views: Views) -> None:
        form = views.form("GC Pauses")
        pauses = [cycle.pause_ns for cycle in self.cycles]
        self.assertEqual(int(form["Number of Pauses"]), self.pause_count())
        self.assert_shows_time(form["Total Pause Time"], pauses)
        if self.pause_count() == len(pauses):
            self.assert_shows_time(form["Minimum Pause Time"], [min(pauses)])
        self.assert_shows_time(form["Maximum Pause Time"], [max(self.longest_pauses())])

    def check_phases(self, views: Views) -> None:
        rows = {row["Name"]: row for row in views.table("GC Pause Phases")}
        self.assertEqual(sum(int(row["Count"]) for name, row in rows.items()
                             if name.endswith(" Pause") or name == "Quantum"), self.pause_count())
        concurrent = {row["Name"]: row for row in views.table("Concurrent GC Phases")}
        self.assertLessEqual(set(concurrent), {"reclaim", "concurrent-mark", "concurrent-sweep"})
        for name in {name for line in self.lines for name, value in line.items()
                     if value.endswith("ms") and from_milliseconds(value)} - {"pause", "longest"}:
            self.assert_shows_time({**rows, **concurrent}[name]["Total"],
                                   [from_milliseconds(line.get(name, "0")) for line in self.lines])

    def check_cpu_time(self, views: Views) -> None:
        form = views.form("GC CPU Time")
        ends = VerboseLog(self.folder / "run.xml").all("gc-end")
        self.assertEqual(int(form["GC Count"]), len(self.cycles))
        for label, name in (("GC User Time", "usertimems"), ("GC System Time", "systemtimems")):
            # The XML has the times of pauses alone.
            if self.pause_count() == len(self.cycles) and self.setup != METRONOME:
                self.assert_shows_time(form[label], [from_milliseconds(end.attrib[name]) for end in ends])
        self.assert_shows(form["GC Wall Clock Time"], sum(cycle.pause_ns for cycle in self.cycles), 600e9)
