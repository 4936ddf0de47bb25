"""Generated recordings and archives in the form of the HotSpot agent's, and the commands that read them."""

import io
import json
import re
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from command_case import COMMAND, CommandCase
from jfr_builder import GC_ID, INSTANT, MB, MS, SECOND, SPAN, TYPES, Builder

USAGE = 2
FAILED = 125
OBJECT_BYTES = 64
MAXIMUM_BYTES = 64 * MB
AGENT_TYPES = TYPES | {
    "Loader": "name:String",
    "Class": "classLoader:Loader name:String",
    "lucidgc.Process": INSTANT + "pid:long program:String door:String",
    "lucidgc.Jvm": INSTANT + "name:String version:String method:String reason:String",
    "lucidgc.JvmCensus": INSTANT + GC_ID + (
        "trigger:String cause:String method:String leavesOutEden:boolean inPause:boolean "
        "referencesEstimated:boolean collectionTime:long:span=NANOSECONDS heapUsed:long heapMax:long "
        "metaspaceUsed:long discarded:long"),
    "jdk.ObjectCountAfterGC": INSTANT + GC_ID + "objectClass:*Class count:long totalSize:long",
    "lucidgc.Census": INSTANT + GC_ID + "types:int",
    "lucidgc.CensusDiscarded": INSTANT + GC_ID + "discarded:long",
    "lucidgc.CensusAlert": INSTANT + GC_ID + "objectClass:*Class kind:String size:long share:float",
    "lucidgc.TypeReference": INSTANT + GC_ID + "from:*Class to:*Class count:long",
    "lucidgc.Holder": INSTANT + GC_ID + "objectClass:*Class step:int holder:*Class kind:String share:float",
    "lucidgc.Incident": INSTANT + "kind:String detail:String archive:String",
    "lucidgc.Resources": SPAN + (
        "processUser:float processSystem:float machineTotal:float resident:long metaspaceUsed:long "
        "threads:int javaThreads:int safepoints:long safepointTime:long:span=NANOSECONDS "
        "contendedMonitors:long"),
}

Json = dict[str, Any]


def java_class(name: str | None) -> tuple[str, str] | int:
    """A name may be followed by " of " and its loader."""
    if name is None:
        return 0
    name, _, loader = name.partition(" of ")
    return loader or "app", name


class Agent:
    """Gathers events. Census N is at N seconds, and what follows it belongs to it."""

    def __init__(self, method: str = "walk", reason: str = "") -> None:
        self.builder = Builder(AGENT_TYPES)
        self.method = method
        self.gc_id = 0
        self.events = [self.builder.event("lucidgc.Process", 0, 7, "shop.Main", "jvm"),
                       self.builder.event("lucidgc.Jvm", 0, "Test VM", "21.0.1", method, reason)]

    def add(self, name: str, *values: Any) -> None:
        self.events.append(self.builder.event(name, self.gc_id * SECOND, self.gc_id, *values))

    def census(self, sizes: dict[str, int], trigger: str = "collection", flags: Sequence[str] = (),
               metaspace: int = 3 * MB, discarded: int = 0) -> None:
        self.gc_id += 1
        total = sum(sizes.values())
        self.events += self.builder.cycle(self.gc_id, self.gc_id * SECOND - MS, after=total, name="G1Full",
                                          before=MAXIMUM_BYTES, total=MAXIMUM_BYTES, maximum=MAXIMUM_BYTES)
        self.add("lucidgc.JvmCensus", trigger, "System.gc()", self.method,
                 *(flag in flags for flag in ("eden", "pause", "estimates")), 12 * MS, total, MAXIMUM_BYTES,
                 metaspace, discarded)
        for name, size in sizes.items():
            self.add("jdk.ObjectCountAfterGC", java_class(name), size // OBJECT_BYTES, size)
        self.add("lucidgc.Census", len(sizes))

    def references(self, *edges: tuple[str, str, int]) -> None:
        for source, target, count in edges:
            self.add("lucidgc.TypeReference", java_class(source), java_class(target), count)

    def holders(self, name: str, *steps: tuple[str, str | None]) -> None:
        for number, (kind, holder) in enumerate(steps, 1):
            self.add("lucidgc.Holder", java_class(name), number, java_class(holder), kind, 0.75)

    def alert(self, kind: str, name: str | None, size: int) -> None:
        self.add("lucidgc.CensusAlert", java_class(name), kind, size, size / MAXIMUM_BYTES)

    def incident(self, kind: str, detail: str = "") -> None:
        self.events.append(
            self.builder.event("lucidgc.Incident", self.gc_id * SECOND + MS, kind, detail, "/logs/a.tar"))

    def resources(self, start_s: int, length_s: int, user: float, resident: int, threads: int) -> None:
        self.events.append(self.builder.event(
            "lucidgc.Resources", start_s * SECOND, length_s * SECOND, user, 0.125, 0.75, resident, 3 * MB,
            threads, threads - 10, 4, 5 * MS, 100))

    def recording(self) -> bytes:
        return self.builder.chunk(self.events, duration_ns=(self.gc_id + 1) * SECOND)


def tar_of(members: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def findings_in(page: str) -> list[tuple[str, str]]:
    """Each one's kind and text."""
    data = json.loads(re.findall(r'<script id="data" type="application/json">(.*?)</script>', page)[0])
    return [(finding["kind"], " ".join("".join(parts) for parts in finding["sentences"]))
            for finding in data["findings"]]


class AgentReadingCase(CommandCase):
    maxDiff = None

    def setUp(self) -> None:
        super().setUp()
        self.agent = Agent()

    def file(self, data: bytes | None = None) -> Path:
        path = self.folder / "input"
        path.write_bytes(self.agent.recording() if data is None else data)
        return path

    def text(self, command: str, *flags: str) -> str:
        return self.output(COMMAND, command, self.file(), *flags)

    def json(self, command: str, *flags: str) -> Json:
        return dict(json.loads(self.text(command, "--json", *flags)))

    def findings(self) -> list[tuple[str, str]]:
        return findings_in(self.text("report"))
