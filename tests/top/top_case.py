"""What the tests of top and diff share: generated censuses and sites, and running the commands."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from command_case import COMMAND, CommandCase
from jfr_builder import GC_ID, INSTANT, SECOND, SPAN, TYPES, Builder

HERE = Path(__file__).resolve().parent
USAGE = 2
FAILED = 125
OBJECT_BYTES = 16
COUNT = INSTANT + GC_ID + "objectClass:*Class count:long totalSize:long"
CENSUS_TYPES = TYPES | {
    "Class": "name:*Name",
    "Method": "type:*Class name:*Name",
    "Frame": "method:*Method lineNumber:int file:*Name",
    "Stack": "truncated:boolean frames:Frame[]",
    "OldObject": "type:*Class",
    "jdk.ObjectCount": COUNT,
    "jdk.ObjectCountAfterGC": COUNT,
    "lucidgc.Census": INSTANT + GC_ID + "types:int",
    "lucidgc.CensusAlert": INSTANT + GC_ID + "objectClass:*Class kind:String size:long share:float "
                                             "censuses:int",
    "lucidgc.TypeReference": INSTANT + GC_ID + "from:*Class to:*Class count:long",
    "lucidgc.LiveSite": INSTANT + "stackTrace:*Stack objectClass:*Class objects:long size:long",
    "jdk.ObjectAllocationSample": INSTANT + "stackTrace:*Stack objectClass:*Class weight:long",
    "jdk.OldObjectSample": SPAN + "stackTrace:*Stack objectSize:long object:*OldObject",
}

Json = dict[str, Any]


class Recorder(Builder):
    """Cycle N is at N seconds, unless a time is given."""

    def __init__(self) -> None:
        super().__init__(CENSUS_TYPES)

    def counts(self, gc_id: int, sizes: dict[str, int], time_ns: int | None = None,
               event: str = "jdk.ObjectCountAfterGC") -> list[bytes]:
        time_ns = gc_id * SECOND if time_ns is None else time_ns
        return [self.event(event, time_ns, gc_id, name, size // OBJECT_BYTES, size)
                for name, size in sizes.items()]

    def census(self, gc_id: int, sizes: dict[str, int], time_ns: int | None = None) -> list[bytes]:
        time_ns = gc_id * SECOND if time_ns is None else time_ns
        return [*self.counts(gc_id, sizes, time_ns), self.event("lucidgc.Census", time_ns, gc_id, len(sizes))]

    def censuses(self, all_sizes: Iterable[dict[str, int]]) -> list[bytes]:
        return [event for gc_id, sizes in enumerate(all_sizes, 1) for event in self.census(gc_id, sizes)]

    def own(self, events: Iterable[bytes], pid: int = 7) -> bytes:
        return self.chunk([self.process(pid), *events])

    def stack(self, functions: Sequence[str], module: str = "app") -> int:
        """Each is a name, or a name, "@" and a line."""
        parts = [function.partition("@") for function in functions]
        frames = [(self.key_of("Method", (self.key_of("Class", self.named(module)), self.named(name))),
                   int(line or -1), self.named("src/app.c") if line else 0) for name, _, line in parts]
        return self.key_of("Stack", (False, frames))

    def named(self, name: str) -> str:
        """Makes the constant now, since none may be added while the pools are written."""
        self.key_of("Name", name)
        return name

    def key_of(self, kind: str, value: Any) -> int:
        if kind == "Class":
            self.named(value)
        if kind == "OldObject":
            self.key_of("Class", value)
        return super().key_of(kind, value)

    def live(self, second: int, functions: Sequence[str], size: int, name: str = "node",
             objects: int = 1) -> bytes:
        return self.event("lucidgc.LiveSite", second * SECOND, self.stack(functions), name, objects, size)

    def sample(self, functions: Sequence[str], weight: int, name: str = "node") -> bytes:
        return self.event("jdk.ObjectAllocationSample", 0, self.stack(functions), name, weight)


class TopCase(CommandCase):
    maxDiff = None

    def setUp(self) -> None:
        super().setUp()
        self.recorder = Recorder()

    def file(self, data: bytes | Path, name: str = "in.jfr") -> Path:
        if isinstance(data, Path):
            return data
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def text(self, data: bytes | Path, *flags: str | Path, command: str = "top") -> str:
        return self.output(COMMAND, command, self.file(data), *flags)

    def top(self, data: bytes | Path, *flags: str | Path, command: str = "top") -> Json:
        return dict(json.loads(self.text(data, *flags, "--json", command=command)))

    def column(self, data: bytes | Path, key: str, *flags: str) -> list[tuple[str, Any]]:
        return [(row["name"], row[key]) for row in self.top(data, *flags)["types"]]

    def record(self, *program: str | Path) -> tuple[Path, str]:
        printed = self.output(COMMAND, "run", "--census", "--jfr", "own.jfr", "--", *program)
        return self.folder / "own.jfr", printed
