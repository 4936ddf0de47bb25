"""What a program takes from the public headers, and the page that it shares with the command."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .dwarf import Entry, read_entries, spell
from .tools import SOURCE, output

INCLUDES = "#include <lucidgc/lucidgc.h>\n#include <formats/live_page.h>\n"
# Compilers describe types in different words, so it is always this one.
COMPILE = ("gcc", "-std=gnu11", "-D_GNU_SOURCE", f"-I{SOURCE}/include", f"-I{SOURCE}/src")
FUNCTION = re.compile(r"(?:visibility|always_inline)[^;{]*?\b(lgc_\w+)\(")
PASSED_WITH_SIZE = re.compile(r"\b(lgc_\w+) \*\w+,\s*(?:size_t capacity,\s*)?size_t \w+_bytes")
# It grows into the page's spare bytes.
GROWING_IN_PAGE = "live_figures"
PREFIXES = ("lgc_", "live_")
PROBE = "probe_"


def members_of(entry: Entry, owner: str, start: int = 0) -> Iterator[str]:
    for member in entry.children:
        offset = start + int(member.values.get("data_member_location", "0"), 0)
        if member.type and member.type.tag in ("structure_type", "union_type") and not member.type.name:
            yield from members_of(member.type, f"{owner}.{member.name}".rstrip("."), offset)
        elif member.name != "spare":
            yield f"{owner}.{member.name} at {offset}: {spell(member.type)}"


def facts_of(entry: Entry, growing: set[str]) -> Iterator[str]:
    if entry.tag == "enumeration_type":
        yield from (f"{value.name} = {int(value.values['const_value'], 0)}" for value in entry.children
                    if value.name.lower().startswith(PREFIXES))
    elif entry.name.startswith(PROBE) and entry.type:
        yield f"{entry.name.removeprefix(PROBE)}: {spell(entry.type.type)}"
    elif entry.name.startswith(PREFIXES) and entry.tag == "typedef":
        yield f"typedef {entry.name}: {spell(entry.type)}"
    elif entry.name.startswith(PREFIXES) and entry.tag in ("structure_type", "union_type") and entry.children:
        yield from members_of(entry, entry.name)
        if entry.name not in growing:
            yield f"{entry.name} has {int(entry.values['byte_size'], 0)} bytes"


def facts() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        source, binary = Path(scratch, "probe.c"), Path(scratch, "probe.o")
        source.write_text(INCLUDES)
        text = output(*COMPILE, "-E", "-P", source)
        macros = output(*COMPILE, "-E", "-dM", source)
        for name, rest in re.findall(r"#define (LGC_\w+|LIVE_\w+)(.*)", macros):
            is_constant = not rest.startswith("(") and "__attribute__" not in rest
            yield f"#define {name}{rest * is_constant}"
        source.write_text(INCLUDES + "".join(f"__typeof__({name}) *{PROBE}{name};\n"
                                             for name in set(FUNCTION.findall(text))))
        output(*COMPILE, "-c", "-g", "-fno-eliminate-unused-debug-types", source, "-o", binary)
        growing = {GROWING_IN_PAGE, *PASSED_WITH_SIZE.findall(text)}
        for entry in read_entries(binary):
            yield from facts_of(entry, growing)
