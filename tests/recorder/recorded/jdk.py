"""The JDKs, which are the only readers of JFR files in these tests."""

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from .case import PATIENCE_S, only
from .cycles import Cycle

Event = dict[str, Any]

CONFIGURATION_EVENTS = ("jdk.GCConfiguration", "jdk.GCHeapConfiguration", "jdk.YoungGenerationConfiguration",
                        "jdk.GCTLABConfiguration", "jdk.GCSurvivorConfiguration")
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
ENVIRONMENT = {"LC_ALL": "C.UTF-8", "TZ": "UTC"}


class Outline(NamedTuple):
    cycles: list[int]
    counts: dict[str, int]


class Recording:
    def __init__(self, events: list[Event]) -> None:
        self.events = events

    def of(self, name: str, /, **fields: object) -> list[Event]:
        return [event for event in self.events
                if event["event"] == name and all(event[field] == value for field, value in fields.items())]

    def cycles(self) -> list[Cycle]:
        heaps = {(heap["gcId"], heap["when"]): heap for heap in self.of("jdk.GCHeapSummary")}
        types = {cycle["gcId"]: cycle["type"] for cycle in self.of("lucidgc.Cycle")}
        cycles = []
        for event in self.of("jdk.GarbageCollection"):
            before, after = (heaps[event["gcId"], when] for when in ("Before GC", "After GC"))
            cycles.append(Cycle(event["gcId"], types[event["gcId"]], event["cause"], event["sumOfPauses"],
                                before["heapUsed"], after["heapUsed"], before["heapSpace"]["committedSize"],
                                after["heapSpace"]["committedSize"]))
        return cycles

    def ids(self) -> list[int]:
        return [event["gcId"] for event in self.of("jdk.GarbageCollection")]

    def marks(self) -> list[str]:
        return [event["name"] for event in self.of("lucidgc.Mark")]

    def pid(self) -> int:
        return int(only({event["pid"] for event in self.of("lucidgc.Process")}))


class Jdk:
    def __init__(self, home: Path) -> None:
        self.home = home

    @functools.cached_property
    def version(self) -> int:
        return int(re.findall(r'JAVA_VERSION="(\d+)', (self.home / "release").read_text())[0])

    def jfr(self, *arguments: str | Path) -> str:
        command = [self.home / "bin/jfr", *(f"-J{flag}" for flag in QUICK_START), *arguments]
        result = subprocess.run(list(map(str, command)), env=ENVIRONMENT, capture_output=True,
                                encoding="utf-8", timeout=PATIENCE_S, check=False)
        assert (result.returncode, result.stderr) == (0, ""), f"{command}: {result.stderr}"
        return result.stdout

    @functools.cached_property
    def reader(self) -> "subprocess.Popen[str]":
        command = [str(self.home / "bin/java"), *QUICK_START, str(Path(__file__).with_name("Reader.java"))]
        reader = subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  encoding="utf-8")
        atexit.register(reader.communicate)
        return reader

    def ask(self, request: str, path: Path) -> Any:
        assert self.reader.stdin and self.reader.stdout
        print(request, path, file=self.reader.stdin, flush=True)
        answer = json.loads(self.reader.stdout.readline())
        assert "error" not in answer, f"JDK {self.version} cannot read {path}: {answer['error']}"
        return answer

    def read(self, path: Path) -> Recording:
        return Recording(self.ask("events", path)["events"])

    def outline(self, path: Path) -> Outline:
        answer = self.ask("outline", path)
        assert not answer["dangling"], f"{path} lacks constants that its events refer to"
        return Outline(answer["cycles"], answer["counts"])


def find_on_path() -> Jdk:
    tool = shutil.which("jfr")
    assert tool, "there is no jfr on PATH; install default-jdk-headless"
    return Jdk(Path(tool).resolve().parents[1])


JDK = find_on_path()
MORE_JDKS = [Jdk(Path(home)) for home in os.environ.get("LUCIDGC_TEST_JDKS", "").split(":") if home]
EVERY_JDK = [JDK, *MORE_JDKS]
