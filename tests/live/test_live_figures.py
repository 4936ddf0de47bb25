"""ps, stat and metrics tell what the program's own API and its log tell."""

import os
import pwd
import re
import time
import unittest
from decimal import Decimal
from pathlib import Path
from typing import Any

from live_case import COMMAND, DOORS, MIB, PATIENTLY, LiveCase, samples_of, subject_command

SETUPS = (("boehm", "policy=optthruput"), ("boehm", "policy=nogc"), ("boehm", "large-object-area"),
          ("precise", "policy=gencon"), ("precise", "policy=optthruput"), ("precise", "policy=nogc"),
          ("precise", "single-pool"))
LOG_LINE = re.compile(r"id=(?P<id>\d+) type=(?P<type>\S+) cause=(?P<cause>\S+) .* pause=(?P<pause>[\d.]+)ms "
                      r".*used=(?P<before>\d+)K->(?P<after>\d+)K")


def ns_of(seconds: str) -> Decimal:
    return Decimal(seconds) * 10**9


class Agreement(LiveCase):
    def assert_stat_matches(self, shown: Any, own: Any) -> None:
        for key in ("policy", "softmx_bytes", "heap", "pools"):
            self.assertEqual(shown[key], own[key], key)
        for key in ("name", "cycles", "total_pause_ns"):
            self.assertEqual([collector[key] for collector in shown["collectors"]],
                             [collector[key] for collector in own["collectors"]], key)

    def assert_metrics_match(self, samples: dict[str, str], own: Any) -> None:
        for ours, theirs in (("used_bytes", "used_bytes"), ("total_bytes", "committed_bytes"),
                             ("max_bytes", "max_bytes")):
            self.assertEqual(int(samples[f"lucidgc_heap_{theirs}"]), own["heap"][ours])
            for pool in own["pools"]:
                name = pool["name"]
                self.assertEqual(int(samples[f'jvm_memory_pool_{theirs}{{pool="{name}"}}']), pool[ours])
                self.assertEqual(int(samples[f'jvm_memory_{theirs}{{area="heap",id="{name}"}}']), pool[ours])
                self.assertEqual(int(samples[f'jvm_memory_pool_collection_{theirs}{{pool="{name}"}}']),
                                 pool["after_collection"][ours])
        self.assertEqual(int(samples["lucidgc_softmx_bytes"]), own["softmx_bytes"])
        for collector in own["collectors"]:
            label = f'gc="{collector["name"]}"'
            action = f'action="{collector["action"]}"'
            pauses = 0 if collector["name"] == "epsilon" else collector["cycles"]
            for family, labels, count in (("collection", label, collector["cycles"]),
                                          ("pause", f"{action},{label}", pauses)):
                self.assertEqual(int(samples[f"jvm_gc_{family}_seconds_count{{{labels}}}"]), count)
                self.assertEqual(ns_of(samples[f"jvm_gc_{family}_seconds_sum{{{labels}}}"]),
                                 collector["total_pause_ns"])

    def assert_log_matches(self, log: Path, shown: Any, samples: dict[str, str]) -> None:
        """The log cuts pauses to microseconds, so one on a bucket's edge may lie on either side of it."""
        cycles = [found.groupdict() for found in LOG_LINE.finditer(log.read_text())]
        pauses_us = [Decimal(cycle["pause"]) * 1000 for cycle in cycles]
        last = shown["last_cycle"]
        self.assertEqual(shown["cycles"], len(cycles))
        self.assertEqual([cycles[-1][key] for key in ("id", "type", "cause", "before", "after")],
                         [str(value) for value in (last["id"], last["type"], last["cause"],
                                                   last["used_bytes_before"] // 1024,
                                                   last["used_bytes_after"] // 1024)])
        self.assertEqual(samples["lucidgc_last_cycle_id"], cycles[-1]["id"])
        self.assertEqual(last["total_pause_ns"] // 1000, pauses_us[-1])
        self.assertEqual(shown["longest_pause_ns"] // 1000, max(pauses_us))
        for end in set(re.findall(r'le="(.*?)"', " ".join(samples))):
            counted = sum(int(value) for series, value in samples.items() if f'le="{end}"' in series)
            end_us = Decimal(end) * 10**6
            self.assertGreaterEqual(counted, sum(pause_us < end_us for pause_us in pauses_us), end)
            self.assertLessEqual(counted, sum(pause_us <= end_us for pause_us in pauses_us), end)

    def test_every_policy_of_both_doors_agrees_with_its_api_and_its_log(self) -> None:
        for door, options in SETUPS:
            with self.subTest(door=door, options=options):
                log = self.folder / f"{door}-{options}.log"
                subject = self.subject(door, f"{options},softmx=200m,max-heap=300m,log={log}")
                subject.tell("allocate 20", "collect", "allocate 5")
                own = subject.figures()
                shown = self.stat(subject.pid)
                samples = samples_of(self.lucidgc("metrics", subject.pid))
                self.assertEqual((shown["pid"], shown["door"]), (subject.pid, door))
                self.assertIn(f'lucidgc_info{{version="{shown["version"]}",door="{door}",'
                              f'policy="{own["policy"]}"}}', samples)
                self.assert_stat_matches(shown, own)
                self.assert_stat_matches(self.listed()[subject.pid], own)
                self.assert_metrics_match(samples, own)
                if own["policy"] != "nogc":
                    self.assert_log_matches(log, shown, samples)
                self.assertAlmostEqual(int(samples["jvm_gc_memory_allocated_bytes_total"]), 25 * MIB,
                                       delta=MIB)

    def test_guile_agrees_with_its_statistics_and_its_log(self) -> None:
        log = self.folder / "guile.log"
        guile = self.started(COMMAND, "run", "--log", log, "--", "guile-3.0", "-c", """
            (define (say value) (display value) (newline) (force-output))
            (do ((round 0 (1+ round))) ((= round 100)) (iota 10000))
            (say (getpid))
            (while (not (char-ready?)) (iota 1000) (usleep 1000))
            (read-char)
            (gc)
            (gc-disable)
            (say (assq-ref (gc-stats) 'gc-times))
            (read-char)""")
        self.assertIn("policy=optthruput\n", self.lucidgc("ctl", guile.pid, "config", *PATIENTLY))
        own_cycles = int(guile.tell(""))
        shown = self.stat(guile.pid)
        self.assertEqual(shown["cycles"], own_cycles - 1, "Boehm's count begins at 1")
        self.assert_log_matches(log, shown, samples_of(self.lucidgc("metrics", guile.pid)))
        self.assertIn("guile-3.0 -c", self.listed()[guile.pid]["command"])

    def test_a_watcher_gets_figures_that_are_newer_than_its_question(self) -> None:
        for subject in self.subjects("control=thread"):
            def is_fresh() -> bool:
                asked_ns = time.time_ns()
                shown = self.stat(subject.pid)
                return bool(shown["start_unix_ns"] + shown["written_ns"] > asked_ns)
            self.eventually(is_fresh)


class Listing(LiveCase):
    def test_a_row_describes_its_process(self) -> None:
        subject = self.subject("precise", "policy=optthruput,initial-heap=8m")
        subject.tell("collect", "collect")
        header, *rows = (line.split() for line in self.lucidgc("ps").splitlines())
        row = next(dict(zip(header, row)) for row in rows if row[0] == str(subject.pid))
        self.assertRegex(" ".join(row.pop(key) for key in ("USED", "PAUSED", "UPTIME")),
                         r"^\d+K \d+\.\d{3}m?s \S+s$")
        self.assertEqual(row, {"PID": str(subject.pid), "USER": pwd.getpwuid(os.getuid()).pw_name,
                               "DOOR": "precise", "POLICY": "optthruput", "TOTAL": "8.0M", "CYCLES": "2",
                               "JFR": "off", "COMMAND": str(subject_command("precise")[0])})

    def test_other_processes_are_left_out(self) -> None:
        hidden = self.subject(options="control=off")
        self.assertFalse({hidden.pid, os.getpid()} & set(self.listed()))

    def test_listing_does_not_ring(self) -> None:
        impostor = self.impostor("plain")
        self.assertIn(impostor.pid, self.listed())
        self.assertIn("doorbell=0", impostor.tell(""))
        self.stat(impostor.pid)
        self.assertIn("doorbell=1", impostor.tell(""))

    def test_a_command_line_cannot_steer_the_terminal(self) -> None:
        subject = self.started(*subject_command("boehm"), "é\033[2J\u009b\nx", os.fsdecode(b"\xff"))
        self.assertIn("subject é?[2J?? x \ufffd\n", self.lucidgc("ps"))
        self.assertIn("subject é?[2J?? x \ufffd", self.listed()[subject.pid]["command"])


class Unwatched(LiveCase):
    def test_it_has_one_thread_no_socket_and_no_file(self) -> None:
        for door in DOORS:
            place = str(self.folder)
            subject = self.started(*subject_command(door), LUCIDGC_OPTIONS="gc-threads=1", TMPDIR=place,
                                   HOME=place, XDG_RUNTIME_DIR=place)
            subject.tell("allocate 10", "collect")
            self.assertEqual(os.listdir(f"/proc/{subject.pid}/task"), [str(subject.pid)])
            opened = [os.readlink(link) for link in Path(f"/proc/{subject.pid}/fd").iterdir()]
            self.assertEqual([name for name in opened if not name.startswith("pipe:")],
                             ["/memfd:lucidgc (deleted)"])
            self.assertEqual(subject.finish(), (0, "", ""))
            self.assertEqual(os.listdir(self.folder), [])


if __name__ == "__main__":
    unittest.main()
