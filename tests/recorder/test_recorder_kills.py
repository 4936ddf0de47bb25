"""The JFR file of a program that is killed at a random moment, which is mostly one of recording."""

import random
import signal
import sys
import time
import unittest

from recorded.case import DOORS, KIB, RecorderCase, rising_from
from recorded.jdk import EVERY_JDK, JDK

KILLS = 100
SEED = 4711
# At some ten thousand cycles a second, this is long enough for a limited file to be trimmed.
LONGEST_LIFE_S = 0.06


class Kills(RecorderCase):
    def kill_one(self, name: str, options: str, life_s: float) -> int:
        """Returns how many collections the program had seen end."""
        running = self.start(f"jfr={name},{options}", "collect-until-killed count")
        running.read_until("collecting")
        time.sleep(life_s)
        running.process.kill()
        outcome = running.finish()
        self.assertEqual((outcome.status, outcome.errors), (-signal.SIGKILL, ""))
        return int.from_bytes((self.folder / "count").read_bytes(), sys.byteorder)

    def test_every_file_opens_and_has_every_cycle_that_had_ended(self) -> None:
        dice = random.Random(SEED)
        cycle_count = trimmed_count = 0
        for kill in range(KILLS):
            self.setup, is_limited = dice.choice(DOORS), dice.random() < 0.6
            path = self.folder / f"{kill}.jfr"
            options = "jfr-max-size=256k" if is_limited else ""
            ended = self.kill_one(path.name, options, dice.uniform(0, LONGEST_LIFE_S))
            for jdk in EVERY_JDK:
                with self.subTest(kill=kill, jdk=jdk.version):
                    cycles, counts = jdk.outline(path)
                    first = cycles[0] if cycles and is_limited else 1
                    self.assertEqual(cycles, rising_from(first, len(cycles)))
                    self.assertIn(first + len(cycles) - 1, (ended, ended + 1))
                    self.assertEqual(counts.get("jdk.GCHeapSummary", 0), 2 * len(cycles))
                    self.assertGreaterEqual(len(cycles), min(ended, 60))
                    self.assertTrue(not is_limited or path.stat().st_size <= 256 * KIB)
                    trimmed_count += jdk is JDK and first > 1
            if kill % 25 == 0:
                printed = JDK.jfr("print", "--events", "jdk.GarbageCollection", path)
                self.assertEqual(printed.count("gcId"), len(JDK.outline(path).cycles))
            cycle_count += ended
            path.unlink()
        print(f"{KILLS} kills after {cycle_count} cycles in all; {trimmed_count} files had been trimmed")


if __name__ == "__main__":
    unittest.main()
