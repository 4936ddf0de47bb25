"""A test with a scratch folder, which starts JVMs of one JDK and one collector."""

import functools
import tempfile
import unittest
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from .jdks import EVERY_JDK, JDK, WALKED_COLLECTORS, Jdk
from .jvm import Jvm, Words, java_command
from .recording import Recording, read

Item = TypeVar("Item")
Setup = tuple[Jdk, str]

RECORDING = "agent.jfr"
EVERY_WALK = [(jdk, collector) for jdk in EVERY_JDK for collector in WALKED_COLLECTORS]


class JvmCase(unittest.TestCase):
    jdk = JDK
    collector = "G1"

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def spawn(self, command: Words, **variables: str) -> Jvm:
        """Any command that is or becomes a JVM, in the scratch folder."""
        jvm = Jvm(self.jdk, command, self.folder, self.folder / RECORDING, **variables)
        self.addCleanup(jvm.close)
        return jvm

    def start(self, program: str, options: str | None = "", flags: Sequence[str] = (),
              **variables: str) -> Jvm:
        """A class of programs/ under Driver. The agent records to RECORDING, unless `options` is None."""
        if options is not None:
            options = f"jfr={RECORDING},{options}".rstrip(",")
        jvm = self.spawn([*java_command(self.jdk, self.collector, options, flags), "Driver", program],
                         **variables)
        self.assertEqual(jvm.answer(), "ready")
        return jvm

    def finish(self, jvm: Jvm) -> Recording:
        outcome = jvm.finish()
        self.assertEqual(outcome.status, 0, outcome)
        return read(jvm.path)


Case = TypeVar("Case", bound=JvmCase)


def under(setups: Iterable[Setup]) -> Callable[[Callable[[Case], None]], Callable[[Case], None]]:
    """Runs a test once for each JDK and collector, in a folder of its own."""
    def decorate(test: Callable[[Case], None]) -> Callable[[Case], None]:
        @functools.wraps(test)
        def run_each(case: Case) -> None:
            for case.jdk, case.collector in setups:
                case.setUp()
                with case.subTest(jdk=case.jdk.version, collector=case.collector):
                    test(case)
                case.doCleanups()
        return run_each
    return decorate


def each_jdk(collector: str = "G1", since: int = 0) -> list[Setup]:
    return [(jdk, collector) for jdk in EVERY_JDK if jdk.version >= since]


def spread(collectors: Sequence[str] = WALKED_COLLECTORS) -> list[Setup]:
    """Each JDK and each collector at least once, for what does not depend on how they are paired."""
    return [(EVERY_JDK[index % len(EVERY_JDK)], collectors[index % len(collectors)])
            for index in range(max(len(EVERY_JDK), len(collectors)))]


def oldest_and_newest(collector: str = "G1") -> list[Setup]:
    return [(jdk, collector) for jdk in EVERY_JDK if jdk in (EVERY_JDK[0], EVERY_JDK[-1])]


def only(items: Iterable[Item]) -> Item:
    found = list(items)
    assert len(found) == 1, f"expected one, and found {found}"
    return found[0]
