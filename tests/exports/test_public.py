"""The libraries' lgc_ names, against the functions that the headers declare."""

import os
import re
import subprocess
import unittest
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include/lucidgc"
LIBRARIES = Path(os.environ["BUILD_DIRECTORY"]) / "lib"


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True,
                          env=os.environ | {"LC_ALL": "C"}).stdout


def declared(*headers: Path) -> set[str]:
    text = output(os.environ.get("CC", "cc"), "-E", "-P", *headers)
    return set(re.findall(r'visibility\("default"\)\)\)[^;(]*\b(\w+)\(', text))


def defined(*arguments: str | Path) -> set[str]:
    return set(output("nm", "--defined-only", "--extern-only", "--just-symbols", *arguments).split())


class Public(unittest.TestCase):
    def test_one_header_declares_everything(self) -> None:
        self.assertEqual(declared(HEADERS / "lucidgc.h"), declared(*HEADERS.glob("*.h")))

    def test_the_shared_library_exports_just_what_is_declared(self) -> None:
        self.assertEqual(defined("--dynamic", LIBRARIES / "liblucidgc.so"), declared(HEADERS / "lucidgc.h"))

    def test_the_archive_defines_just_what_is_declared(self) -> None:
        self.assertEqual(defined(LIBRARIES / "liblucidgc.a"), declared(HEADERS / "lucidgc.h"))

    def test_the_drop_in_exports_just_the_management_functions(self) -> None:
        names = {name for name in defined("--dynamic", LIBRARIES / "lucidgc/libgc.so.1")
                 if name.startswith("lgc_")}
        self.assertIn("lgc_version", names)
        self.assertEqual(names, declared(HEADERS / "management.h"))

    def test_the_shared_library_has_its_name_and_needs_only_libc(self) -> None:
        headers = output("objdump", "--private-headers", LIBRARIES / "liblucidgc.so")
        entries = re.findall(r"^ *(NEEDED|SONAME) +(?!ld-linux)(\S+)$", headers, re.MULTILINE)
        self.assertEqual(sorted(entries), [("NEEDED", "libc.so.6"), ("SONAME", "liblucidgc.so.0")])


if __name__ == "__main__":
    unittest.main()
