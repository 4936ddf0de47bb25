"""Commands, flags, options and their other spellings, from the help that the parsers' tables make."""

import re
from collections.abc import Iterator

from .tools import COMMAND, SOURCE, output

FLAG = re.compile(r"  (?:(-\w), )?(--[a-z-]+)( [A-Z:]+\b| [a-z|]+(?=  ))?")
SPELLING = re.compile(r"    (-[Xv]\S+)")
CHOICES = re.compile(r" {20,}one of ((?:[a-z]+,\s+)+[a-z]+)")
VERB = re.compile(r"^  ([a-z][a-z|]*(?: [a-z|]+)?)(?: \[?[A-Z]|  )", re.MULTILINE)


def flags_of(name: str, text: str) -> Iterator[str]:
    flag = ""
    for line in re.sub(r",\n +", ", ", text).splitlines():
        if found := FLAG.match(line):
            short, flag, value = found.groups("")
            values = [f" {each}" for each in value.strip().split("|")] if value else [""]
            yield from (f"{name} {spelling}{each}" for spelling in filter(None, (short, flag))
                        for each in values)
        elif found := SPELLING.match(line):
            yield f"{name} {found[1]} is {flag}"
        elif found := CHOICES.match(line):
            yield from (f"{name} {flag} {choice}" for choice in found[1].split(", "))


def facts() -> Iterator[str]:
    commands = output(COMMAND, "--help").partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        text = output(COMMAND, "help", name)
        yield name
        yield from flags_of(name, text)
        if name == "ctl":
            yield from (f"ctl PID {verb}" for verb in VERB.findall(text))
    for source in (SOURCE / "src").rglob("*.c"):
        pattern = r'(?:getenv|is_set|is_on|read_size|read_number)\("((?:GC|LUCIDGC)_\w+)"'
        yield from (f"variable {name}" for name in re.findall(pattern, source.read_text()))
