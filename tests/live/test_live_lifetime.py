"""Watching goes on through fork, exec, closed descriptors and the end of the main thread."""

import json
import time
import unittest
from typing import Any

from live_case import COMMAND, FAILED, MIB, PATIENTLY, LiveCase, Running


def close_descriptors(subject: Running) -> None:
    """The collector looks at its descriptor ten times a second at most. After this, a look is due."""
    subject.tell("close")
    time.sleep(0.11)


def next_row(watcher: Running) -> Any:
    return json.loads(watcher.line())


class Fork(LiveCase):
    def test_a_child_has_its_own_page(self) -> None:
        for subject in self.subjects():
            subject.tell("collect")
            before = self.stat(subject.pid)
            child = int(subject.tell("fork"))
            subject.tell("allocate 5", "collect", "collect")
            self.assertEqual(self.stat(child)["collectors"][-1]["cycles"],
                             subject.figures()["collectors"][-1]["cycles"])
            subject.tell("busy")
            self.lucidgc("ctl", child, "softmx", "300m", *PATIENTLY)
            self.assertEqual(self.listed()[child]["softmx_bytes"], 300 * MIB)
            subject.tell("exit")
            after = self.stat(subject.pid)
            for key in ("cycles", "total_pause_ns", "last_cycle", "softmx_bytes"):
                self.assertEqual(after[key], before[key], key)

    def test_a_child_leaves_its_parents_commands_alone(self) -> None:
        for subject in self.subjects():
            self.lucidgc("ctl", subject.pid, "softmx", "300m", "--wait=0")
            subject.tell("fork", "allocate 2")
            self.assertEqual(subject.figures()["softmx_bytes"], 0)
            subject.tell("exit", "allocate 2")
            self.assertEqual(subject.figures()["softmx_bytes"], 300 * MIB)

    def test_the_parents_thread_serves_on(self) -> None:
        for subject in self.subjects("control=thread"):
            child = int(subject.tell("fork"))
            subject.tell("allocate 2", "collect")
            for pid in (child, subject.pid):
                self.assertIn("policy=", self.lucidgc("ctl", pid, "config", *PATIENTLY))
            subject.tell("exit")


class ClosedDescriptors(LiveCase):
    def test_the_next_cycle_brings_the_page_back(self) -> None:
        for subject in self.subjects():
            close_descriptors(subject)
            self.assert_stops(FAILED, "closed the collector's descriptor", "stat", subject.pid)
            subject.tell("collect")
            self.assertEqual(self.stat(subject.pid)["cycles"], subject.cycles())

    def test_the_thread_moves_to_the_new_page(self) -> None:
        for subject in self.subjects("control=thread"):
            subject.tell("close")
            self.eventually(lambda: subject.tell("collect") and subject.pid in self.listed())
            self.assertIn("policy=", self.lucidgc("ctl", subject.pid, "config", *PATIENTLY))

    def test_stat_follows_without_a_gap(self) -> None:
        subject = self.subject()
        watcher = self.launch(COMMAND, "stat", subject.pid, "5ms", "--json")
        before = next_row(watcher)["cycles"]
        close_descriptors(subject)
        subject.tell("collect", "collect")
        self.eventually(lambda: next_row(watcher)["cycles"] == before + 2)
        subject.finish()
        self.assertEqual(watcher.finish()[::2], (0, ""))

    def test_a_waiting_command_runs_once(self) -> None:
        for subject in self.subjects(f"log={self.folder}/%p.log"):
            client = self.launch(COMMAND, "ctl", subject.pid, "gc", *PATIENTLY)
            self.await_queueing(client)
            close_descriptors(subject)
            subject.tell("collect", "busy")
            self.assertEqual(client.finish()[::2], (0, ""))
            self.assertEqual((self.folder / f"{subject.pid}.log").read_text().count("cause=explicit"), 2)

    def test_a_command_that_brings_the_page_back_gets_its_reply(self) -> None:
        for subject in self.subjects():
            client = self.launch(COMMAND, "ctl", subject.pid, "gc", *PATIENTLY)
            self.await_queueing(client)
            close_descriptors(subject)
            subject.tell("busy")
            self.assertEqual(client.finish()[::2], (0, ""))


class Exec(LiveCase):
    def test_stat_waits_for_the_next_collector(self) -> None:
        subject = self.subject()
        watcher = self.launch(COMMAND, "stat", subject.pid, "5ms", "--json")
        first_start_ns = next_row(watcher)["start_unix_ns"]
        subject.tell("exec shell")
        self.assertRegex(watcher.errors.readline(), "shows no lucidgc collector.*waiting")
        subject.tell("go on")
        self.eventually(lambda: next_row(watcher)["start_unix_ns"] != first_start_ns)

    def test_a_command_does_not_pass_to_the_next_program(self) -> None:
        subject = self.subject()
        client = self.launch(COMMAND, "ctl", subject.pid, "softmx", "300m", *PATIENTLY)
        self.await_queueing(client)
        subject.tell("exec", "busy")
        status, _, errors = client.finish()
        self.assertEqual((status, subject.figures()["softmx_bytes"]), (FAILED, 0))
        self.assertIn("before running the command", errors)


class Threads(LiveCase):
    def test_a_process_outlives_its_main_thread(self) -> None:
        subject = self.subject("precise")
        subject.tell("collect", "end main thread")
        self.await_state(subject.pid, "Z")
        self.assertEqual(len(self.lucidgc("stat", subject.pid, "5ms", 3, "--json").splitlines()), 3)
        self.assertIn("subject", self.listed()[subject.pid]["command"])


if __name__ == "__main__":
    unittest.main()
