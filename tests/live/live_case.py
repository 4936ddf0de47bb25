"""What the tests of ps, stat, ctl and metrics share: programs to watch, and readers of the output."""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["BUILD_DIRECTORY"]).resolve()
PROGRAMS = Path(os.environ["PROGRAM_DIRECTORY"]).resolve()
COMMAND = BUILD / "bin/lucidgc"
DOORS = ("boehm", "precise")
MIB = 1024 * 1024
USAGE = 2
FAILED = 125
SKIPPED = 77
# No test measures time. This only ends one that has hung.
PATIENCE_SECONDS = 60
PATIENTLY = ("--wait", str(PATIENCE_SECONDS))

Word = str | int | Path
Result = subprocess.CompletedProcess[str]


def subject_command(door: str) -> list[Word]:
    program = PROGRAMS / f"live_{door}_subject"
    return [COMMAND, "run", "--", program] if door == "boehm" else [program]


def samples_of(text: str) -> dict[str, str]:
    """The values in a Prometheus text, by name and labels."""
    lines = [line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#")]
    samples = {series: value for series, value in lines}
    assert len(samples) == len(lines), text
    return samples


class Running:
    """A process with pipes for all three streams."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout and process.stderr
        self.process = process
        self.pid = process.pid
        self.input, self.output, self.errors = process.stdin, process.stdout, process.stderr

    def line(self) -> str:
        line = self.output.readline()
        assert line, f"{self.process.args!r} has ended: {self.errors.read()}"
        return line.rstrip("\n")

    def tell(self, *orders: str) -> str:
        """Give each order and wait for its answer. Returns the last answer."""
        for order in orders:
            print(order, file=self.input, flush=True)
            answer = self.line()
        return answer

    def figures(self) -> Any:
        """What the program's own calls of the API say."""
        return json.loads(self.tell("figures"))

    def cycles(self) -> int:
        return sum(collector["cycles"] for collector in self.figures()["collectors"])

    def finish(self) -> tuple[int, str, str]:
        """End the input. Returns the exit status and the rest of both outputs."""
        self.input.close()
        rest, errors = self.output.read(), self.errors.read()
        return self.process.wait(PATIENCE_SECONDS), rest, errors

    def discard(self) -> None:
        self.process.kill()
        self.process.__exit__(None, None, None)


class LiveCase(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def launch(self, *command: Word, **variables: str) -> Running:
        running = Running(subprocess.Popen(
            [str(word) for word in command], cwd=self.folder, env={"PATH": os.environ["PATH"], **variables},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"))
        self.addCleanup(running.discard)
        return running

    def started(self, *command: Word, **variables: str) -> Running:
        running = self.launch(*command, **variables)
        running.line()
        return running

    def subject(self, door: str = "boehm", options: str = "") -> Running:
        return self.started(*subject_command(door), LUCIDGC_OPTIONS=options)

    def subjects(self, options: str = "") -> Iterator[Running]:
        return (self.subject(door, options) for door in DOORS)

    def impostor(self, manner: str) -> Running:
        return self.started(PROGRAMS / "live_impostor", manner)

    def attempt(self, *command: Word, folder: Path | None = None) -> Result:
        return subprocess.run([str(word) for word in command], cwd=folder or self.folder,
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                              timeout=PATIENCE_SECONDS, check=False)

    def lucidgc(self, *arguments: Word) -> str:
        result = self.attempt(COMMAND, *arguments)
        self.assertEqual(result.returncode, 0, result)
        return result.stdout

    def assert_stops(self, status: int, message: str, *arguments: Word) -> None:
        result = self.attempt(COMMAND, *arguments)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result)
        self.assertIn(message, result.stderr)

    def stat(self, pid: int) -> Any:
        return json.loads(self.lucidgc("stat", pid, "--json"))

    def listed(self) -> dict[int, Any]:
        return {entry["pid"]: entry for entry in json.loads(self.lucidgc("ps", "--json"))}

    def serve(self, pid: int, address: str = "127.0.0.1:0") -> tuple[Running, str, int]:
        """Start a server, and return it with the host and the port that it reports."""
        server = self.launch(COMMAND, "metrics", pid, "--listen", address)
        line = server.line()
        found = re.search(r"http://\[?(.*?)\]?:(\d+)/metrics$", line)
        assert found, line
        return server, found[1], int(found[2])

    def eventually(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def await_state(self, pid: int, state: str) -> None:
        self.eventually(lambda: f"State:\t{state}" in Path(f"/proc/{pid}/status").read_text())

    def await_queueing(self, client: Running) -> None:
        """Wait until a ctl has put its command in the queue: it holds its slot, and the queue no longer."""
        def has_queued() -> bool:
            try:
                locks = "".join(path.read_text() for path in Path(f"/proc/{client.pid}/fdinfo").iterdir())
            except FileNotFoundError:
                return False
            return "OFDLCK" in locks and "FLOCK" not in locks
        self.eventually(has_queued)
