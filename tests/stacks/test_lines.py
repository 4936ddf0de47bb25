"""Files and lines, against readelf and addr2line."""

import os
import random
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

DESCRIBE = os.environ["DESCRIBE"]
SOURCES = Path(__file__).resolve().parents[2] / "src"
# The first has a sequence of several slices, and the second has lines from a header.
UNITS = ["os/demangle/demangle_print.c", "os/unwind/frame_bytes.c"]
Place = tuple[str, str, int]


def run(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True, text=True,
                          errors="replace", cwd=SOURCES, timeout=100).stdout


def describe(library: Path, offsets: list[int]) -> list[Place]:
    lines = run(DESCRIBE, library, text="".join(f"{offset:x}\n" for offset in offsets)).split("\n")[:-1]
    return [(function, file, int(line)) for function, file, line in (line.split("\t") for line in lines)]


def line_table(library: Path) -> dict[int, tuple[str, int]]:
    """The file's name and the line at the first and last byte of each row, but for discarded code."""
    table: dict[int, tuple[str, int]] = {}
    sequence: list[tuple[int, str, str]] = []
    decoded = run("readelf", "--wide", "--debug-dump=decodedline", library)
    for file, line, address in re.findall(r"^(\S+) +(\d+|-) +(0x[0-9a-f]+|0)\b", decoded, re.MULTILINE):
        sequence.append((int(address, 16), os.path.basename(file), line))
        if line == "-":
            for (start, name, number), (end, _, _) in zip(sequence, sequence[1:]):
                if sequence[0][0] and start < end:
                    table[start] = table[end - 1] = (name if int(number) else "", int(number))
            sequence = []
    return table


class Lines(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def build(self, *options: str, compiler: str = "gcc") -> Path:
        library = self.folder / "library.so"
        run(compiler, "-shared", "-fPIC", "-g", "-D_GNU_SOURCE", "-I.", *options, *UNITS, "-o", library)
        return library

    def assert_as_readelf(self, library: Path) -> list[Place]:
        table = line_table(library)
        self.assertGreater(len(table), 100)
        places = describe(library, list(table))
        for (offset, expected), (_, file, line) in zip(table.items(), places, strict=True):
            self.assertEqual((os.path.basename(file), line), expected, hex(offset))
        return places

    def assert_paths(self, places: list[Place], are_absolute: bool) -> None:
        paths = {os.path.normpath(file) for _, file, _ in places}
        for name in [*UNITS, "os/unwind/frame_bytes.h"]:
            self.assertIn(str(SOURCES / name) if are_absolute else name, paths)

    def test_every_version_from_gcc(self) -> None:
        for version in 2, 3, 4, 5:
            with self.subTest(version):
                self.assert_paths(self.assert_as_readelf(self.build(f"-gdwarf-{version}")), version == 5)

    def assert_outermost_as_addr2line(self, library: Path) -> None:
        table = line_table(library)
        answers = run("addr2line", "-a", "-i", "-s", "-e", library, text="\n".join(map(hex, table)))
        chains = [re.findall(r"^(\S*):(\S+)", answer, re.MULTILINE) for answer in answers.split("0x")[1:]]
        self.assertGreater(sum(len(chain) > 2 for chain in chains), 50)
        for offset, chain, (_, file, line) in zip(table, chains, describe(library, list(table)), strict=True):
            if len(chain) > 1 and chain[-1][1] == "?":
                continue
            expected = (chain[-1][0], int(chain[-1][1])) if len(chain) > 1 else table[offset]
            self.assertEqual((os.path.basename(file), line), expected, hex(offset))

    def test_inlined_code_has_the_line_of_the_outermost_call(self) -> None:
        for options in ["-gdwarf-3"], ["-gdwarf-5"], ["-gdwarf-5", "-ffunction-sections"]:
            with self.subTest(options):
                self.assert_outermost_as_addr2line(self.build("-O1", *options))

    @unittest.skipUnless(shutil.which("clang"), "Clang is not installed")
    def test_inlined_code_from_clang_is_the_same_in_either_version(self) -> None:
        library = self.build("-O1", "-gdwarf-4", compiler="clang")
        self.assert_outermost_as_addr2line(library)
        offsets = list(line_table(library))
        lines = [place[2] for place in describe(library, offsets)]
        library = self.build("-O1", "-gdwarf-5", compiler="clang")
        self.assertEqual([place[2] for place in describe(library, offsets)], lines)

    def test_offsets_of_64_bits(self) -> None:
        self.assert_as_readelf(self.build("-gdwarf64", "-gno-as-loc-support"))

    @unittest.skipUnless(shutil.which("clang"), "Clang is not installed")
    def test_every_version_from_clang(self) -> None:
        for version in 2, 3, 4, 5:
            with self.subTest(version):
                library = self.build(f"-gdwarf-{version}", "-ffunction-sections", compiler="clang")
                self.assert_paths(self.assert_as_readelf(library), version == 5)

    def test_discarded_code_lends_its_lines_to_nothing(self) -> None:
        script = self.folder / "exports"
        script.write_text("{ global: frame_*; local: *; };")
        library = self.build("-ffunction-sections", f"-Wl,--gc-sections,--version-script={script}")
        self.assert_as_readelf(library)
        self.assertEqual({place[2] for place in describe(library, list(range(64)))}, {0})

    def split(self, library: Path) -> Path:
        debug = self.folder / "library.debug"
        run("objcopy", "--only-keep-debug", library, debug)
        run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", library)
        return debug

    def test_a_separate_file_counts_only_if_it_is_of_the_same_build(self) -> None:
        (self.folder / ".debug").mkdir()
        for build_id in "sha1", "none":
            with self.subTest(build_id):
                option = f"-Wl,--build-id={build_id}"
                other = self.split(self.build(option, "-fstack-protector-all")).read_bytes()
                library = self.build(option)
                offsets = list(line_table(library))[::20]
                whole = describe(library, offsets)
                debug = self.split(library)
                self.assertEqual(describe(library, offsets), whole)
                hidden = debug.rename(self.folder / ".debug" / debug.name)
                self.assertEqual(describe(library, offsets), whole)
                hidden.write_bytes(other)
                self.assertEqual({place[1:] for place in describe(library, offsets)}, {("", 0)})

    def test_compressed_lines_leave_the_function(self) -> None:
        library = self.build("-gz")
        places = describe(library, list(line_table(library))[::20])
        self.assertIn(("print_head_by_kind", "", 0), places)
        self.assertEqual({place[2] for place in places}, {0})

    def test_a_damaged_table_does_no_harm(self) -> None:
        choices = random.Random(1)
        for version in 4, 5:
            library = self.build("-O1", f"-gdwarf-{version}")
            offsets = list(line_table(library))[::50]
            functions = [place[0] for place in describe(library, offsets)]
            sections = re.findall(r"\.debug_(?:line|info|abbrev|ranges|rnglists) +\w+ +\w+ (\w+) (\w+)",
                                  run("readelf", "--wide", "--sections", library))
            sound = library.read_bytes()
            for _ in range(200):
                start, size = (int(digits, 16) for digits in choices.choice(sections))
                damaged = bytearray(sound)
                for _ in range(choices.randint(1, 8)):
                    position = start + choices.randrange(choices.choice([size, 80]))
                    damaged[position] = choices.choice([0, 0xFF, choices.randrange(256)])
                library.write_bytes(damaged)
                self.assertEqual([place[0] for place in describe(library, offsets)], functions)

    def test_parts_that_many_entries_share_are_not_read_for_each(self) -> None:
        """Without bounds each case would take 10^10 steps or more."""
        def unit(entries: bytes) -> bytes:
            return struct.pack("<IHIB", 12 + len(entries), 4, 0, 8) + b"\1" + bytes(4) + entries

        many = 200_000
        root = b"\1\x11\1\x10\x17\0\0"
        call_with_ranges = b"\2\x1d\0\x59\x0b\x55\x17\0\0"
        cases = {"ranges": (root + call_with_ranges, unit((b"\2\7" + bytes(4)) * many)),
                 "attributes": (root + b"\2\x34\0" + b"\x3f\x19" * many + b"\0\0", unit(b"\2" * many)),
                 "abbreviations": (root + call_with_ranges * many, unit(b"") * many)}
        library = self.build("-gdwarf-4", "-ffunction-sections")
        offsets = list(line_table(library))[::50]
        expected = describe(library, offsets)
        for name, (abbreviations, entries) in cases.items():
            with self.subTest(name):
                for section, data in (("abbrev", abbreviations + b"\0"), ("info", entries),
                                      ("ranges", struct.pack("<QQ", 1, 1) * many + bytes(16))):
                    (self.folder / section).write_bytes(data)
                    run("objcopy", f"--update-section=.debug_{section}={self.folder / section}", library)
                self.assertEqual(describe(library, offsets), expected)


if __name__ == "__main__":
    unittest.main()
