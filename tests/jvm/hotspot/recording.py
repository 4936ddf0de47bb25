"""Recordings, read by the JDK's parser. See programs/Events.java for how values look."""

import atexit
import functools
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .jdks import CLASSES, ENVIRONMENT, JDK, QUICK_START, Jdk

Event = dict[str, Any]

# Patterns for the names of events.
EVERYTHING = ".*"
COUNTS = r"lucidgc\.(JvmCensus|Census)|jdk\.ObjectCountAfterGC"


class Unreadable(AssertionError):
    pass


class JavaClass(NamedTuple):
    name: str
    loader: str = "app"


class Count(NamedTuple):
    objects: int = 0
    size: int = 0


Rows = list[tuple[JavaClass, Count]]


def total_of(rows: Rows) -> Count:
    return Count(sum(count.objects for _, count in rows), sum(count.size for _, count in rows))


@dataclass
class Census:
    """`facts` is its lucidgc.JvmCensus event, and `total` its lucidgc.Census."""
    facts: Event
    total: Count = Count()
    rows: Rows = field(default_factory=list)

    @property
    def id(self) -> int:
        return int(self.facts["gcId"])

    @functools.cached_property
    def counts(self) -> dict[JavaClass, Count]:
        return dict(self.rows)

    def of(self, name: str, loader: str = "app") -> Count:
        return self.counts.get(JavaClass(name, loader), Count())


def censuses_in(events: Iterable[Event]) -> Iterator[Census]:
    """Those that are whole. Only the last may be otherwise, while it is being written."""
    census: Census | None = None
    for event in events:
        if event["event"] == "lucidgc.JvmCensus":
            if census:
                raise AssertionError(f"a census was recorded in part: {census.facts}")
            census = Census(event)
        elif event["event"] in ("jdk.ObjectCountAfterGC", "lucidgc.Census"):
            assert census, f"outside any census: {event}"
            assert (event["gcId"], event["startTime"]) == (census.id, census.facts["startTime"]), event
            if event["event"] == "lucidgc.Census":
                census.total = Count(event["objects"], event["size"])
                yield census
                census = None
            else:
                count = Count(event["count"], event["totalSize"])
                census.rows.append((JavaClass(*event["objectClass"]), count))


class Recording:
    def __init__(self, events: Iterable[Event]) -> None:
        self.events = list(events)

    def of(self, name: str, /, **fields: object) -> list[Event]:
        return [event for event in self.events
                if event["event"] == name and all(event[key] == value for key, value in fields.items())]

    @functools.cached_property
    def censuses(self) -> list[Census]:
        return list(censuses_in(self.events))


class Reader:
    """One JVM, which reads one file at a time."""

    def __init__(self, jdk: Jdk = JDK) -> None:
        self.process = subprocess.Popen([jdk.java, *QUICK_START, "-cp", CLASSES, "Events"], env=ENVIRONMENT,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self) -> None:
        with self.process:
            self.process.kill()

    def events(self, path: Path, pattern: str = EVERYTHING) -> Iterator[Event]:
        """Must be read to its end."""
        assert self.process.stdin and self.process.stdout
        print(pattern, path, sep="\t", file=self.process.stdin, flush=True)
        while (line := self.process.stdout.readline()).startswith("{"):
            yield json.loads(line)
        if line != "end\n":
            raise Unreadable(f"the JDK cannot read {path}: {line}")


@functools.cache
def shared_reader() -> Reader:
    reader = Reader()
    atexit.register(reader.close)
    return reader


def read(path: Path, pattern: str = EVERYTHING) -> Recording:
    return Recording(shared_reader().events(path, pattern))


def read_growing(path: Path, pattern: str = EVERYTHING) -> Recording:
    """The file is valid at every instant, but the parser would read its parts at different ones."""
    while (content := path.read_bytes()) != path.read_bytes():
        pass
    with tempfile.NamedTemporaryFile(suffix=".jfr") as copy:
        Path(copy.name).write_bytes(content)
        return read(Path(copy.name), pattern)
