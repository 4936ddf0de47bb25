"""Leaks planted among ten times as much garbage, in unmodified programs of three languages."""

import os
import unittest
from pathlib import Path

from command_case import COMPILER
from top_case import HERE, Json, TopCase

# Each leaked type has one site, so the census makes its estimate exact. Samples alone are off by 9%.
TOLERANCE = 0.005


class Leaks(TopCase):
    def assert_grows_most(self, path: Path, name: str) -> None:
        self.assertEqual(self.top(path, "--by=growth")["types"][0]["name"], name, self.text(path))

    def assert_site(self, site: Json, function: str, caller: str, leaked_bytes: int) -> None:
        self.assertIn(function, site["function"])
        self.assertEqual(site["stacks"][0]["callers"][0]["function"], caller)
        self.assertAlmostEqual(site["live_bytes"], leaked_bytes, delta=TOLERANCE * leaked_bytes)

    def assert_line(self, site: Json, source: str) -> None:
        self.assertEqual(Path(site["file"]).name, source)
        self.assertIn("the leak", (HERE / source).read_text().splitlines()[site["line"] - 1])

    def test_c(self) -> None:
        self.output(COMPILER, "-g", "-O2", HERE / "leak.c", "-o", "leak", "-lgc")
        path, leaked = self.record("./leak")
        self.assert_grows_most(path, "normal 96 B")
        table, leak = self.top(path, "--sites")["sites"][:2]
        self.assertEqual(table["function"], "build_table")
        self.assert_site(leak, "remember_session", "serve", int(leaked))
        self.assert_line(leak, "leak.c")

        path, _ = self.record("./leak", "let go")
        self.assertLess(dict(self.column(path, "bytes")).get("normal 96 B", 0), int(leaked) / 100)
        self.assert_grows_most(path, "normal 96 B")

    def test_cxx(self) -> None:
        for optimization in ("-O0", "-O2"):
            self.output(os.environ.get("CXX", "g++"), "-g", optimization, HERE / "leak.cc", "-o", "leak",
                        "-lgc")
            path, leaked = self.record("./leak")
            self.assert_grows_most(path, "shop::Order")
            catalogue, leak, receipts = self.top(path, "--sites")["sites"][:3]
            self.assertIn("shop::load_catalogue", catalogue["function"])
            self.assert_site(leak, "shop::place_order", "main", int(leaked))
            self.assert_line(leak, "leak.cc")
            self.assertIn("shop::keep_receipt", receipts["function"])

    def test_guile(self) -> None:
        path, _ = self.record("guile", "--no-auto-compile", HERE / "leak.scm")
        self.assertEqual(self.column(path, "bytes")[0][0], "pair")
        self.assert_grows_most(path, "vector")


if __name__ == "__main__":
    unittest.main()
