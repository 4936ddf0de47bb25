"""Reads every kind of file that the collector writes."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from soaking.setting import COMMAND, PATIENCE_SECONDS, Fault

NAMES = {"log": "gc.log", "jfr": "app.jfr", "verbose-gc": "gc.xml", "tgc": "sizes.tgc", "pprof": "heap.pb",
         "dump": "app.heapsnapshot"}
PPROF_SAMPLE_TYPE, PPROF_STRING = 1, 6


def lucidgc(*arguments: object) -> str:
    words = [str(word) for word in arguments]
    try:
        done = subprocess.run([COMMAND, *words], capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise Fault(f"hang: lucidgc {' '.join(words)}") from None
    if done.returncode:
        raise Fault(f"lucidgc {' '.join(words)} ended with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def varint(data: Iterator[int]) -> int:
    value = 0
    for shift, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * shift
        if byte < 0x80:
            return value
    raise ValueError("it ends inside a field")


def check_profile(path: Path) -> None:
    data = iter(path.read_bytes())
    fields = set()
    for key in data:
        size = varint(data)
        if key & 7 == 2 and len(bytes(byte for _, byte in zip(range(size), data))) < size:
            raise ValueError("it ends inside a field")
        fields.add(key >> 3)
    if not {PPROF_SAMPLE_TYPE, PPROF_STRING} <= fields:
        raise ValueError("it is no profile")


def check_xml(path: Path, is_finished: bool) -> None:
    parser = ElementTree.XMLPullParser(["end"])
    with path.open() as file:
        for lines in iter(lambda: file.readlines(1 << 20), []):
            parser.feed("".join(lines))
            last = lines[-1]
            for event in parser.read_events():
                element = event[-1]
                if isinstance(element, ElementTree.Element):
                    element.clear()
    if not is_finished and "</verbosegc>" not in last:
        parser.feed("</verbosegc>")
    parser.close()


def check_text(path: Path, line_pattern: str) -> None:
    with path.open() as file:
        for line in file:
            if not re.fullmatch(line_pattern, line):
                raise ValueError(f"it has the line {line!r}")


def check_file(path: Path, is_finished: bool) -> None:
    """A process that ends by _exit leaves its files unfinished, and some of them empty."""
    try:
        if not path.stat().st_size:
            if is_finished or path.suffix == ".jfr":
                raise ValueError("it is empty")
        elif path.suffix == ".jfr":
            lucidgc("summary", path)
        elif path.suffix == ".heapsnapshot":
            lucidgc("why", path)
        elif path.suffix == ".xml":
            check_xml(path, is_finished)
        elif path.suffix == ".pb":
            check_profile(path)
        elif path.suffix == ".log":
            check_text(path, r"\[lucidgc \d+\] [\w-]+=[^\[]+\n")
        else:
            check_text(path, r"[ -~]*\n")
    except (OSError, ValueError, ElementTree.ParseError) as error:
        raise Fault(f"{path.name} is unreadable: {error}") from None


def consume_files_of_children(folder: Path) -> None:
    for path in folder.iterdir():
        if re.fullmatch(r"\w+\.\d+(-\d+)?\.\w+", path.name):
            check_file(path, is_finished=False)
            path.unlink()
