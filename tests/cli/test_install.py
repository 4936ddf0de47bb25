"""The installed tree, linking against it, and the Debian package."""

import shlex
import shutil
import unittest
from pathlib import Path

from command_case import BUILD, CommandCase

LIBRARY_FILES = {"libgc.so.1", "libgc.so", "libgc.a", "bdw-gc.pc"}
PRECISE_FILES = ("include/lucidgc/lucidgc.h", "lib/liblucidgc.so", "lib/liblucidgc.so.0", "lib/liblucidgc.a",
                 "lib/pkgconfig/lucidgc.pc", "lib/cmake/lucidgc/lucidgcConfig.cmake")


class TreeCase(CommandCase):
    def assert_works_and_keeps_to_itself(self, tree: Path) -> None:
        self.assertEqual({path.name for path in tree.iterdir()}, {"bin", "include", "lib", "share"})
        self.assertEqual([path for path in (tree / "lib").rglob("*")
                          if "lucidgc" not in str(path.relative_to(tree)) and not path.is_dir()], [])
        for name in PRECISE_FILES:
            self.assertTrue((tree / name).is_file(), name)
        self.assertEqual({path.name for path in (tree / "lib/lucidgc").iterdir()}, LIBRARY_FILES)
        self.assertTrue((tree / "share/man/man1/lucidgc.1").is_file())
        link = self.folder / "link"
        link.symlink_to(tree / "bin/lucidgc")
        self.assertEqual(self.output(link, "run", self.probe("-lgc")), f"{tree}/lib/lucidgc/libgc.so.1")


class MovedTree(TreeCase):
    def setUp(self) -> None:
        super().setUp()
        self.output("cmake", "--install", BUILD, "--prefix", "/opt/lucidgc", DESTDIR=f"{self.folder}/stage")
        self.tree = (self.folder / "stage/opt/lucidgc").rename(self.folder / "moved")
        self.libraries = self.tree / "lib/lucidgc"

    def pkg_config(self, *question: str) -> list[str]:
        answer = self.output("pkg-config", *question, "bdw-gc", PKG_CONFIG_PATH=str(self.libraries))
        return shlex.split(answer)

    def assert_collects_on_lucidgc(self, probe: Path, loaded: str) -> None:
        self.assertEqual(self.output(probe, LUCIDGC_OPTIONS="log=gc.log,verify"), loaded)
        self.assertNotEqual((self.folder / "gc.log").read_text(), "")

    def global_names(self, *arguments: str | Path) -> set[str]:
        return set(self.output("nm", "--defined-only", "--extern-only", "--just-symbols", *arguments).split())

    def test_the_command_finds_its_library(self) -> None:
        self.assert_works_and_keeps_to_itself(self.tree.rename(self.folder / "with a space"))

    def test_a_path_that_the_loader_would_split_is_refused(self) -> None:
        tree = self.tree.rename(self.folder / "a:b")
        self.assert_stops(self.attempt(tree / "bin/lucidgc", "run", "echo", "ran"), 125, "without colons")

    def test_pkg_config_reports_the_version_of_the_interface(self) -> None:
        self.assertEqual(self.pkg_config("--modversion"), ["8.2.2"])

    def test_a_program_linked_shared_needs_no_variable(self) -> None:
        probe = self.probe(*self.pkg_config("--cflags", "--libs"))
        self.assert_collects_on_lucidgc(probe, f"{self.libraries}/libgc.so.1")

    def test_a_program_linked_static_needs_no_tree(self) -> None:
        probe = self.probe("-static", *self.pkg_config("--static", "--cflags", "--libs"))
        shutil.rmtree(self.tree)
        self.assert_collects_on_lucidgc(probe, "")

    def test_the_archive_defines_just_what_the_shared_library_exports(self) -> None:
        names = self.global_names(self.libraries / "libgc.a")
        self.assertIn("GC_malloc", names)
        exported = self.global_names("--dynamic", self.libraries / "libgc.so.1")
        self.assertEqual(names, exported - {"_end"})  # the linker gives each program its own


@unittest.skipUnless(shutil.which("dpkg-deb"), "not a Debian system")
class Package(TreeCase):
    def test_the_package_works_and_leaves_the_system_collector_alone(self) -> None:
        self.output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("lucidgc_*.deb")
        self.assertRegex(self.output("dpkg-deb", "--field", package, "Depends"), r"^libc6 [^,]*$")
        self.assertNotRegex(self.output("dpkg-deb", "--field", package), "Provides|Replaces|Conflicts")
        self.output("dpkg-deb", "--extract", package, "root")
        self.assertEqual([path.name for path in (self.folder / "root").iterdir()], ["usr"])
        self.assert_works_and_keeps_to_itself(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
