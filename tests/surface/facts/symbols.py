"""What the shared libraries export."""

import re
from collections.abc import Iterator

from .tools import BUILD, output

LIBRARIES = ("liblucidgc.so.0", "lucidgc/libgc.so.1", "liblucidgc-jvm.so")
EXPORT = re.compile(r"^ *\d+: \w+ +(\w+) (FUNC|OBJECT|TLS) +(?:GLOBAL|WEAK) +\w+ +\d+ (\S+)$", re.MULTILINE)


def facts() -> Iterator[str]:
    for library in LIBRARIES:
        listing = output("readelf", "--wide", "--dynamic", "--dyn-syms", BUILD / "lib" / library)
        yield from (f"{library} is named {name}" for name in re.findall(r"soname: \[(.*)\]", listing))
        # A program has its own copy of a variable, of the size that it was linked with.
        for size, kind, name in EXPORT.findall(listing):
            what = "function" if kind == "FUNC" else f"{kind.lower()} of {size} bytes"
            yield f"{library} {name}: {what}"
