"""The text of "jfr view", taken apart. A view that fails prints no title, and still exits with 0."""

import re
from pathlib import Path

from .jdk import EVERY_JDK, Jdk

VIEWING_JDKS = [jdk for jdk in EVERY_JDK if jdk.version >= 21]
UNITS = {"": 1, "byte": 1, "bytes": 1, "kB": 2**10, "MB": 2**20, "GB": 2**30, "TB": 2**40,
         "ms": 10**6, "s": 10**9}


def amount_of(cell: str) -> float:
    """In bytes or nanoseconds."""
    digits, _, unit = cell.replace(",", "").partition(" ")
    return float(digits) * UNITS[unit]


def shows(cell: str, low: float, high: float) -> bool:
    """Whether a value from `low` to `high` may be rounded to what is shown."""
    digits, _, unit = cell.partition(" ")
    last_place = UNITS[unit] * 10.0 ** -len(digits.partition(".")[2])
    return low - last_place < amount_of(cell) < high + last_place


class Views:
    def __init__(self, jdk: Jdk, path: Path, view: str = "all-views") -> None:
        self.text = jdk.jfr("view", "--width", "250", view, path)

    def lines_under(self, title: str) -> list[str]:
        """Empty if the view has all its types and no event."""
        if f"No events found for '{title}'" in self.text:
            return []
        found = re.search(rf"^ *{title}\n\n?(.*)", self.text, re.MULTILINE | re.DOTALL)
        assert found, f"the view {title} failed"
        return found[1].split("\n")

    def table(self, title: str) -> list[dict[str, str]]:
        lines = self.lines_under(title)
        if not lines:
            return []
        columns = [slice(*rule.span()) for rule in re.finditer("-+", lines[1])]
        rows = []
        for line in lines[2:]:
            if len(line) != len(lines[1]):
                break
            rows.append({lines[0][column].strip(): line[column].strip() for column in columns})
        return rows

    def form(self, title: str) -> dict[str, str]:
        fields = {}
        for line in filter(None, self.lines_under(title)[1:]):
            name, separator, value = line.partition(": ")
            if not separator:
                break
            fields[name] = value
        return fields
