"""Each module lists one part of the public surface as it is now, one fact on a line."""

from collections.abc import Callable, Iterable

from . import command, headers, outputs, symbols
from .tools import FOLDER

PARTS: dict[str, Callable[[], Iterable[str]]] = {
    "symbols": symbols.facts, "headers": headers.facts, "command": command.facts, "outputs": outputs.facts}


def recorded(part: str) -> set[str]:
    return set((FOLDER / f"recorded/{part}.txt").read_text().splitlines())


def record(part: str, lines: set[str]) -> None:
    (FOLDER / f"recorded/{part}.txt").write_text("".join(f"{line}\n" for line in sorted(lines)))
