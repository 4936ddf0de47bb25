"""lucidgc's own recordings, through both doors."""

import re
import subprocess
import time
import unittest
from pathlib import Path

from command_case import BUILD, COMMAND
from jdk_case import ROUNDING_NS, JdkCase, duration_ns
from reading_case import nanoseconds

WHEN = ("before", "after")
SCHEME = BUILD / "examples/scheme"
GUILE = (COMMAND, "run", "--", "guile-3.0", "--no-auto-compile")


class Own(JdkCase):
    def program(self, call: str) -> Path:
        return self.script("program.scm", Path(__file__).with_name("churn.scm").read_text() + call)

    def record(self, runtime: tuple[str | Path, ...], call: str, options: str = "") -> Path:
        self.attempt(*runtime, self.program(call), LUCIDGC_OPTIONS=f"jfr=own.jfr,log=own.log,{options}")
        return self.folder / "own.jfr"

    def log(self) -> list[dict[str, str]]:
        lines = (self.folder / "own.log").read_text().splitlines()
        return [dict(re.findall(r"(\w+)=(\S+)", line)) for line in lines]

    def topics(self, path: Path) -> list[str]:
        return [advice["topic"] for advice in self.summary(path)["advice"]]

    def check(self, runtime: tuple[str | Path, ...], policy: str) -> None:
        path = self.record(runtime, "(churn 100 5000 0)", "max-heap=12m")
        events = self.printed(path, "lucidgc.Cycle")
        self.assert_agrees(path, events)
        lines = sorted(self.log(), key=lambda line: int(line["id"]))
        for row, line in zip(self.rows(path), lines, strict=True):
            used, heap = ("->".join(f"{int(row[f'{size}_{when}_bytes']) // 1024}K" for when in WHEN)
                          for size in ("used", "total"))
            self.assertEqual((row["gc_id"], row["collector"], row["cause"], used, heap),
                             tuple(line[key] for key in ("id", "type", "cause", "used", "heap")))
            self.assertEqual((row["start_s"][:-6] + "s", row["pause_ms"][:-3] + "ms"),
                             (line["start"], line["pause"]))
        summary = self.summary(path)
        self.assertEqual((summary["process"]["policy"], summary["heap"]["maximum_bytes"]),
                         (policy, 12 * 2**20))
        ended = {int(line["id"]) for line in lines}
        open_at_exit = [duration_ns(pause["duration"]) for pause in events["jdk.GCPhasePause"]
                        if pause["gcId"] not in ended]
        self.assertAlmostEqual(summary["pauses"]["total_ns"] - sum(open_at_exit),
                               sum(nanoseconds(row["pause_ms"]) for row in self.rows(path)),
                               delta=ROUNDING_NS * len(open_at_exit))
        self.assertEqual(summary["allocation"]["bytes"],
                         max(cycle["allocated"] for cycle in events["lucidgc.Cycle"]))
        self.assertAlmostEqual(summary["allocation"]["bytes"] / (207_000 * 830), 1, delta=0.2)
        phases = [span for span in self.trace(path) if span["cat"] == "phase" and span["dur"]]
        self.assertEqual({span["parent"]["cat"] for span in phases}, {"pause"})

    def test_guile_agrees_with_the_jdk_and_the_log(self) -> None:
        self.check(GUILE, "optthruput")

    def test_the_scheme_example_agrees_with_the_jdk_and_the_log(self) -> None:
        self.check((SCHEME,), "gencon")

    def test_a_leak_is_told_from_a_program_that_settles(self) -> None:
        self.assertIn("live-size-growing", self.topics(self.record(GUILE, "(churn 150 0 200)")))
        self.assertNotIn("live-size-growing", self.topics(self.record(GUILE, "(churn 150 10000 0)")))

    def test_a_heap_that_is_too_small_is_explained(self) -> None:
        topics = self.topics(self.record((SCHEME,), "(churn 1000 0 200)", "max-heap=8m"))
        self.assertEqual(topics[:2], ["out-of-memory", "heap-at-maximum"])

    def test_a_recording_that_has_lost_its_beginning_is_one_run(self) -> None:
        path = self.record((SCHEME,), "(churn 600 0 0)", "jfr-max-size=1m,nursery=256k")
        summary, ids = self.summary(path), [row["gc_id"] for row in self.rows(path)]
        self.assertNotEqual(ids[0], "1")
        # The log has a concurrent cycle after the scavenges that ran inside it.
        self.assertEqual(ids, sorted((line["id"] for line in self.log()[-len(ids):]), key=int))
        self.assertEqual((summary["runs"], summary["cycles"]), (1, len(ids)))
        self.assertLess(summary["allocation"]["bytes"], len(ids) * 256 * 1024)

    def test_a_recording_can_be_read_while_it_is_written_and_after_a_kill(self) -> None:
        path = self.folder / "own.jfr"
        with subprocess.Popen([SCHEME, self.program("(churn 100000000 0 0)")],
                              env={"LUCIDGC_OPTIONS": f"jfr={path},nursery=256k"}) as writer:
            try:
                deadline = time.monotonic() + 60
                while "scavenge" not in self.attempt(COMMAND, "summary", path).stdout:
                    self.assertLess(time.monotonic(), deadline)
                for _ in range(20):
                    self.assertNotRegex(self.output(COMMAND, "summary", path), "Runs|unknown")
            finally:
                writer.kill()
        ids = [int(row["gc_id"]) for row in self.rows(path)]
        self.assertEqual(ids, list(range(1, ids[-1] + 1)))


if __name__ == "__main__":
    unittest.main()
