"""What the tests of the command share: the build's paths, a scratch folder and a probe program."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD_DIRECTORY"]).resolve()
COMPILER = os.environ.get("CC", "cc")
INHERITED = {name: os.environ[name] for name in os.environ.keys() & {"PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS"}}
COMMAND = BUILD / "bin/lucidgc"
LIBRARY = BUILD / "lib/lucidgc/libgc.so.1"

Result = subprocess.CompletedProcess[str]


class CommandCase(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def attempt(self, *command: str | Path, **variables: str) -> Result:
        """Run a command in the scratch folder, with none of the caller's settings but PATH."""
        return subprocess.run(command, cwd=self.folder, env={**INHERITED, **variables},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)

    def output(self, *command: str | Path, **variables: str) -> str:
        result = self.attempt(*command, **variables)
        self.assertEqual(result.returncode, 0, result)
        return result.stdout.rstrip("\n")

    def assert_stops(self, result: Result, status: int, message: str) -> None:
        self.assertEqual((result.returncode, result.stdout), (status, ""), result)
        self.assertIn(message, result.stderr)

    def script(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path

    def probe(self, *link_flags: str | Path) -> Path:
        """Build a program that collects once and prints the path of the libgc that it has loaded."""
        path = self.folder / "probe"
        self.output(COMPILER, SOURCE / "tests/cli/probe.c", "-o", path, *link_flags)
        return path

    def system_library(self, name: str = "libgc.so.1") -> Path:
        return Path(self.output(COMPILER, f"-print-file-name={name}")).resolve()
