"""Reads the text that the option tgc writes."""

import re
from dataclasses import dataclass, field

TITLE = re.compile(r"([A-Z][a-z -]+), ([\w-]+) \(([\w ]+)\): ?(.*)")


@dataclass
class Table:
    cycle: int  # 0 after the last
    title: str
    area: str
    moment: str
    headline: list[float]
    # By the first words of the columns' heading; each half of a row with a bar goes under its own.
    rows: dict[str, list[list[float]]] = field(default_factory=dict)


def numbers(text: str) -> list[float]:
    return [float(word) for word in re.findall(r"\d+(?:\.\d+)?", text)]


def add_row(table: Table, heading: str, line: str) -> None:
    if heading != "rank":
        table.rows.setdefault(heading, []).append(numbers(line))
        return
    sizes, classes = line.split("|")
    for name, row in ("sizes", numbers(sizes)[1:]), ("classes", numbers(classes)):
        if row:
            table.rows.setdefault(name, []).append(row)


def read_tables(text: str) -> list[Table]:
    tables: list[Table] = []
    cycle, heading = 0, ""
    for line in text.splitlines():
        if line.startswith("==="):
            cycle = int(numbers(line)[0]) if "Cycle" in line else 0
        elif title := TITLE.fullmatch(line):
            tables.append(Table(cycle, title[1], title[2], title[3], numbers(title[4])))
        elif start := re.match(r" +(rank|size class|exact size)", line):
            heading = start[1]
        elif line.startswith(" "):
            add_row(tables[-1], heading, line)
    return tables
