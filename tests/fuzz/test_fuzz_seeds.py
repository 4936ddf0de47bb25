"""Each harness still builds, and its seeds get past the parser's first checks."""

import unittest

import seeds
from command_case import BUILD, CommandCase


class Seeds(CommandCase):
    def test_every_harness_accepts_its_seeds_and_refuses_rubbish(self) -> None:
        variables = seeds.variables(self.folder)
        rubbish = seeds.write([b"rubbish!"], self.folder / "rubbish")
        for name, make in seeds.SEEDS.items():
            with self.subTest(name):
                harness = BUILD / f"tests/fuzz/fuzz_{name}"
                self.output(harness, *seeds.write(make(self.folder), self.folder / name), **variables)
                self.assert_stops(self.attempt(harness, *rubbish, **variables), 1, "was refused")


if __name__ == "__main__":
    unittest.main()
