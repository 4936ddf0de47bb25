"""lucidgc stat: its table, its intervals and its end; and the mistakes that all four commands refuse."""

import json
import os
import signal
import unittest
from pathlib import Path

from live_case import COMMAND, FAILED, USAGE, LiveCase


class Table(LiveCase):
    def test_a_row_has_each_pool_and_each_collector(self) -> None:
        subject = self.subject("precise")
        subject.tell("allocate 10", "collect")
        scavenge, full = subject.figures()["collectors"]
        header, row = self.lucidgc("stat", subject.pid).splitlines()
        self.assertEqual(header.split(), ["uptime", "nursery-allocate", "nursery-survivor", "tenured-SOA",
                                          "tenured-LOA", "scavenge", "scavenge-time", "global", "global-time",
                                          "last-pause", "longest-pause"])
        cells = dict(zip(header.split(), row.split(), strict=True))
        self.assertEqual((cells["scavenge"], cells["global"]), (str(scavenge["cycles"]), "1"))
        self.assertEqual(cells["global-time"], f"{full['total_pause_ns'] // 1000 / 1000:.3f}ms")
        self.assertEqual(cells["last-pause"], cells["global-time"])
        self.assertEqual(len(header), len(row))

    def test_names_and_sizes_stay_single_short_words(self) -> None:
        header, row = self.lucidgc("stat", self.impostor("extreme").pid).splitlines()
        cells = dict(zip(header.split(), row.split(), strict=True))
        self.assertEqual((cells["a-pool"], cells["global-time"], cells["last-pause"]),
                         ("1023K/1.0M", "12345678901.234s", "-"))


class Intervals(LiveCase):
    def test_count_limits_the_rows_under_one_header(self) -> None:
        subject = self.subject()
        self.assertEqual(len(self.lucidgc("stat", subject.pid, "5ms", 3).splitlines()), 4)
        self.assertEqual(len(self.lucidgc("stat", "--json", subject.pid, "0.005", 3).splitlines()), 3)

    def test_intervals_are_read_as_people_type_them(self) -> None:
        subject = self.subject()
        for interval in ("1", "1s", "250ms", "0.5", ".5s", "2m", "1.5 hours", "10S", "9" * 30 + "d"):
            result = self.attempt(COMMAND, "stat", subject.pid, interval, 1)
            self.assertEqual((result.returncode, result.stderr), (0, ""), interval)

    def test_a_doubtful_number_is_explained(self) -> None:
        subject = self.subject()
        self.assertIn("taken as 60s", self.attempt(COMMAND, "stat", subject.pid, 60, 1).stderr)
        self.assertIn("taken as 100ms", self.attempt(COMMAND, "stat", subject.pid, 100, 2).stderr)

    def test_rows_reach_a_pipe_at_once_and_the_last_shows_the_end(self) -> None:
        for subject in self.subjects():
            watcher = self.launch(COMMAND, "stat", subject.pid, "1h", "--json")
            before = json.loads(watcher.line())["cycles"]
            subject.tell("collect", "collect")
            subject.input.close()
            status, rest, errors = watcher.finish()
            self.assertEqual((status, json.loads(rest)["cycles"], errors), (0, before + 2, ""))

    def test_it_ends_with_a_killed_process(self) -> None:
        subject = self.subject()
        watcher = self.launch(COMMAND, "stat", subject.pid, "10ms")
        watcher.line()
        subject.discard()
        self.assertEqual(watcher.finish()[0], 0)

    def test_it_ends_with_its_reader(self) -> None:
        watcher = self.launch(COMMAND, "stat", self.subject().pid, "5ms")
        watcher.line()
        watcher.output.close()
        self.assertEqual(watcher.process.wait(), -signal.SIGPIPE)


class Mistakes(LiveCase):
    def assert_all_stop(self, status: int, message: str, pid: int | str) -> None:
        self.assert_stops(status, message, "stat", pid)
        self.assert_stops(status, message, "stat", pid, "1s")
        self.assert_stops(status, message, "ctl", pid, "gc")
        self.assert_stops(status, message, "metrics", pid)
        self.assert_stops(status, message, "metrics", pid, "--listen", "127.0.0.1:0")

    def test_a_process_that_is_not_there(self) -> None:
        never = int(Path("/proc/sys/kernel/pid_max").read_text())
        self.assert_all_stop(FAILED, f"there is no process {never}", never)

    def test_a_process_that_has_ended_unnoticed(self) -> None:
        subject = self.subject()
        subject.input.close()
        self.await_state(subject.pid, "Z")
        self.assert_all_stop(FAILED, "has ended", subject.pid)

    def test_a_process_without_a_page(self) -> None:
        self.assert_all_stop(FAILED, "does not run on lucidgc", os.getpid())
        for subject in self.subjects("control=off"):
            self.assert_all_stop(FAILED, "control=off", subject.pid)

    def test_a_word_that_is_no_process_id(self) -> None:
        for word in ("guile", "0", "-1", "", "12x", "+5", str(2**32 + os.getpid())):
            self.assert_all_stop(USAGE, "is not a process ID", word)
        for command in ("stat", "ctl", "metrics"):
            self.assert_stops(USAGE, "no process ID given", command)

    def test_wrong_arguments(self) -> None:
        for arguments, message in (("stat PID soon", "is not a duration"), ("stat PID 0", "too short"),
                                   ("stat PID -1", "is not a duration"), ("stat PID 1s 0", "number of rows"),
                                   ("stat PID 250 ms", "as one word"), ("stat PID 1s 2 3", "too many"),
                                   ("stat PID --json=no", "takes no value"), ("ps -x", "is unknown"),
                                   ("ps PID", "too many"), ("metrics PID --listen", "needs a value"),
                                   ("metrics PID 9100", "too many")):
            self.assert_stops(USAGE, message, *arguments.replace("PID", str(os.getpid())).split())

    def test_help_may_come_anywhere(self) -> None:
        for command in ("ps", "stat", "ctl", "metrics"):
            self.assertIn(f"Usage: lucidgc {command} ", self.lucidgc(command, os.getpid(), "--help"))


if __name__ == "__main__":
    unittest.main()
