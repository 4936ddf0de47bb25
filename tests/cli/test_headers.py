"""Each public header compiles alone, in the oldest dialects that a client may use."""

import shutil
import unittest

from command_case import SOURCE, CommandCase

DIALECTS = (("c", "c99"), ("c", "c11"), ("c++", "c++11"))


class Headers(CommandCase):
    def assert_each_compiles(self, compiler: str) -> None:
        # Including it twice tries its guard.
        sources = [self.script(f"{header.stem}.c", f"#include <lucidgc/{header.name}>\n" * 2)
                   for header in (SOURCE / "include/lucidgc").glob("*.h")]
        self.assertIn(self.folder / "lucidgc.c", sources)
        for language, standard in DIALECTS:
            self.output(compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-pedantic",
                        "-Werror", "-S", "-I", SOURCE / "include", *sources)

    @unittest.skipUnless(shutil.which("gcc"), "gcc is not installed")
    def test_with_gcc(self) -> None:
        self.assert_each_compiles("gcc")

    @unittest.skipUnless(shutil.which("clang"), "clang is not installed")
    def test_with_clang(self) -> None:
        self.assert_each_compiles("clang")


if __name__ == "__main__":
    unittest.main()
