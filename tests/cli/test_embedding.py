"""Programs outside the checkout that build against liblucidgc."""

import json
import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from command_case import BUILD, COMMAND, COMPILER, SOURCE, CommandCase

COMPILERS = {"c": COMPILER, "c++": "c++"}


class ClientCase(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.client = self.folder / "client"
        shutil.copytree(SOURCE / "tests/cli/client", self.client)
        self.version = self.output(COMMAND, "--version").split()[1]

    def assert_runs(self, program: Path, *loaded: Path) -> None:
        self.assertEqual(self.output(program).splitlines(),
                         [self.version, *(str(path.resolve(strict=True)) for path in loaded)])

    def build(self, project: str, *settings: str) -> Path:
        build = self.folder / "build"
        self.output("cmake", "-S", self.client / project, "-B", build, *settings, CC=COMPILER)
        self.output("cmake", "--build", build, "--parallel", str(len(os.sched_getaffinity(0))))
        return build


class Installed(ClientCase):
    def setUp(self) -> None:
        super().setUp()
        self.output("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.tree = (self.folder / "first").rename(self.folder / "moved")

    def pkg_config(self, *question: str) -> list[str]:
        return shlex.split(self.output("pkg-config", *question, "lucidgc",
                                       PKG_CONFIG_PATH=f"{self.tree}/lib/pkgconfig"))

    def compile(self, language: str, *flags: str) -> Path:
        self.output(COMPILERS[language], "-x", language, self.client / "client.c", "-o", "program", *flags)
        return self.folder / "program"

    def test_pkg_config_reports_the_version(self) -> None:
        self.assertEqual(self.pkg_config("--modversion"), [self.version])

    def test_pkg_config_links_shared(self) -> None:
        for language in COMPILERS:
            self.assert_runs(self.compile(language, *self.pkg_config("--cflags", "--libs")),
                             self.tree / "lib/liblucidgc.so.0")

    def test_pkg_config_links_static(self) -> None:
        for language in COMPILERS:
            self.assert_runs(self.compile(language, "-static",
                                          *self.pkg_config("--static", "--cflags", "--libs")))

    def assert_finds_both_targets(self, language: str) -> None:
        build = self.build("installed", f"-DLANGUAGE={language}", f"-DCMAKE_PREFIX_PATH={self.tree}")
        self.assert_runs(build / "shared", self.tree / "lib/liblucidgc.so.0")
        self.assert_runs(build / "static")

    def test_a_c_project_finds_the_package(self) -> None:
        self.assert_finds_both_targets("C")

    def test_a_cpp_project_finds_the_package(self) -> None:
        self.assert_finds_both_targets("CXX")


class Fetched(ClientCase):
    def publish(self) -> str:
        """The URL of a repository with the sources as they are now, committed or not."""
        repository = self.folder / "repository"
        git: tuple[str | Path, ...] = ("git", "--git-dir", repository, "--work-tree", SOURCE,
                                       "-c", "user.name=test", "-c", "user.email=test@example.org")
        self.output("git", "init", "--bare", "--initial-branch=main", repository)
        self.output(*git, "add", "CMakeLists.txt", "LICENSE", "bench", "cmake", "docs", "examples", "include",
                    "src", "tests")
        self.output(*git, "commit", "--message=Publish")
        return repository.as_uri()

    def test_a_parent_gets_an_optimised_library_and_nothing_else(self) -> None:
        build = self.build("embedded", f"-DURL={self.publish()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        ours = build / "_deps/lucidgc-build"
        self.assert_runs(build / "shared", ours / "lib/liblucidgc.so.0")
        self.assert_runs(build / "static")

        for entry in json.loads((build / "compile_commands.json").read_text()):
            if Path(entry["file"]).name == "client.c":
                self.assertNotRegex(entry["command"], " -[DOWfg]| -std")
            else:
                self.assertRegex(entry["file"], "/lucidgc-src/src/(?!boehm/|cli/)")
                self.assertIn("-O2", entry["command"].split())
        headers = "".join(path.read_text() for path in ours.rglob("*.o.d"))
        self.assertIn("lucidgc/base.h", headers)
        self.assertNotIn("/gc/gc.h", headers)

        cache = (build / "CMakeCache.txt").read_text()
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", cache)
        self.assertEqual(re.findall(r"^(?:CPACK|CMOCKA|BOEHM|BENCH|_?Python3)_\w*", cache, re.MULTILINE), [])
        self.output("cmake", "--install", build, "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())


if __name__ == "__main__":
    unittest.main()
