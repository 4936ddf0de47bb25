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
PARTIAL_PAUSE = f"exclusive-start allocation-taxation {CYCLE}exclusive-end "
OVERLAP_PAUSE = ("exclusive-start (allocation-taxation )?(comment cycle-start )?"
                 "(concurrent-halted (cycle-continue )?)?(concurrent-global-final )?"
                 f"({BODY}|(gc-op )*)(heap-resize )?(cycle-end )?exclusive-end ")
BETWEEN_PAUSES = "concurrent-(kickoff|start|end) |cycle-end "
QUANTA = ("trigger-start comment cycle-start (gc-op |concurrent-halted |heap-resize )*"
          "(cycle-end trigger-end |$)")
ORDER = re.compile(f"comment initialized ({PAUSE}|{IDLE_CYCLE}|{PARTIAL_PAUSE}|{OVERLAP_PAUSE}|"
                   f"{BETWEEN_PAUSES}|{QUANTA}|heap-resize |out-of-memory )*")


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
        open_types: dict[str, str] = {}
        for stanza in self.root:
            context = stanza.get("contextid")
            if stanza.tag == "cycle-start":
                assert context == "0" and len(open_types) < 2, stanza.attrib
                open_types[stanza.attrib["id"]] = stanza.attrib["type"]
            elif stanza.tag == "cycle-continue":
                assert context and open_types[context] == stanza.get("oldtype"), stanza.attrib
                open_types[context] = stanza.attrib["newtype"]
            elif context or stanza.tag in ("gc-start", "gc-op", "gc-end", "cycle-end"):
                # A local cycle has one pause, so nothing of the cycle around it comes in between.
                assert context == list(open_types)[-1], stanza.attrib
                kind = open_types[context]
                assert stanza.tag == "gc-op" or stanza.get("type", kind) == kind, stanza.attrib
                if stanza.tag == "cycle-end":
                    del open_types[context]

    def check_memory(self) -> None:
        for memory in (*self.root.iter("mem-info"), *self.root.iter("mem")):
            used, total = usage_of(memory)
            assert 0 <= used <= total, memory.attrib
            assert int(memory.attrib["percent"]) == (total - used) * 100 // max(total, 1), memory.attrib
            parts = [usage_of(part) for part in memory.findall("mem")]
            if [part.get("type") for part in memory.findall("mem")] == ["eden"]:
                assert parts[0][0] <= used and parts[0][1] <= total, memory.attrib
                continue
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
        """In the order of their ends. A concurrent one is measured where its marking ends, and last."""
        ended: list[Cycle] = []
        cycles: list[Cycle] = []
        marked: set[int] = set()
        has_ended_in_pause = False
        for stanza in self.root:
            if found := re.fullmatch(r" gcId=(\d+) cause=(\S+) ", stanza.text or ""):
                cycles.append(Cycle(int(found[1]), "", found[2], 0, 0, 0, 0, 0))
            elif stanza.tag == "cycle-start":
                cycles[-1] = cycles[-1]._replace(type=stanza.attrib["type"])
            elif stanza.tag == "gc-start" and cycles[-1].id not in marked:
                used, total = usage_of(stanza[0])
                cycles[-1] = cycles[-1]._replace(used_before=used, total_before=total)
            elif stanza.tag == "gc-op" and stanza.get("type") == "mark":
                marked.add(cycles[-1].id)
            elif stanza.tag == "gc-end":
                used, total = usage_of(stanza[0])
                cycles[-1] = cycles[-1]._replace(used_after=used, total_after=total)
            elif stanza.tag in ("cycle-end", "exclusive-start"):
                has_ended_in_pause = stanza.tag == "cycle-end"
                ended += [cycles.pop()] if has_ended_in_pause else []
            elif stanza.tag == "exclusive-end":
                owners = ended if has_ended_in_pause else cycles
                pause_ns = owners[-1].pause_ns + from_milliseconds(stanza.attrib["durationms"])
                owners[-1] = owners[-1]._replace(pause_ns=pause_ns)
        return ended

    def ids(self) -> list[int]:
        return [cycle.id for cycle in self.cycles()]
