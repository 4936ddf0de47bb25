"""The scripts behind make's targets."""

import shutil
import unittest

from command_case import BUILD, SOURCE, CommandCase, Result


class Require(CommandCase):
    """PATH holds only a folder of ours, so that Guile is missing and apt-get is a stand-in."""

    def setUp(self) -> None:
        super().setUp()
        self.script("bin/time", "")
        for tool in ("env", "sort"):
            (self.folder / "bin" / tool).symlink_to(str(shutil.which(tool)))

    def require(self, user: int, *stand_ins: str) -> Result:
        self.script("bin/id", f"#!/bin/sh\necho {user}\n")
        for tool in stand_ins:
            self.script(f"bin/{tool}", f'#!/bin/sh\necho {tool} "$@"\n')
        return self.attempt(SOURCE / "scripts/require", "demo", PATH=f"{self.folder}/bin")

    def test_nothing_happens_when_all_is_there(self) -> None:
        result = self.require(0, "apt-get", "guile-3.0")
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_what_is_missing_is_named_and_then_installed(self) -> None:
        self.assertRegex(self.require(0, "apt-get", "sudo").stdout,
                         "^Installing missing packages: guile-3.0\napt-get update.*\n.* install .* guile")

    def test_an_ordinary_user_goes_through_sudo(self) -> None:
        self.assert_stops(self.require(1000, "apt-get"), 1, "As root, run: apt-get install guile-3.0")
        self.assertRegex(self.require(1000, "sudo").stdout, "\nsudo .*apt-get install .* guile-3.0\n")

    def test_without_apt_the_packages_are_named(self) -> None:
        self.assert_stops(self.require(0), 1, "missing: guile-3.0. There is no apt-get")


class Layers(CommandCase):
    def faults(self, **includes: str) -> list[str]:
        """Of a tree with the real table, in which each of these folders has a file with that include."""
        self.script("docs/architecture.md", (SOURCE / "docs/architecture.md").read_text())
        for folder in (SOURCE / "src").iterdir():
            (self.folder / "src" / folder.name).mkdir(parents=True)
        for name, header in includes.items():
            self.script(f"src/{name}/a.c", f'#include "{header}"\n')
        result = self.attempt(SOURCE / "scripts/layers", self.folder)
        self.assertEqual(result.returncode, bool(result.stderr))
        return result.stderr.splitlines()

    def test_includes_may_point_down(self) -> None:
        self.assertEqual(self.faults(trace="heap/a.h", api="policy/a.h", jvm="os/agent/a.h"), [])

    def test_they_may_not_point_up_or_across_or_into_one_product(self) -> None:
        wrong = {"boehm": "heap/precise/a.h", "heap": "trace/a.h", "jvm": "policy/a.h", "os": "../heap/a.h"}
        self.assertEqual(self.faults(**wrong),
                         [f"src/{name}/a.c may not include {header}" for name, header in wrong.items()])

    def test_a_new_folder_must_be_described(self) -> None:
        self.assertRegex(self.faults(extra="os/a.h")[0], "^src/extra is in only one")


class Demo(CommandCase):
    def test_guile_gives_the_same_output_on_both_collectors(self) -> None:
        (self.folder / "bin").symlink_to(BUILD / "bin")
        report = self.output(SOURCE / "scripts/demo", self.folder, "2")
        self.assertRegex(report, r"(?s)Solved 2 puzzles.*\nBoehm +\d.*\nlucidgc +\d")

    def test_different_output_fails_the_demo(self) -> None:
        self.script("bin/lucidgc", "#!/bin/sh\necho something else\n")
        result = self.attempt(SOURCE / "scripts/demo", self.folder, "0")
        self.assertEqual(result.returncode, 1)
        self.assertIn("different output", result.stderr)


if __name__ == "__main__":
    unittest.main()
