"""Writes JFR files, including those that no collector would. It shares no code with the product's writer."""

import struct
from collections.abc import Iterable, Sequence
from typing import Any

MS = 10**6
SECOND = 10**9
MB = 2**20
ORIGIN_NS = 1_700_000_000 * SECOND
HEADER_BYTES = 68

PRIMITIVES = ["boolean", "byte", "char", "short", "int", "long", "float", "double", "java.lang.String"]
ANNOTATIONS = {"unsigned": "jdk.jfr.Unsigned", "span": "jdk.jfr.Timespan", "stamp": "jdk.jfr.Timestamp"}

# A field is "name:type", with "*" before the type for a constant, "[]" after it for an array, and then
# any of ":unsigned", ":span=UNIT" and ":stamp=UNIT". A leading "=" makes the type a simple one.
INSTANT = "startTime:long:stamp=TICKS "
SPAN = INSTANT + "duration:long:span=TICKS "
GC_ID = "gcId:int:unsigned "
PHASE = SPAN + GC_ID + "name:String"
TYPES = {
    "Name": "=name:String",
    "Space": "committedSize:long reservedSize:long",
    "Thread": "osName:String osThreadId:long",
    "jdk.GarbageCollection": SPAN + GC_ID + "name:*Name cause:*Name sumOfPauses:long:span=TICKS "
                                            "longestPause:long:span=TICKS",
    "jdk.GCHeapSummary": INSTANT + GC_ID + "when:String heapSpace:Space heapUsed:long",
    "jdk.GCPhasePause": PHASE,
    "jdk.GCPhasePauseLevel1": PHASE,
    "jdk.GCPhaseConcurrent": PHASE,
    "lucidgc.Process": INSTANT + "pid:long program:String",
    "lucidgc.Cycle": INSTANT + GC_ID + "reason:String allocated:long abandoned:boolean",
    "lucidgc.Mark": SPAN + "eventThread:*Thread name:String text:String",
    "lucidgc.OutOfMemory": INSTANT + "size:long",
    "lucidgc.FragmentationEstimate": INSTANT + "when:String initialFree:long remainingFree:long",
}

Element = tuple[str, dict[str, str], list[Any]]


def number(value: int) -> bytes:
    value &= 2**64 - 1
    out = bytearray()
    while value >= 0x80 and len(out) < 8:
        out.append(value & 0x7f | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def padded(value: int) -> bytes:
    return bytes([value & 0x7f | 0x80, value >> 7 & 0x7f | 0x80, value >> 14 & 0x7f | 0x80, value >> 21])


def string(text: str | bytes) -> bytes:
    data = text.encode() if isinstance(text, str) else text
    return b"\3" + number(len(data)) + data


def record(type_id: int, payload: bytes) -> bytes:
    body = number(type_id) + payload
    return padded(len(body) + 4) + body


def checkpoint(pools: Sequence[bytes], delta: int = 0) -> bytes:
    return record(1, b"\0\0" + number(delta) + b"\0" + number(len(pools)) + b"".join(pools))


def metadata_record(root: Element) -> bytes:
    strings: dict[str, int] = {}

    def index(text: str) -> bytes:
        return number(strings.setdefault(text, len(strings)))

    def encode(element: Element) -> bytes:
        tag, attributes, children = element
        pairs = b"".join(index(key) + index(value) for key, value in attributes.items())
        return (index(tag) + number(len(attributes)) + pairs + number(len(children))
                + b"".join(map(encode, children)))

    tree = encode(root)
    return record(0, b"\0\0\1" + number(len(strings)) + b"".join(map(string, strings)) + tree)


class Builder:
    """Values are ints, strings, lists for arrays, tuples for structs, and bytes that are already encoded."""

    def __init__(self, types: dict[str, str] | None = None, first_id: int = 20) -> None:
        self.types = dict.fromkeys([*PRIMITIVES, *ANNOTATIONS.values()], "") | (types or TYPES)
        self.ids = {name: first_id + index for index, name in enumerate(self.types)}
        self.ids["String"] = self.ids["java.lang.String"]
        self.fields = {name: [field.split(":") for field in fields.lstrip("=").split()]
                       for name, fields in self.types.items()}
        self.constants: dict[str, dict[int, Any]] = {}

    def field_element(self, name: str, kind: str, *notes: str) -> Element:
        attributes = {"name": name, "class": str(self.ids.get(kind.strip("*[]"), 999))}
        attributes |= {"constantPool": "true"} if "*" in kind else {}
        attributes |= {"dimension": "1"} if "[" in kind else {}
        return "field", attributes, [
            ("annotation", {"class": str(self.ids[ANNOTATIONS[note]]), "value": value}, [])
            for note, _, value in (note.partition("=") for note in notes)]

    def metadata(self) -> bytes:
        classes = [("class", {"name": name, "id": str(self.ids[name])}
                    | ({"simpleType": "true"} if fields.startswith("=") else {}),
                    [self.field_element(*field) for field in self.fields[name]])
                   for name, fields in self.types.items()]
        return metadata_record(("root", {}, [("metadata", {}, classes), ("region", {}, [])]))

    def encode(self, kind: str, value: Any) -> bytes:
        if isinstance(value, bytes):
            return value
        if kind.endswith("[]"):
            return number(len(value)) + b"".join(self.encode(kind[:-2], item) for item in value)
        if kind.startswith("*"):
            return number(value if isinstance(value, int) else self.key_of(kind[1:], value))
        if kind in ("boolean", "byte"):
            return bytes([value & 0xff])
        if kind in ("float", "double"):
            return struct.pack(">" + kind[0], value)
        if kind.endswith("String"):
            return string(value)
        if isinstance(value, int):
            return number(value)
        values = value if isinstance(value, tuple) else (value,)
        return b"".join(self.encode(field[1], item)
                        for field, item in zip(self.fields[kind], values, strict=True))

    def key_of(self, kind: str, value: Any) -> int:
        pool = self.constants.setdefault(kind, {})
        key = next((key for key in pool if pool[key] == value), len(pool) + 1)
        pool[key] = value
        return key

    def event(self, name: str, *values: Any) -> bytes:
        return record(self.ids[name], self.encode(name, values))

    def pools(self) -> list[bytes]:
        return [number(self.ids[kind]) + number(len(pool))
                + b"".join(number(key) + self.encode(kind, value) for key, value in pool.items())
                for kind, pool in self.constants.items()]

    def chunk(self, events: Iterable[bytes], start: int = 0, duration_ns: int = SECOND,
              frequency: int = SECOND, origin_ns: int = ORIGIN_NS, types_last: bool = False,
              metadata: bytes = b"", constants: bytes = b"") -> bytes:
        """`start` and the events' times are in ticks."""
        body = b"".join(events)
        metadata = metadata or self.metadata()
        constants = constants or checkpoint(self.pools())
        at_metadata = HEADER_BYTES + (len(body) if types_last else 0)
        body = body + metadata + constants if types_last else metadata + constants + body
        return struct.pack(">4sHHqqqqqqqBxxB", b"FLR", 2, 1, HEADER_BYTES + len(body),
                           at_metadata + len(metadata), at_metadata, origin_ns + start * SECOND // frequency,
                           duration_ns, start, frequency, 0, 1) + body

    def process(self, pid: int = 7, program: str | bytes = "demo", start: int = 0) -> bytes:
        return self.event("lucidgc.Process", start, pid, string(program))

    def cycle(self, gc_id: int, start: int, pause: int = MS, before: int = 8 * MB, after: int = 2 * MB,
              total: int = 10 * MB, maximum: int = 2**44, name: str = "global", cause: str = "allocation",
              allocated: int | None = None, abandoned: bool = False) -> list[bytes]:
        events = [self.event("jdk.GCHeapSummary", start, gc_id, "Before GC", (total, maximum), before),
                  self.event("jdk.GCPhasePause", start, pause, gc_id, "pause"),
                  self.event("jdk.GCHeapSummary", start + pause, gc_id, "After GC", (total, maximum), after)]
        if allocated is not None:
            events.append(self.event("lucidgc.Cycle", start, gc_id, "", allocated, abandoned))
        return [*events, self.event("jdk.GarbageCollection", start, pause, gc_id, name, cause, pause, pause)]

    def cycles(self, ids: Iterable[int], **details: Any) -> list[bytes]:
        """Cycle N starts at N times 10 ms."""
        return [event for gc_id in ids for event in self.cycle(gc_id, gc_id * 10 * MS, **details)]


def patched(data: bytes, offset: int, value: int | bytes) -> bytes:
    """An int is stored as in a chunk's header."""
    patch = struct.pack(">q", value) if isinstance(value, int) else value
    return data[:offset] + patch + data[offset + len(patch):]
