"""Running the benchmarks' programs, and checking what they report."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

THROUGHPUT_NAMES = ("gcbench", "quads", "churn")
THREAD_COUNTS = (1, 2)
ALLOCATOR_NAMES = {"lgc": "gencon", "boehm": "Boehm", "mimalloc": "mimalloc"}
# Far above any healthy run: only a hang reaches it.
TIMEOUT_SECONDS = 120
# Variables that would tune or replace an allocator.
IGNORED_VARIABLE_PREFIXES = ("GC_", "LUCIDGC_", "MIMALLOC_", "LD_PRELOAD", "LD_LIBRARY_PATH",
                             "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")

Sample = TypeVar("Sample")


class BenchmarkError(Exception):
    """Something that makes the figures meaningless."""


@dataclass(frozen=True)
class Plan:
    """What the command line asks for. An empty list leaves a table with its own choice."""

    build_directory: Path
    names: Sequence[str]
    thread_counts: Sequence[int]
    multiples: Sequence[float]
    run_count: int
    # These are for the tables of the policies.
    contender_names: Sequence[str]
    live_sizes_mb: Sequence[int]
    volume: float | None
    results_path: Path | None

    def chosen(self, names: Iterable[str]) -> list[str]:
        """Those of a table's contenders that are to run."""
        return [name for name in names if self.run_count and name in (self.contender_names or [name])]


@dataclass(frozen=True)
class Outcome:
    wall_seconds: float
    output: str

    def number(self, key: str) -> int:
        """The value of `key=N` in a benchmark's report, or of `key: N` in a process status."""
        match = re.search(rf"\b{key}[=:]\s*(\d+)", self.output)
        if not match:
            raise BenchmarkError(f"no {key} in the output {self.output!r}")
        return int(match[1])


@dataclass(frozen=True)
class Contender:
    """One program on one allocator."""

    allocator: str
    program: Path
    library_directory: Path | None = None
    leading_arguments: tuple[str, ...] = ()
    options: str = ""
    timeout_seconds: int = TIMEOUT_SECONDS
    rest_seconds: float = 0  # after each run of a table

    def environment(self) -> dict[str, str]:
        variables = {name: value for name, value in os.environ.items()
                     if not name.startswith(IGNORED_VARIABLE_PREFIXES)}
        if self.library_directory:
            variables["LD_LIBRARY_PATH"] = str(self.library_directory)
        if self.options:
            variables["LUCIDGC_OPTIONS"] = self.options
        return variables

    def run(self, *arguments: str, **extra_variables: str) -> Outcome:
        arguments = (*self.leading_arguments, *arguments)
        title = f"{' '.join([self.program.name, *arguments])} on {self.allocator}"
        environment = self.environment() | extra_variables
        start_seconds = time.perf_counter()
        with subprocess.Popen([self.program, *arguments], env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True, errors="replace") as process:
            # The timeout of subprocess polls for the exit with sleeps as long as a whole start-up.
            signal.signal(signal.SIGALRM, lambda number, frame: process.kill())
            signal.alarm(self.timeout_seconds)
            output, errors = process.communicate()
            wall_seconds = time.perf_counter() - start_seconds
            signal.alarm(0)
        if wall_seconds >= self.timeout_seconds:
            raise BenchmarkError(f"{title} did not finish in {self.timeout_seconds} s\n{errors}")
        if process.returncode != 0:
            raise BenchmarkError(f"{title} {describe_failure(process.returncode)}\n{errors}")
        return Outcome(wall_seconds, output)

    def loaded_library(self, name_prefix: str) -> Path:
        """The file that the dynamic loader picks for the program in this contender's environment."""
        listing = self.run(LD_TRACE_LOADED_OBJECTS="1").output
        match = re.search(rf"^\s*{re.escape(name_prefix)}\S* => (.+) \(0x", listing, re.MULTILINE)
        if not match:
            raise BenchmarkError(f"{self.program} does not load {name_prefix}")
        return Path(match[1]).resolve()

    def require_library(self, library: Path) -> None:
        if not library.is_file():
            raise BenchmarkError(f"{library} is missing; run make first")
        if (loaded := self.loaded_library(library.name)) != library.resolve():
            raise BenchmarkError(f"{self.program} loads {loaded} instead of {library}")


def describe_failure(status: int) -> str:
    if status < 0:
        return f"crashed: {signal.strsignal(-status)}"
    return f"failed with status {status}"


def built_contender(build_directory: Path, name: str, variant: str) -> Contender:
    program = build_directory / "bench" / f"{name}-{variant}"
    if not program.is_file():
        raise BenchmarkError(f"{program} is missing; run make first")
    return Contender(ALLOCATOR_NAMES[variant], program)


def find_boehm(build_directory: Path, name: str) -> Contender:
    boehm = built_contender(build_directory, name, "boehm")
    if (loaded := boehm.loaded_library("libgc.so")).parent.name == "lucidgc":
        raise BenchmarkError(f"{boehm.program} loads {loaded} by default, so there is no Boehm to compare")
    return boehm


def find_precise(build_directory: Path, name: str, title: str, options: str = "") -> Contender:
    precise = replace(built_contender(build_directory, name, "lgc"), allocator=title, options=options)
    precise.require_library(build_directory / "lib" / "liblucidgc.so.0")
    return precise


def find_drop_in(build_directory: Path, name: str, title: str, options: str = "") -> Contender:
    library = build_directory / "lib" / "lucidgc" / "libgc.so.1"
    program = built_contender(build_directory, name, "boehm").program
    drop_in = Contender(title, program, library.parent, options=options)
    drop_in.require_library(library)
    return drop_in


def find_mimalloc(build_directory: Path, name: str) -> list[Contender]:
    """Empty if it was not built."""
    if not (build_directory / "bench" / f"{name}-mimalloc").is_file():
        return []
    mimalloc = built_contender(build_directory, name, "mimalloc")
    mimalloc.loaded_library("libmimalloc.so")
    return [mimalloc]


def interleave(contenders: Sequence[Contender], run_count: int,
               measure: Callable[[Contender], Sample]) -> list[list[Sample]]:
    """Each contender's samples. They take turns at going first, so that drift in the load hits all alike."""
    samples: list[list[Sample]] = [[] for _ in contenders]
    for run in range(run_count):
        for turn in range(len(contenders)):
            index = (run + turn) % len(contenders)
            samples[index].append(measure(contenders[index]))
    return samples


def check_outcomes(title: str, contenders: Sequence[Contender], outcomes: list[list[Outcome]]) -> None:
    expected = outcomes[0][0].number("checksum")
    limit_bytes = outcomes[0][0].number("heap_limit_bytes")
    for contender, runs in zip(contenders, outcomes):
        for outcome in runs:
            if (checksum := outcome.number("checksum")) != expected:
                raise BenchmarkError(f"{title}: the checksum is {checksum} on {contender.allocator}, "
                                     f"but {expected} in the first run on {contenders[0].allocator}")
            if outcome.number("heap_limit_bytes") != limit_bytes:
                raise BenchmarkError(f"{title}: {contender.allocator} has another limit: {outcome.output}")
            if "heap_bytes" in outcome.output and outcome.number("heap_bytes") > limit_bytes:
                raise BenchmarkError(f"{title}: {contender.allocator} outgrew its heap: {outcome.output}")


def verdict(is_met: bool) -> str:
    return "met" if is_met else "missed"
