"""The names by which scripts and other tools pick values out of what is written."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from .samples import run_shop
from .tools import COMMAND, ENVIRONMENT, SHOP, output


def keys_of(value: object, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_of(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_of(inner, f"{path}[]")


def jfr_fields(folder: Path) -> Iterator[str]:
    metadata = output("jfr", "metadata", folder / "collector.jfr")
    for name, body in re.findall(r'^@Name\("(\S+)"\)$.*?^class [^{]*\{(.*?)^\}', metadata, re.M | re.S):
        yield from (f"jfr {name}: {field}" for field in re.findall(r"^ +([^@ ].*);$", body, re.MULTILINE))


def xml_attributes(folder: Path) -> Iterator[str]:
    for element in ElementTree.parse(folder / "verbose.xml").iter():
        tag = element.tag.rpartition("}")[2]
        yield from (f"verbose-gc <{tag}> {name}".rstrip() for name in element.attrib or [""])


def file_facts(folder: Path) -> Iterator[str]:
    yield from jfr_fields(folder)
    yield from xml_attributes(folder)
    yield from (f"log {key}" for key in re.findall(r" ([a-z-]+)=", (folder / "cycles.log").read_text()))
    columns = output(COMMAND, "convert", "collector.jfr", "--to", "csv", folder=folder).splitlines()[0]
    yield from (f"csv column {number} {name}" for number, name in enumerate(columns.split(","), 1))


def process_facts() -> Iterator[str]:
    with subprocess.Popen([COMMAND, "run", "--", SHOP, "wait"], env=ENVIRONMENT, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shop:
        assert shop.stdout and shop.stdout.readline() == "ready\n"
        yield from keys_of(json.loads(output(COMMAND, "stat", str(shop.pid), "--json")), "stat --json: ")
        metrics = output(COMMAND, "metrics", str(shop.pid))
    for name, labels in re.findall(r"^(\w+)(\{.*\})? ", metrics, re.MULTILINE):
        yield f"metric {name} " + ",".join(re.findall(r'(\w+)="', labels))
    yield from (f"metric {name} is a {kind}" for name, kind in re.findall(r"# TYPE (\w+) (\w+)", metrics))


def facts() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        run_shop(Path(scratch))
        yield from file_facts(Path(scratch))
    yield from (fact.rstrip() for fact in process_facts())
