"""A cycle, in the form in which all accounts of it are compared; and the accounts of the API and the log."""

from pathlib import Path
from typing import NamedTuple

from .case import KIB, Outcome


class Cycle(NamedTuple):
    id: int
    type: str
    cause: str
    pause_ns: int
    used_before: int
    used_after: int
    total_before: int
    total_after: int

    def as_in_xml(self) -> "Cycle":
        """It has whole microseconds, and no sizes for a cycle that does nothing."""
        if self.type == "epsilon":
            return Cycle(*self[:3], 0, 0, 0, 0, 0)
        return self._replace(pause_ns=self.pause_ns // 1000 * 1000)

    def as_in_log(self) -> "Cycle":
        return Cycle(self.id, self.type.replace(" ", "-"), self.cause, self.pause_ns // 1000 * 1000,
                     *(size // KIB * KIB for size in self[4:]))


def from_milliseconds(text: str) -> int:
    return round(float(text.removesuffix("ms")) * 1e6)


def reported_cycles(outcome: Outcome) -> list[Cycle]:
    figures = ("pause", "used_before", "used_after", "total_before", "total_after")
    return [Cycle(int(line["id"]), line["type"], line["cause"], *(int(line[name]) for name in figures))
            for line in outcome.said("cycle")]


def log_lines(path: Path) -> list[dict[str, str]]:
    return [dict(word.split("=") for word in line.split() if "=" in word)
            for line in path.read_text().splitlines()]


def logged_cycles(path: Path) -> list[Cycle]:
    return [Cycle(int(line["id"]), line["type"], line["cause"], from_milliseconds(line["pause"]),
                  *(int(size[:-1]) * KIB for name in ("used", "heap") for size in line[name].split("->")))
            for line in log_lines(path)]
