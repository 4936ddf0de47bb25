"""What the tests share: a scratch folder, and the client through either door under any policy."""

import functools
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn, TypeVar

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["BUILD_DIRECTORY"]).resolve()
INHERITED = {name: os.environ[name] for name in os.environ.keys() & {"PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS"}}
CLIENTS = BUILD / "tests/recorder"
COMMAND = BUILD / "bin/lucidgc"
LIBRARIES = BUILD / "lib/lucidgc"

KIB = 1024
MIB = 1024 * KIB
# For a program that should take a moment, on a machine that is very busy.
PATIENCE_S = 200

Words = Sequence[str | Path]
Item = TypeVar("Item")


class Setup(NamedTuple):
    door: str
    policy: str

    @property
    def client(self) -> Path:
        return CLIENTS / f"recorder_{self.door}"


GENCON = Setup("precise", "gencon")
BOEHM = Setup("boehm", "optthruput")
DOORS = (GENCON, BOEHM)
COLLECTING = (*DOORS, Setup("precise", "optthruput"))
NOGC = (Setup("precise", "nogc"), Setup("boehm", "nogc"))
EVERY_SETUP = (*COLLECTING, *NOGC)
BALANCED = Setup("precise", "balanced")
METRONOME = Setup("precise", "metronome")
OPTAVGPAUSE = Setup("precise", "optavgpause")
EVERY_POLICY = (*EVERY_SETUP, OPTAVGPAUSE, BALANCED, METRONOME, Setup("boehm", "optavgpause"),
                Setup("boehm", "gencon"))


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str

    def said(self, topic: str) -> list[dict[str, str]]:
        lines = (line.split("\t") for line in self.output.split("\n"))
        return [dict(pair.split("=", 1) for pair in line[1:]) for line in lines if line[0] == topic]

    def numbers(self, topic: str, name: str) -> list[int]:
        return [int(line[name]) for line in self.said(topic)]

    @property
    def pid(self) -> int:
        return self.numbers("started", "pid")[0]


class Running:
    """A program that has been started, and that may stop at the client's step "wait"."""

    def __init__(self, command: Words, folder: Path, variables: dict[str, str]) -> None:
        self.errors = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")
        self.process = subprocess.Popen(command, cwd=folder, env={**INHERITED, **variables},
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors,
                                        bufsize=0)
        self.output = b""

    def read_until(self, word: str = "waiting") -> None:
        assert self.process.stdout
        while line := self.process.stdout.readline():
            self.output += line
            if line == f"{word}\n".encode():
                return
        raise AssertionError(f"it ended before it said {word}: {self.finish()}")

    def go_on(self) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"\n")

    def finish(self) -> Outcome:
        rest, _ = self.process.communicate(timeout=PATIENCE_S)
        self.errors.seek(0)
        return Outcome(self.process.returncode, (self.output + rest).decode(errors="replace"),
                       self.errors.read())

    def close(self) -> None:
        with self.process, self.errors:
            self.process.kill()


class RecorderCase(unittest.TestCase):
    setup = GENCON

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def names(self) -> set[str]:
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if not path.is_dir()}

    def spawn(self, command: Words, **variables: str) -> Running:
        """In the scratch folder, with none of the caller's settings but PATH."""
        running = Running(command, self.folder, variables)
        self.addCleanup(running.close)
        return running

    def launch(self, options: str, command: Words, **variables: str) -> Running:
        """As a user would: flags of the command for Boehm's door, and the variable for the other."""
        options = f"policy={self.setup.policy},{options}".rstrip(",")
        if self.setup.door == "precise":
            return self.spawn(command, LUCIDGC_OPTIONS=options, **variables)
        flags = ["--" + re.sub('="(.*)"$', r"=\1", option) for option in options.split(",")]
        return self.spawn([COMMAND, "run", *flags, "--", *command], **variables)

    def start(self, options: str, steps: str, **variables: str) -> Running:
        return self.launch(options, [self.setup.client, *shlex.split(steps)], **variables)

    def succeed(self, running: Running) -> Outcome:
        outcome = running.finish()
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        return outcome

    def record(self, options: str, steps: str, **variables: str) -> Outcome:
        return self.succeed(self.start(options, steps, **variables))


Case = TypeVar("Case", bound=RecorderCase)


def under(*setups: Setup) -> Callable[[Callable[[Case], None]], Callable[[Case], None]]:
    """Runs a test once for each setup, in a folder of its own."""
    def decorate(test: Callable[[Case], None]) -> Callable[[Case], None]:
        @functools.wraps(test)
        def run_each(case: Case) -> None:
            for case.setup in setups:
                case.setUp()
                with case.subTest(**case.setup._asdict()):
                    test(case)
        return run_each
    return decorate


def rising_from(first: int, count: int) -> list[int]:
    return list(range(first, first + count))


def only(items: Iterable[Item]) -> Item:
    found = list(items)
    assert len(found) == 1, f"expected one, and found {found}"
    return found[0]


def skip_entry(reason: str) -> NoReturn:
    print(f"Skipped: {reason}")
    sys.exit(77)
