"""Pages that no collector would write neither crash the command, nor hang it, nor reach the terminal."""

import json
import re
import time
import unittest

from live_case import COMMAND, FAILED, MIB, PATIENTLY, LiveCase, samples_of


class Pages(LiveCase):
    def test_a_wrong_page_is_refused_and_not_listed(self) -> None:
        refused = set()
        for manner, message in (("unsealed", "damaged"), ("short", "damaged"), ("foreign", "damaged"),
                                ("newer", "newer lucidgc"), ("inherited", "no lucidgc collector"),
                                ("unready", "no lucidgc collector"), ("writing", "middle of writing")):
            pid = self.impostor(manner).pid
            self.assert_stops(FAILED, message, "stat", pid)
            refused.add(pid)
        plain = self.impostor("plain").pid
        self.assertEqual(set(self.listed()) & {plain, *refused}, {plain})

    def test_counts_and_names_are_bounded(self) -> None:
        pid = self.impostor("nonsense").pid
        row = re.search(rf"^ *{pid} .*", self.lucidgc("ps"), re.MULTILINE)
        assert row
        for text in (row[0], self.lucidgc("stat", pid), self.lucidgc("metrics", pid)):
            self.assertRegex(text, r"\A[ -~\n]+\Z")
        shown = json.loads(self.lucidgc("stat", pid, "--json"))
        self.assertEqual((len(shown["pools"]), len(shown["collectors"])), (6, 3))
        self.assertRegex(shown["policy"], r"\A[?\[2J]{31}\Z")

    def test_extreme_figures_stay_exact(self) -> None:
        pid = self.impostor("extreme").pid
        self.assertEqual(self.stat(pid)["allocated_bytes"], 2**64 - 1)
        samples = samples_of(self.lucidgc("metrics", pid))
        self.assertEqual(samples["jvm_gc_memory_allocated_bytes_total"], str(2**64 - 1))
        self.assertEqual(samples['jvm_gc_collection_seconds_sum{gc="global"}'], "12345678901.234567891")
        buckets = [(name.split('"')[-2], int(count)) for name, count in samples.items() if "le=" in name]
        self.assertEqual(buckets[:3] + buckets[-2:],
                         [("0.00001", 0), ("0.000025", 1), ("0.00005", 3), ("10.0", 171), ("+Inf", 190)])


class Commands(LiveCase):
    def test_a_lock_that_is_never_released(self) -> None:
        self.assert_stops(FAILED, "is locked", "ctl", self.impostor("locked").pid, "gc", "--wait=0")

    def test_a_running_command_outlasts_the_wait_and_its_reply_is_made_safe(self) -> None:
        impostor = self.impostor("slow")
        client = self.launch(COMMAND, "ctl", impostor.pid, "jfr", "start", "--max-size", "3m", "--", "-a.jfr")
        self.assertEqual(impostor.line(), f"4 {3 * MIB} {self.folder}/-a.jfr")
        time.sleep(2)
        impostor.tell("")
        status, reply, errors = client.finish()
        self.assertEqual((status, errors), (0, ""))
        self.assertRegex(reply, r"\Aé\?\[2J\?\?\ufffd\?\nx{4597}\n\Z")
        self.assertIn("state=0", impostor.tell(""))

    def test_a_process_that_dies_in_a_command(self) -> None:
        impostor = self.impostor("slow")
        client = self.launch(COMMAND, "ctl", impostor.pid, "gc", *PATIENTLY)
        impostor.line()
        impostor.discard()
        status, _, errors = client.finish()
        self.assertEqual(status, FAILED)
        self.assertIn("has ended while running the command", errors)


if __name__ == "__main__":
    unittest.main()
