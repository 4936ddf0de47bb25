"""lucidgc ctl: each command, and the queue in which they wait."""

import os
import signal
import unittest

from live_case import COMMAND, FAILED, MIB, PATIENTLY, USAGE, LiveCase, Running, Word

QUEUE_SLOTS = 8
# A heap in which no cycle starts of itself while a test runs.
ROOMY = "policy=optthruput,initial-heap=64m"


class ControlCase(LiveCase):
    def control(self, subject: Running, *arguments: Word) -> str:
        result = self.attempt(COMMAND, "ctl", subject.pid, *arguments, *PATIENTLY)
        self.assertEqual((result.returncode, result.stderr), (0, ""), result)
        return result.stdout

    def assert_refuses(self, subject: Running, message: str, *arguments: Word) -> None:
        self.assert_stops(FAILED, message, "ctl", subject.pid, *PATIENTLY, *arguments)

    def queue(self, subject: Running, *arguments: Word) -> str:
        result = self.attempt(COMMAND, "ctl", subject.pid, "--wait=0", *arguments)
        self.assertEqual((result.returncode, result.stdout), (0, ""), result)
        self.assertIn("is queued", result.stderr)
        return result.stderr


class Commands(ControlCase):
    def test_a_thread_collects_for_an_idle_process_even_without_explicit_gc(self) -> None:
        for subject in self.subjects("control=thread,explicit-gc=off"):
            before = subject.cycles()
            self.assertTrue(self.control(subject, "gc").strip())
            self.assertEqual(self.listed()[subject.pid]["cycles"], before + 1)
            self.assertEqual(subject.cycles(), before + 1)

    def test_a_process_that_allocates_needs_no_thread(self) -> None:
        for subject in self.subjects(f"gc-threads=1,log={self.folder}/%p.log"):
            subject.tell("busy")
            self.control(subject, "gc")
            self.assertEqual((self.folder / f"{subject.pid}.log").read_text().count("cause=explicit"), 1)
            self.assertEqual(len(os.listdir(f"/proc/{subject.pid}/task")), 1)

    def test_gc_is_refused_while_collection_is_disabled(self) -> None:
        subject = self.subject(options="control=thread")
        subject.tell("disable")
        self.assert_refuses(subject, "disabled", "gc")
        self.assert_refuses(self.subject(options="control=thread,policy=nogc"), "never collects", "gc")

    def test_softmx_takes_sizes_as_people_type_them(self) -> None:
        for subject in self.subjects("control=thread,max-heap=4g"):
            for words, mib in ((["512m"], 512), (["off"], 0), (["2GiB"], 2048), (["0"], 0),
                               (["1.5 GB"], 1536), (["0.5", "g"], 512)):
                self.control(subject, "softmx", *words)
                self.assertEqual(subject.figures()["softmx_bytes"], mib * MIB)
            self.assert_refuses(subject, "softmx", "softmx", "5g")
            self.assertEqual(self.stat(subject.pid)["softmx_bytes"], 512 * MIB)

    def test_config_lists_the_settings(self) -> None:
        for subject in self.subjects("control=thread,policy=nogc,gc-threads=3"):
            settings = dict(line.split("=", 1) for line in self.control(subject, "config").splitlines())
            self.assertEqual((settings["policy"], settings["old-collector"]), ("nogc", "epsilon"))

    def test_a_recording_goes_to_the_callers_folder(self) -> None:
        elsewhere = self.folder / "100%p sure"
        elsewhere.mkdir()
        for subject in self.subjects("control=thread"):
            result = self.attempt(COMMAND, "ctl", subject.pid, "jfr", "start", "%p.jfr", *PATIENTLY,
                                  folder=elsewhere)
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            self.assertTrue(self.listed()[subject.pid]["is_recording"])
            subject.tell("collect")
            self.control(subject, "jfr", "stop")
            self.assertFalse(self.listed()[subject.pid]["is_recording"])
            self.assertEqual((elsewhere / f"{subject.pid}.jfr").read_bytes()[:4], b"FLR\0")

    def test_a_recording_that_cannot_start_or_stop_is_refused(self) -> None:
        subject = self.subject(options="control=thread")
        self.assert_refuses(subject, "No such file or directory", "jfr", "start", "missing/app.jfr")
        self.assert_refuses(subject, "record", "jfr", "stop")

    def test_wrong_arguments(self) -> None:
        for arguments, message in (("", "nothing to tell"), ("collect", "try gc, softmx"),
                                   ("gc now", "too many"), ("softmx", "needs a size"),
                                   ("softmx 2x", "is not a size"), ("softmx -1", "is not a size"),
                                   ("softmx 99999999t", "too large"), ("softmx 1 g b", "too many"),
                                   ("jfr", "jfr takes"), ("jfr start", "needs the name"),
                                   ("jfr start " + "x" * 5000, "too long"),
                                   ("jfr start a --max-size big", "is not a size"),
                                   ("gc --max-size 1m", "goes only with"), ("gc --wait long", "duration")):
            self.assert_stops(USAGE, message, "ctl", os.getpid(), *arguments.split())


class Queue(ControlCase):
    def test_commands_wait_for_an_allocation_and_run_in_order(self) -> None:
        for subject in self.subjects(ROOMY):
            before = subject.cycles()
            self.assertIn("control=thread", self.queue(subject, "gc"))
            self.queue(subject, "softmx", "100m")
            self.queue(subject, "softmx", "200m")
            self.assertEqual(self.stat(subject.pid)["cycles"], before)
            subject.tell("allocate 2")
            self.assertEqual((subject.cycles(), subject.figures()["softmx_bytes"]), (before + 1, 200 * MIB))

    def test_it_gives_up_waiting_of_itself(self) -> None:
        result = self.attempt(COMMAND, "ctl", self.subject().pid, "gc")
        self.assertEqual(result.returncode, 0)
        self.assertIn("is queued", result.stderr)

    def test_a_stopped_process_is_called_that(self) -> None:
        subject = self.subject()
        subject.process.send_signal(signal.SIGSTOP)
        self.await_state(subject.pid, "T")
        self.assertIn("is stopped", self.queue(subject, "gc"))

    def test_a_full_queue_is_refused_until_it_has_run(self) -> None:
        subject = self.subject(options=ROOMY)
        before = subject.cycles()
        for _ in range(QUEUE_SLOTS):
            self.queue(subject, "gc")
        self.assert_stops(FAILED, "is full", "ctl", subject.pid, "gc", "--wait=0")
        subject.tell("allocate 2")
        self.assertEqual(subject.cycles(), before + QUEUE_SLOTS)
        self.queue(subject, "gc")

    def test_abandoned_questions_do_not_fill_the_queue(self) -> None:
        subject = self.subject()
        for _ in range(QUEUE_SLOTS):
            self.queue(subject, "config")
        self.queue(subject, "gc")

    def test_more_clients_than_slots_each_get_their_own_reply(self) -> None:
        subject = self.subject(options="control=thread")
        before = subject.cycles()
        actions = ["gc", "config"] * 2 * QUEUE_SLOTS
        clients = [self.launch(COMMAND, "ctl", subject.pid, action, *PATIENTLY) for action in actions]
        for action, client in zip(actions, clients):
            status, reply, errors = client.finish()
            self.assertEqual((status, "policy=" in reply, errors), (0, action == "config", ""))
        self.assertEqual(subject.cycles(), before + actions.count("gc"))

    def test_a_slow_client_keeps_its_reply(self) -> None:
        subject = self.subject(options=ROOMY)
        client = self.launch(COMMAND, "ctl", subject.pid, "config", *PATIENTLY)
        self.await_queueing(client)
        client.process.send_signal(signal.SIGSTOP)
        self.await_state(client.pid, "T")
        for _ in range(QUEUE_SLOTS):
            subject.tell("allocate 2")
            self.queue(subject, "gc")
        client.process.send_signal(signal.SIGCONT)
        self.assertIn("policy=optthruput", client.finish()[1])

    def test_an_interrupt_withdraws_the_command(self) -> None:
        subject = self.subject(options=ROOMY)
        before = subject.cycles()
        client = self.launch(COMMAND, "ctl", subject.pid, "gc", *PATIENTLY)
        self.await_queueing(client)
        client.process.terminate()
        self.assertEqual(client.finish(), (-signal.SIGTERM, "", "lucidgc: the command is withdrawn\n"))
        subject.tell("allocate 2")
        self.assertEqual(subject.cycles(), before)

    def test_a_process_that_ends_first_is_a_failure(self) -> None:
        subject = self.subject()
        client = self.launch(COMMAND, "ctl", subject.pid, "gc", *PATIENTLY)
        self.await_queueing(client)
        subject.finish()
        status, _, errors = client.finish()
        self.assertEqual(status, FAILED)
        self.assertIn("has ended before running the command", errors)


if __name__ == "__main__":
    unittest.main()
