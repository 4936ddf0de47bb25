"""What the agent's benchmarks share: the plan, the JDKs, and a JVM that holds a heap."""

import json
import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner.contender import IGNORED_VARIABLE_PREFIXES, BenchmarkError

SOURCES = Path(__file__).resolve().parents[1] / "java/agent"
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith(IGNORED_VARIABLE_PREFIXES)}
# Far above any healthy run: only a hang reaches it.
TIMEOUT_SECONDS = 900
# Over five times what the agent takes, so that no census is interrupted or overlaps another JVM's pause.
CENSUS_SECONDS_PER_OBJECT = 1.5e-7
LEAST_CENSUS_SECONDS = 0.5
# The objects take 16 bytes and a slot of 4, and they must fit into the old generation.
HEAP_BYTES_PER_OBJECT = 48
LEAST_HEAP_BYTES = 64 * 2**20


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False,
                            timeout=TIMEOUT_SECONDS)
    if result.returncode:
        raise BenchmarkError(f"{command[0]} ended with {result.returncode}: {result.stderr[-2000:]}")
    return result.stdout


class Jdk:
    def __init__(self, home: Path) -> None:
        self.home = home.resolve()
        self.version = int(re.findall(r"\d+", output_of(self.home / "bin/javac", "--version"))[0])

    def events(self, recording: Path, name: str) -> list[dict[str, Any]]:
        printed = json.loads(output_of(self.home / "bin/jfr", "print", "--json", "--events", name, recording))
        return [event["values"] for event in printed["recording"]["events"]]


@dataclass(frozen=True)
class Plan:
    build_directory: Path
    scratch: Path
    jdks: Sequence[Jdk]
    collectors: Sequence[str]
    run_count: int | None
    objects: int
    module: str

    def agent_flag(self, recording: Path) -> str:
        return f'-agentpath:{self.build_directory}/lib/liblucidgc-jvm.so=jfr="{recording}"'

    def compile(self) -> None:
        javac = self.jdks[0].home / "bin/javac"
        output_of(javac, "--release", "11", "-d", self.scratch, SOURCES / "Heap.java")


class Heap:
    """A JVM that runs Heap.java."""

    def __init__(self, plan: Plan, jdk: Jdk, collector: str, objects: int, classes: int, *flags: str) -> None:
        self.rest_seconds = max(LEAST_CENSUS_SECONDS, objects * CENSUS_SECONDS_PER_OBJECT)
        size = f"{(LEAST_HEAP_BYTES + objects * HEAP_BYTES_PER_OBJECT) // 2**20}m"
        command = [str(jdk.home / "bin/java"), f"-XX:+Use{collector}GC", f"-Xms{size}", f"-Xmx{size}",
                   "-XX:+AlwaysPreTouch", *flags, "-cp", str(plan.scratch),
                   "Heap", str(objects), str(classes)]
        self.process = subprocess.Popen(command, env=ENVIRONMENT, cwd=plan.scratch, text=True, bufsize=1,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> "Heap":
        return self

    def __exit__(self, *failure: object) -> None:
        with self.process:
            self.process.kill()

    def wait(self) -> None:
        assert self.process.stdout
        if "ready\n" not in self.process.stdout:
            raise BenchmarkError(f"the JVM ended with {self.process.wait()}: {self.process.args!r}")

    def collect(self) -> None:
        print(file=self.process.stdin)
        self.wait()

    def rest(self) -> None:
        time.sleep(self.rest_seconds)

    def finish(self) -> None:
        self.process.communicate(timeout=TIMEOUT_SECONDS)
        if self.process.returncode:
            raise BenchmarkError(f"the JVM ended with {self.process.returncode}: {self.process.args!r}")


def require_censuses(jdk: Jdk, recording: Path, objects: int, count: int) -> list[dict[str, Any]]:
    """The facts of the censuses of System.gc(). An agent that skipped its work would look cheap."""
    totals = jdk.events(recording, "lucidgc.Census")
    whole = {event["gcId"] for event in totals if event["objects"] >= objects}
    censuses = [event for event in jdk.events(recording, "lucidgc.JvmCensus")
                if event["gcId"] in whole and (event["cause"], event["method"]) == ("System.gc()", "walk")]
    if len(censuses) != count:
        raise BenchmarkError(f"{count} collections on JDK {jdk.version} left {len(censuses)} censuses")
    return censuses
