"""Reads a verbose GC log, and checks on the way what the schema cannot: order, IDs and their links."""

import os
import re
import subprocess
from datetime import datetime, timezone
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .case import only
from .cycles import Cycle, from_milliseconds

SCHEMA = os.environ.get("LUCIDGC_TEST_VERBOSEGC_SCHEMA")
NAMESPACE = "{http://www.ibm.com/j9/verbosegc}"

BODY = "gc-start allocation-stats (gc-op )+(heap-resize )?gc-end "
CYCLE = f"(percolate-collect )?comment cycle-start {BODY}cycle-end "
PAUSE = (f"exclusive-start (af-start {CYCLE}allocation-(un)?satisfied af-end |sys-start {CYCLE}sys-end )"
         "exclusive-end ")
IDLE_CYCLE = "sys-start comment cycle-start cycle-end sys-end "
ORDER = re.compile(f"comment initialized ({PAUSE}|{IDLE_CYCLE}|heap-resize |out-of-memory )*")


def lint(path: Path) -> None:
    result = subprocess.run(["xmllint", "--noout", *(["--schema", SCHEMA] if SCHEMA else []), str(path)],
                            capture_output=True, text=True, errors="replace", check=False)
    assert result.returncode == 0, result.stderr[:2000]


def seconds_of(stanza: Element) -> float:
    time = datetime.strptime(stanza.attrib["timestamp"], "%Y-%m-%dT%H:%M:%S.%f")
    return time.replace(tzinfo=timezone.utc).timestamp()


def usage_of(memory: Element) -> tuple[int, int]:
    """Used and total."""
    return int(memory.attrib["total"]) - int(memory.attrib["free"]), int(memory.attrib["total"])


class VerboseLog:
    def __init__(self, path: Path) -> None:
        lint(path)
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        self.root = ElementTree.parse(path, parser).getroot()
        assert self.root.tag == f"{NAMESPACE}verbosegc"
        for element in self.root.iter():
            element.tag = element.tag.removeprefix(NAMESPACE) if isinstance(element.tag, str) else "comment"
        self.check_order()
        self.check_links()
        self.check_memory()

    def check_order(self) -> None:
        tags = "".join(f"{stanza.tag} " for stanza in self.root)
        match = ORDER.match(tags)
        end = match.end() if match else 0
        assert end == len(tags), f"stanzas out of order: {tags[end:end + 400]}"
        times = [seconds_of(stanza) for stanza in self.root if "timestamp" in stanza.attrib]
        assert times == sorted(times), "time runs backwards"

    def check_links(self) -> None:
        ids = [int(element.attrib["id"]) for element in self.root.iter() if "id" in element.attrib]
        assert ids == sorted(set(ids)), "the IDs do not rise"
        context = None
        for stanza in self.root:
            if stanza.tag == "cycle-start":
                assert stanza.get("contextid") == "0"
                context = stanza
            elif stanza.tag in ("gc-start", "gc-op", "gc-end", "cycle-end"):
                assert context is not None and stanza.get("contextid") == context.get("id"), stanza.attrib
                assert stanza.tag == "gc-op" or stanza.get("type") == context.get("type"), stanza.attrib

    def check_memory(self) -> None:
        for memory in (*self.root.iter("mem-info"), *self.root.iter("mem")):
            used, total = usage_of(memory)
            assert 0 <= used <= total, memory.attrib
            assert int(memory.attrib["percent"]) == (total - used) * 100 // max(total, 1), memory.attrib
            parts = [usage_of(part) for part in memory.findall("mem")]
            assert not parts or tuple(map(sum, zip(*parts))) == (used, total), memory.attrib

    def all(self, tag: str) -> list[Element]:
        return list(self.root.iter(tag))

    def numbers(self, tag: str, attribute: str) -> list[int]:
        return [int(element.attrib[attribute]) for element in self.all(tag)]

    def attribute(self, name: str) -> str:
        return only(item.attrib["value"] for item in self.all("attribute") if item.get("name") == name)

    def pid(self) -> int:
        return int(self.attribute("processId"))

    def cycles(self) -> list[Cycle]:
        cycles: list[Cycle] = []
        for stanza in self.root:
            if found := re.fullmatch(r" gcId=(\d+) cause=(\S+) ", stanza.text or ""):
                cycles.append(Cycle(int(found[1]), "", found[2], 0, 0, 0, 0, 0))
            elif stanza.tag == "cycle-start":
                cycles[-1] = cycles[-1]._replace(type=stanza.attrib["type"])
            elif stanza.tag == "gc-start":
                used, total = usage_of(stanza[0])
                cycles[-1] = cycles[-1]._replace(used_before=used, total_before=total)
            elif stanza.tag == "gc-end":
                used, total = usage_of(stanza[0])
                cycles[-1] = cycles[-1]._replace(used_after=used, total_after=total)
            elif stanza.tag == "exclusive-end":
                cycles[-1] = cycles[-1]._replace(pause_ns=from_milliseconds(stanza.attrib["durationms"]))
        return cycles

    def ids(self) -> list[int]:
        return [cycle.id for cycle in self.cycles()]
