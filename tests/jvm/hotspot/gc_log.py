"""The JVM's own log of its pauses."""

import re
from pathlib import Path
from typing import NamedTuple

FILE = "gc.log"
FLAG = f"-Xlog:gc:file={FILE}:timemillis:filecount=0"
LINE = re.compile(r"\[(\d+)ms\] GC\(\d+\) Pause (Young|Full|Remark|Cleanup)"
                  r"(?: \((Normal|Concurrent Start|Prepare Mixed|Mixed)\))?"
                  r"(?: \((.*?)\)(?= ))?.* ([\d.]+)ms$")


class Pause(NamedTuple):
    kind: str
    variant: str | None
    cause: str | None
    start_ns: int
    end_ns: int


def read_pauses(folder: Path) -> list[Pause]:
    """Times are since 1970, and up to a millisecond early."""
    pauses = []
    for line in (folder / FILE).read_text().splitlines():
        if found := LINE.match(line):
            end_ns = int(found[1]) * 10**6
            pauses.append(Pause(found[2], found[3], found[4], end_ns - int(float(found[5]) * 10**6), end_ns))
    return pauses
