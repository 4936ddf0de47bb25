"""C declarations as the compiler saw them, from readelf's listing of an object file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .tools import output

HEAD = re.compile(r" <(\d+)><(\w+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)")
ATTRIBUTE = re.compile(r" +<\w+> +DW_AT_(\w+) *: (?:\(indirect.*?\): )?(.*)")
KEYWORDS = {"structure_type": "struct", "union_type": "union", "enumeration_type": "enum"}
SUFFIXES = {"pointer_type": " *", "const_type": " const", "volatile_type": " volatile",
            "atomic_type": " _Atomic", "restrict_type": ""}


@dataclass
class Entry:
    tag: str
    values: dict[str, str] = field(default_factory=dict)
    children: list["Entry"] = field(default_factory=list)
    type: "Entry | None" = None

    @property
    def name(self) -> str:
        return self.values.get("name", "")


def read_entries(path: Path) -> list[Entry]:
    """Those at file scope."""
    by_offset: dict[str, Entry] = {}
    open_entries: list[Entry] = []
    for line in output("readelf", "--debug-dump=info", path).splitlines():
        if head := HEAD.match(line):
            entry = by_offset[f"<0x{head[2]}>"] = Entry(head[3])
            open_entries[int(head[1]):] = [entry]
            if len(open_entries) > 1:
                open_entries[-2].children.append(entry)
        elif attribute := ATTRIBUTE.match(line):
            open_entries[-1].values[attribute[1]] = attribute[2].strip()
    for entry in by_offset.values():
        entry.type = by_offset.get(entry.values.get("type", ""))
    return open_entries[0].children


def spell(entry: Entry | None) -> str:
    """A type, to be read from right to left."""
    if entry is None:
        return "void"
    if entry.tag in SUFFIXES:
        return spell(entry.type) + SUFFIXES[entry.tag]
    if entry.tag in KEYWORDS:
        return f"{KEYWORDS[entry.tag]} {entry.name}".rstrip()
    if entry.tag == "array_type":
        bounds = (child.values.get("upper_bound") for child in entry.children)
        return spell(entry.type) + "".join(f"[{int(bound, 0) + 1}]" if bound else "[]" for bound in bounds)
    if entry.tag == "subroutine_type":
        parameters = (spell(child.type) if child.type else "..." for child in entry.children)
        return f"{spell(entry.type)} ({', '.join(parameters)})"
    return entry.name
