"""What "jcmd GC.class_histogram" counts."""

import re
from typing import NamedTuple

from .jvm import Jvm
from .recording import Count

CAUSE = "Heap Inspection Initiated GC"


class Histogram(NamedTuple):
    """Names are spelt as in a class file. Each loader's class has a row of its own."""
    rows: list[tuple[str, Count]]
    total: Count


def take_histogram(jvm: Jvm) -> Histogram:
    text = jvm.jcmd("GC.class_histogram")
    rows = [(name.replace(".", "/"), Count(int(objects), int(size)))
            for objects, size, name in re.findall(r"^ *\d+: +(\d+) +(\d+) +(\S+)", text, re.MULTILINE)]
    total = re.search(r"^Total +(\d+) +(\d+)", text, re.MULTILINE)
    assert total, text
    return Histogram(rows, Count(int(total[1]), int(total[2])))
