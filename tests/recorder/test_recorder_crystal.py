"""Crystal's compiler, and a program that it has compiled, read by every JDK."""

import shutil
import unittest
from pathlib import Path

from recorded.case import BOEHM, Setup, skip_entry, under
from recorded.jdk import EVERY_JDK, JDK
from recorded.programs import Program, ProgramCase
from recorded.views import VIEWING_JDKS


class Crystal(ProgramCase):
    executable: Path

    @under(BOEHM)
    def test_the_readers_show_the_cycles_of_the_compiler_and_of_its_program(self) -> None:
        self.executable = self.folder / "lists"
        # With one thread it forks no children, whose cycles would share the log.
        command = ["crystal", "build", "--no-debug", "--threads", "1", "-o", str(self.executable),
                   str(Path(__file__).with_name("lists.cr"))]
        self.run_program(Program(command, "crystal", "crystal", False), CRYSTAL_CACHE_DIR=str(self.folder))
        self.check_print(JDK)
        self.check_xml()
        self.check_its_program()

    @under(BOEHM, Setup("boehm", "nogc"))
    def check_its_program(self) -> None:
        self.run_program(Program([self.executable], "lists", r"lists\."))
        self.check_xml()
        for jdk in EVERY_JDK:
            self.check_print(jdk)
            self.check_json(jdk)
        for jdk in VIEWING_JDKS:
            self.check_views(jdk)


if __name__ == "__main__":
    if not shutil.which("crystal"):
        skip_entry("there is no crystal on PATH")
    unittest.main()
