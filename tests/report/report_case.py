"""What the tests of the report share: reading a page's data, and recordings with censuses and sites."""

import json
import re
from pathlib import Path
from typing import Any

from command_case import BUILD, COMMAND, COMPILER, SOURCE, CommandCase
from jfr_builder import GC_ID, INSTANT, MB, MS, SECOND, TYPES, Builder

HERE = Path(__file__).resolve().parent
Json = dict[str, Any]
PRECISE_FLAGS = [f"-I{SOURCE}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-llucidgc"]

HOSTILE = ["<script>", "</script><script>document.title='taken'</script>", "<img src=x onerror=alert(1)>",
           "<!--", "\"'&amp;\\\u2028", "REPORT_DATA %s @style@", "__proto__"]
CENSUS_TYPES = TYPES | {
    "Class": "name:String",
    "Method": "type:Class name:String",
    "Frame": "method:Method lineNumber:int file:String",
    "Stack": "truncated:boolean frames:Frame[]",
    "jdk.ObjectCountAfterGC": INSTANT + GC_ID + "objectClass:*Class count:long totalSize:long",
    "jdk.ObjectAllocationSample": INSTANT + "stackTrace:*Stack objectClass:*Class weight:long",
    "lucidgc.Census": INSTANT + GC_ID + "types:int objects:long size:long",
    "lucidgc.TypeReference": INSTANT + GC_ID + "from:*Class to:*Class count:long",
    "lucidgc.LiveSite": INSTANT + "stackTrace:*Stack " + GC_ID + "objectClass:*Class objects:long size:long",
}


def stack(*functions: str) -> tuple[bool, list[Any]]:
    return False, [(("app", function), 12, "/src/app.c") for function in functions]


def census_recording(sizes: dict[str, list[int]], sites: dict[str, tuple[str, ...]] | None = None,
                     program: str = "demo", idle_seconds: int = 0) -> bytes:
    """A census each second, and idle time before the last. `sites` has the stack of each type."""
    builder = Builder(CENSUS_TYPES)
    events = [builder.process(program=program)]
    count = len(next(iter(sizes.values())))
    for number in range(1, count + 1):
        now = {name: series[number - 1] for name, series in sizes.items()}
        time, total = (number + idle_seconds * (number == count)) * SECOND, sum(now.values())
        events += builder.cycle(number, time - MS, before=2 * total, after=total, total=3 * total)
        events += [builder.event("jdk.ObjectCountAfterGC", time, number, name, size // 64, size)
                   for name, size in now.items()]
        events.append(builder.event("lucidgc.Census", time, number, len(now), total // 64, total))
    for name, functions in (sites or {}).items():
        size, trace = sizes[name][-1], stack(*functions)
        events += [builder.event("jdk.ObjectAllocationSample", SECOND, trace, name, 10 * MB),
                   builder.event("lucidgc.LiveSite", count * SECOND, trace, count, name, size // 64, size),
                   builder.event("lucidgc.TypeReference", count * SECOND, count, name, name, size // 64)]
    return builder.chunk(events, duration_ns=count * SECOND)


def hostile_recording() -> bytes:
    """Every name grows, and the first the most."""
    sizes = {name: [step * (len(HOSTILE) - rank) * MB for step in range(1, 9)]
             for rank, name in enumerate(HOSTILE)}
    return census_recording(sizes, {name: (name, "main") for name in HOSTILE}, program=HOSTILE[1])


def long_recording(cycles: int, longest_ns: int) -> bytes:
    """The longest pause is a third of the way through."""
    builder = Builder()
    events = [builder.event("jdk.GarbageCollection", number * 10 * MS, pause, number, 1, 2, pause, pause)
              for number in range(1, cycles + 1)
              for pause in [longest_ns if number == cycles // 3 else MS + number % 997]]
    events += [builder.event("jdk.GCHeapSummary", number * 10 * MS, number, "After GC", (9 * MB, 9 * MB), MB)
               for number in range(1, cycles + 1, 10)]
    builder.constants["Name"] = {1: "global", 2: "allocation"}
    return builder.chunk(events, duration_ns=cycles * 10 * MS)


def data_of(page: Path) -> Json:
    match = re.search(r'<script id="data" type="application/json">([^<]*)</script>', page.read_text())
    assert match, "the page has no data, or a bare < in it"
    return dict(json.loads(match[1]))


def findings_of(data: Json) -> list[str]:
    """Each as "kind: sentences", with names in backquotes."""
    return [f"{finding['kind']}: " + " ".join(map("`".join, finding["sentences"]))
            for finding in data["findings"]]


class ReportCase(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.page = self.folder / "out.html"

    def report(self, recording: bytes, *flags: str) -> Json:
        (self.folder / "in.jfr").write_bytes(recording)
        self.output(COMMAND, "report", "in.jfr", "-o", self.page, *flags)
        return data_of(self.page)

    def compile(self, source: str, *flags: str) -> Path:
        program = self.folder / Path(source).stem
        self.output(COMPILER, "-O1", "-g", "-pthread", "-D_GNU_SOURCE", HERE / source, "-o", program, *flags)
        return program

    def leaking_program(self) -> Path:
        return self.compile("leak.c", "-lgc")
