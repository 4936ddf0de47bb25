"""lucidgc convert: its two formats, its arguments, and its care for the output file."""

import os
import random
import subprocess
import time
import unittest
from decimal import Decimal

from command_case import COMMAND, SOURCE
from jfr_builder import MB, MS, SECOND, Builder, string
from reading_case import ReadingCase


class ConvertCase(ReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.builder = Builder()
        self.good = self.builder.chunk(self.builder.cycles([1, 2]))


class Csv(ConvertCase):
    def test_a_row_holds_its_cycle(self) -> None:
        events = self.builder.cycle(4, 1_500_000_000, 1_250_001, maximum=64 * MB, allocated=2**60 + 1)
        (row,) = self.rows(self.builder.chunk(events))
        self.assertEqual({title: cell for title, cell in row.items() if cell}, {
            "run": "1", "gc_id": "4", "start_time": "2023-11-14T22:13:21.500000Z", "start_s": "1.500000000",
            "collector": "global", "scope": "whole", "cause": "allocation", "duration_ms": "1.250001",
            "pause_ms": "1.250001", "longest_pause_ms": "1.250001", "pauses": "1",
            "used_before_bytes": str(8 * MB), "used_after_bytes": str(2 * MB),
            "total_before_bytes": str(10 * MB), "total_after_bytes": str(10 * MB),
            "maximum_bytes": str(64 * MB), "allocated_bytes": str(2**60 + 1),
            "abandoned": "0", "out_of_room": "0"})

    def test_without_cycles_there_is_a_header_that_the_manual_explains(self) -> None:
        text = self.read(self.builder.chunk([]), "convert", "--to=csv")
        self.assertRegex(text, "^[a-z_,]+\r\n$")
        manual = (SOURCE / "docs/reading.md").read_text()
        self.assertEqual([title for title in text.strip().split(",") if f"`{title}`" not in manual], [])

    def test_events_are_joined_in_any_order_and_across_chunks(self) -> None:
        events = [event for index in range(200) for event in self.builder.cycles([index], after=index)]
        expected = self.rows(self.builder.chunk(events))
        self.assertEqual([row["used_after_bytes"] for row in expected], [str(index) for index in range(200)])
        random.Random(1).shuffle(events)
        data = self.builder.chunk(events[:400]) + self.builder.chunk(events[400:], SECOND)
        self.assertEqual(self.rows(data), expected)

    def test_repeated_ids_stay_apart(self) -> None:
        again = self.builder.cycles([1], after=5)
        for data, run in ((self.good + self.builder.chunk(again), "2"),
                          (self.builder.chunk(self.builder.cycles([1, 2]) + again), "1")):
            self.assertEqual([(row["run"], row["gc_id"], row["used_after_bytes"]) for row in self.rows(data)],
                             [("1", "1", str(2 * MB)), ("1", "2", str(2 * MB)), (run, "1", "5")])

    def test_text_stays_text(self) -> None:
        plain, formulas = ['a,"b"\r\nc', "é=1"], ["=1+1", "+1", "-1", "@x", "\tx", "\rx", " =1"]
        events = [event for index, cause in enumerate(plain + formulas)
                  for event in self.builder.cycles([index], cause=cause)]
        self.assertEqual([row["cause"] for row in self.rows(self.builder.chunk(events))],
                         plain + ["'" + formula for formula in formulas])


class Trace(ConvertCase):
    def mark(self, start: int, duration: int, name: str | bytes, thread: int = 1) -> bytes:
        return self.builder.event("lucidgc.Mark", start, duration, ("main", thread), string(name), "text")

    def test_a_phase_lies_in_its_pause_and_that_in_its_cycle(self) -> None:
        events = self.trace(self.builder.chunk([
            self.builder.event("jdk.GCPhasePauseLevel1", 1500, MS, 1, "mark"),
            self.builder.event("jdk.GCPhaseConcurrent", MS, MS, 1, "reclaim"), *self.builder.cycle(1, 1500)]))
        spans = {event["name"]: event for event in events if event["ph"] == "X"}
        self.assertEqual((spans["mark"]["ts"], spans["mark"]["dur"]), (Decimal("1.5"), 1000))
        self.assertIs(spans["mark"]["parent"], spans["pause"])
        self.assertIs(spans["pause"]["parent"], spans["global"])
        self.assertEqual((spans["global"]["args"]["cause"], spans["reclaim"]["track"]),
                         ("allocation", "GC concurrent"))
        self.assertEqual([event["args"]["bytes"] for event in events if event["name"] == "heap used"],
                         [8 * MB, 2 * MB])

    def test_overlapping_cycles_keep_their_own_pauses(self) -> None:
        events = [self.builder.event("jdk.GarbageCollection", 0, 25 * MS, 1, "old", "allocation", MS, MS),
                  self.builder.event("jdk.GCPhasePause", 15 * MS, MS, 1, "remark"),
                  *self.builder.cycle(2, 5 * MS), *self.builder.cycle(3, 20 * MS, 10 * MS)]
        pauses = [event for event in self.trace(self.builder.chunk(events)) if event["cat"] == "pause"]
        self.assertEqual([(pause["args"]["gc_id"], pause["parent"]["args"]["gc_id"], pause["track"])
                          for pause in pauses], [(2, 2, "GC (2)"), (1, 1, "GC"), (3, 3, "GC (2)")])

    def test_marks_appear_on_their_threads(self) -> None:
        events = self.trace(self.builder.chunk([self.mark(2, 3, "inner"), self.mark(1, 9, b'"\\\n\xff'),
                                                self.mark(4, 0, "now", thread=2)]))
        self.assertEqual([(event["name"], event["ph"], event["track"], event["args"]) for event in events],
                         [('"\\\n\ufffd', "X", "main 1", {"text": "text"}),
                          ("inner", "X", "main 1", {"text": "text"}),
                          ("now", "i", "main 2", {"text": "text"})])

    def test_no_mark_is_lost_however_many_cross(self) -> None:
        events = self.trace(self.builder.chunk([self.mark(index, 100, str(index)) for index in range(40)]))
        self.assertEqual([event["name"] for event in events if event["ph"] in "Xb"], [*map(str, range(40))])
        self.assertEqual([event["id"] for event in events if event["ph"] == "b"],
                         [event["id"] for event in events if event["ph"] == "e"])

    def test_no_mark_is_lost_however_many_threads_there_are(self) -> None:
        events = self.trace(self.builder.chunk([self.mark(index, 1, "m", index) for index in range(1100)]))
        self.assertEqual((len(events), events[-1]["track"]), (1100, "Other threads"))

    def test_each_run_is_a_process(self) -> None:
        self.assertEqual([event["pid"] for event in self.trace(self.good * 2) if event["cat"] == "cycle"],
                         [1, 1, 2, 2])


class Arguments(ConvertCase):
    def test_flags_go_anywhere_in_any_case(self) -> None:
        self.file(self.good)
        for line in ("in.jfr --to csv", "--to=CSV -o - in.jfr", "-o /dev/stdout --TO Csv -- in.jfr"):
            self.assertRegex(self.output(COMMAND, "convert", *line.split()), "^run,gc_id.*\n1,1,.*\n1,2,")

    def test_the_output_name_can_give_the_format(self) -> None:
        for name, start in (("a.CSV", "run,"), ("a.json", "{")):
            self.output(COMMAND, "convert", self.file(self.good), f"--output={name}")
            self.assertTrue((self.folder / name).read_text().startswith(start))

    def test_a_recording_can_come_through_a_pipe(self) -> None:
        result = subprocess.run([COMMAND, "convert", "-", "--to=csv"], input=self.good * 100,
                                capture_output=True, env={"TMPDIR": str(self.folder)}, check=True)
        self.assertEqual((result.stdout.count(b"\n"), os.listdir(self.folder)), (201, []))

    def test_mistakes_show_the_way(self) -> None:
        for line, message in (("summary", "no recording"), ("summary a b", "cat A B"),
                              ("summary a --jsn", "--json"), ("summary a --json=1", "no value"),
                              ("convert a", "--to trace"), ("convert a --to pdf", '"pdf" is not a format'),
                              ("convert a --to", "needs a value"),
                              ("convert a -o --to csv", "needs a value")):
            self.assert_stops(self.attempt(COMMAND, *line.split()), 2, message)

    def test_help_is_there_however_it_is_asked_for(self) -> None:
        self.assertRegex(self.output(COMMAND, "--help"), "(?s)\n  summary +Show.*\n  convert +Turn")
        for line in ("help convert", "convert --help", "convert in.jfr -h"):
            self.assertIn("--to csv", self.output(COMMAND, *line.split()))


class Output(ConvertCase):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out.csv"
        self.out.write_text("old")

    def assert_untouched(self) -> None:
        self.assertEqual((self.out.read_text(), sorted(os.listdir(self.folder))),
                         ("old", ["in.jfr", "out.csv"]))

    def test_damage_late_in_the_file_leaves_the_old_output(self) -> None:
        path = self.file(self.good * 200 + b"rubbish")
        self.assert_stops(self.attempt(COMMAND, "convert", path, "-o", self.out), 125, "damaged")
        self.assert_untouched()

    def test_a_failed_write_leaves_the_old_output(self) -> None:
        self.file(self.good * 200)
        self.assert_stops(self.attempt("sh", "-c",
                                       f"ulimit -f 1; exec '{COMMAND}' convert in.jfr -o out.csv"),
                          125, "cannot write out.csv: File too large")
        self.assert_untouched()

    def test_an_interruption_leaves_the_old_output(self) -> None:
        path = self.file(self.builder.chunk(self.builder.cycles(range(1000))) * 500)
        with subprocess.Popen([COMMAND, "convert", path, "--to=trace", "-o", self.out]) as process:
            while process.poll() is None and not any(file.stat().st_size for file in self.folder.glob(".l*")):
                time.sleep(0.001)
            process.terminate()
        self.assertEqual(process.returncode, -15)
        self.assert_untouched()

    def test_an_output_that_cannot_be_written_is_an_error(self) -> None:
        for name, cause in (("/dev/full", "No space"), ("no/such.csv", "No such"), (".", "directory")):
            self.assert_stops(self.attempt(COMMAND, "convert", self.file(self.good), "--to=csv", "-o", name),
                              125, cause)

    def test_the_recording_is_never_the_output(self) -> None:
        path = self.file(self.good)
        (self.folder / "soft").symlink_to(path)
        (self.folder / "hard").hardlink_to(path)
        for ending in ("-o ./in.jfr", "-o soft", "-o hard", ">> in.jfr"):
            self.assert_stops(self.attempt("sh", "-c", f"'{COMMAND}' convert in.jfr --to csv {ending}"), 2,
                              "itself")
        self.assertEqual(path.read_bytes(), self.good)

    def test_links_and_permissions_are_kept(self) -> None:
        self.out.chmod(0o640)
        (self.folder / "below").mkdir()
        for name in ("out.csv", "new.csv"):
            (self.folder / "below" / name).symlink_to(f"../{name}")
            self.output(COMMAND, "convert", self.file(self.good), "-o", f"below/{name}")
            self.assertTrue((self.folder / name).read_text().startswith("run,"))
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o640)


if __name__ == "__main__":
    unittest.main()
