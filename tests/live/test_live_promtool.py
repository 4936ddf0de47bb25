"""Prometheus's own checker finds nothing in the metrics."""

import os
import shutil
import subprocess
import sys
import unittest

from live_case import SKIPPED, LiveCase

PROMTOOL = os.environ.get("LUCIDGC_TEST_PROMTOOL") or shutil.which("promtool") or ""


class Promtool(LiveCase):
    def assert_clean(self, pid: int) -> None:
        result = subprocess.run([PROMTOOL, "check", "metrics"], input=self.lucidgc("metrics", pid),
                                capture_output=True, text=True, check=False)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_before_and_after_cycles_under_each_policy(self) -> None:
        for door, options in (("boehm", ""), ("boehm", "policy=nogc"), ("precise", "policy=gencon"),
                              ("precise", "policy=optthruput"), ("precise", "single-pool")):
            with self.subTest(door=door, options=options):
                subject = self.subject(door, options)
                self.assert_clean(subject.pid)
                subject.tell("allocate 10", "collect")
                self.assert_clean(subject.pid)

    def test_extreme_figures(self) -> None:
        self.assert_clean(self.impostor("extreme").pid)


if __name__ == "__main__":
    if not PROMTOOL:
        print("Skipped: promtool is not in PATH, and LUCIDGC_TEST_PROMTOOL does not name it.")
        sys.exit(SKIPPED)
    unittest.main()
