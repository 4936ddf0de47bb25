"""top on a process, and the words census and dump of ctl."""

import json
import signal
import unittest
from typing import Any

from live_case import COMMAND, FAILED, PATIENTLY, USAGE, LiveCase, Running


class Census(LiveCase):
    def top(self, subject: Running, *flags: str) -> Any:
        return json.loads(self.lucidgc("top", subject.pid, "--json", *PATIENTLY, *flags))

    def test_top_collects_and_shows_what_is_alive(self) -> None:
        for subject in self.subjects("control=thread"):
            subject.tell("allocate 1")
            before = subject.cycles()
            top = self.top(subject)
            self.assertEqual((subject.cycles(), top["censuses"], top["process"]["pid"]),
                             (before + 1, 1, subject.pid))
            self.assertEqual(top["census"]["gc_id"], self.stat(subject.pid)["last_cycle"]["id"])
            self.assertGreater(top["types"][0]["objects"], 0)
            self.assertIn(top["types"][0]["name"], self.lucidgc("ctl", subject.pid, "census", *PATIENTLY))

    def test_growth_takes_a_second_census_only_if_there_is_no_earlier_one(self) -> None:
        subject = self.subject(options="control=thread")
        before = subject.cycles()
        self.assertEqual(self.top(subject, "--by=growth", "--interval=1ms")["censuses"], 2)
        self.assertEqual(subject.cycles(), before + 2)
        subject.tell("allocate 1")
        before = subject.cycles()
        (row,) = self.top(subject, "--by=growth")["types"]
        self.assertEqual((row["growth_bytes"], subject.cycles()), (row["bytes"], before + 1))

    def test_an_interval_passes_over_the_censuses_within_it(self) -> None:
        subject = self.subject(options="control=thread,census=on")
        client = self.launch(COMMAND, "top", subject.pid, *PATIENTLY, "--interval=300ms")
        self.assertIn("second census", client.errors.readline())
        subject.tell("allocate 1", "collect")
        self.assertIn("since cycle 1,", client.finish()[1])

    def test_an_interrupt_ends_the_wait_for_the_second_census(self) -> None:
        subject = self.subject(options="control=thread")
        client = self.launch(COMMAND, "top", subject.pid, "--by=growth", *PATIENTLY, "--interval=1h")
        self.assertIn("second census", client.errors.readline())
        client.process.send_signal(signal.SIGTERM)
        self.assertEqual(client.finish(), (-signal.SIGTERM, "", ""))

    def test_counts_references_on_request(self) -> None:
        subject = self.subject(options="control=thread")
        subject.tell("allocate 1")
        self.assertEqual(self.top(subject)["references"], [])
        self.assertRegex(self.lucidgc("ctl", subject.pid, "census", "--references", *PATIENTLY),
                         r"\n +1,\d{3}  normal 64 B -> normal 64 B\n")

    def test_shows_sites_if_the_process_samples(self) -> None:
        subject = self.subject(options="control=thread,sites=on,sample-interval=1k")
        subject.tell("allocate 1")
        self.assertEqual(self.top(subject, "--sites")["sites"][0]["function"], "door_allocate")
        subject = self.subject(options="control=thread")
        self.assert_stops(FAILED, "--census or --sites", "top", subject.pid, "--sites", *PATIENTLY)

    def test_an_idle_process_is_left_alone(self) -> None:
        subject = self.subject()
        for words in (f"top {subject.pid}", f"ctl {subject.pid} census"):
            self.assert_stops(FAILED, "control=thread", *words.split(), "--wait=0")
        impostor = self.impostor("idle")
        self.assert_stops(FAILED, "no census was taken", "top", impostor.pid, "--wait=0")
        self.assertRegex(impostor.tell(""), "state=0$")

    def test_a_busy_process_needs_no_thread(self) -> None:
        for subject in self.subjects():
            subject.tell("busy")
            self.assertEqual(self.top(subject)["censuses"], 1)

    def test_passes_on_a_refusal(self) -> None:
        subject = self.subject(options="control=thread")
        subject.tell("disable")
        self.assert_stops(FAILED, f"process {subject.pid} refuses: ", "top", subject.pid, *PATIENTLY)

    def test_switches_the_census_on_and_off(self) -> None:
        subject = self.subject(options="control=thread,jfr=a.jfr")
        for word in ("on", "off"):
            self.lucidgc("ctl", subject.pid, "census", word, *PATIENTLY)
            subject.tell("collect", "collect")
        subject.finish()
        self.assertEqual(json.loads(self.lucidgc("top", "a.jfr", "--json"))["censuses"], 2)

    def test_dumps_relative_to_the_callers_folder(self) -> None:
        (self.folder / "here").mkdir()
        for subject in self.subjects("control=thread"):
            subject.tell("allocate 1")
            path = self.folder / f"here/{subject.pid}.heapsnapshot"
            result = self.attempt(COMMAND, "ctl", subject.pid, "dump", path.name, *PATIENTLY,
                                  folder=path.parent)
            self.assertIn(str(path), result.stdout, result)
            self.assertGreater(json.loads(path.read_text())["snapshot"]["node_count"], 1)

    def test_reads_only_a_small_file_in_memory(self) -> None:
        for offer, message in (("a pipe", "did not hand over"), ("holes", "did not hand over"),
                               ("a path", "did not hand over"), ("nothing", "did not hand over"),
                               ("no recording", "not a JFR recording")):
            self.assert_stops(FAILED, message, "top", self.impostor(f"offers {offer}").pid, *PATIENTLY)

    def test_refuses_wrong_words(self) -> None:
        for line, message in (("census maybe", '"on", "off" or nothing'), ("census on now", "too many"),
                              ("dump", "needs the name of a file"), ("dump a b", "too many"),
                              ("gc --references", 'only with "census"')):
            self.assert_stops(USAGE, message, "ctl", self.impostor("idle").pid, *line.split())


if __name__ == "__main__":
    unittest.main()
