"""Files of every version of the formats open, whole."""

import json
import re
import tarfile
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from facts.samples import ARCHIVE, run_jvm, run_shop
from facts.tools import COMMAND, FOLDER, output

VERSIONS = sorted((FOLDER / "stored").iterdir(), key=lambda folder: int(folder.name))
TEXTS = ("cycles.log", "statistics.txt")


def cut_to(value: object, pattern: object) -> object:
    """Without the keys that have been added since."""
    if isinstance(value, dict) and isinstance(pattern, dict):
        return {key: cut_to(value[key], pattern[key]) for key in pattern if key in value}
    if isinstance(value, list) and isinstance(pattern, list) and len(value) == len(pattern):
        return [cut_to(*pair) for pair in zip(value, pattern)]
    return value


def kinds_of_content(folder: Path) -> tuple[object, ...]:
    """What another program's reader goes by."""
    with tarfile.open(folder / ARCHIVE) as archive:
        members = archive.getnames()
    profile = output("protoc", "--decode_raw", given=(folder / "heap.pprof").read_bytes()).splitlines()
    return (members, (folder / "collector.jfr").read_bytes()[:8],
            json.loads((folder / "heap.heapsnapshot").read_text())["snapshot"]["meta"],
            {line.split()[0].rstrip(":") for line in profile if line[0].isdigit()},
            ElementTree.parse(folder / "verbose.xml").getroot().tag,
            *(set(re.findall(r"[a-z]{4,}", (folder / name).read_text())) for name in TEXTS))


class Stored(unittest.TestCase):
    def test_each_file_reads_as_it_did(self) -> None:
        self.assertTrue(VERSIONS)
        for folder in VERSIONS:
            for words, expected in json.loads((folder / "readings.json").read_text()).items():
                with self.subTest(version=folder.name, words=words):
                    found = json.loads(output(COMMAND, *words.split(), folder=folder))
                    self.assertEqual(cut_to(found, expected), expected)

    def test_each_file_makes_a_report_that_names_what_fills_the_heap(self) -> None:
        for folder in VERSIONS:
            page = output(COMMAND, "report", "collector.jfr", "--dump", "heap.heapsnapshot", folder=folder)
            self.assertIn("place_order", page)
            self.assertIn("pending_orders", page)
            self.assertRegex(output(COMMAND, "report", ARCHIVE, folder=folder),
                             r"ran out of heap.{0,300}Failures\$Receipt")

    def test_the_newest_version_is_what_is_written(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            run_shop(Path(scratch))
            run_jvm(Path(scratch))
            self.assertEqual(kinds_of_content(Path(scratch)), kinds_of_content(VERSIONS[-1]))


if __name__ == "__main__":
    unittest.main()
