"""Runs the leaking programs with a profile."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["BUILD_DIRECTORY"])
LEAK = BUILD / "tests/pprof/pprof_leak"
INTERPRETER = BUILD / "tests/pprof/pprof_interpreter"
LEAKED_COUNT = 100000
LEAKED_BYTES = LEAKED_COUNT * 96
CXX_LEAKER = "shop::Ledger<shop::Order>::remember(shop::Order const&)"
# The leak gets 2,300 samples, so 15% is seven standard deviations.
INTERVAL_BYTES = 4096


def line_of_leak(source: str) -> int:
    lines = (HERE / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if "/* the leak */" in line)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True, text=True,
                          timeout=200).stdout


class ProfileCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "heap.pb"

    def record(self, *command: str | Path, options: tuple[str, ...] = (), status: int = 0) -> str:
        """Returns what was written to standard error."""
        result = subprocess.run([BUILD / "bin/lucidgc", "run", "--pprof", self.path, *options,
                                 "--sample-interval", str(INTERVAL_BYTES), "--", *command], cwd=self.folder,
                                stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, timeout=200)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr

    def build_cxx(self) -> Path:
        output_of("c++", "-g", "-O1", "-DGC_NEW_ABORTS_ON_OOM", HERE / "leak.cc", "-lgc", "-o",
                  self.folder / "shop")
        return self.folder / "shop"

    def assert_near(self, estimate: int, truth: int) -> None:
        self.assertAlmostEqual(estimate, truth, delta=0.15 * truth)
