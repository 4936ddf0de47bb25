"""why names the global behind a leak in an unmodified program."""

import unittest

from why_case import WhyCase


class Leaks(WhyCase):
    def test_a_list_in_c(self) -> None:
        dump, leaked_bytes = self.plant("leak.c")
        first = self.retainers(dump)[0]
        self.assertEqual((first["root"], first["root_kind"], first["guess"]),
                         ("open_sessions", "Globals", False))
        self.assertAlmostEqual(first["retained"]["bytes"] / leaked_bytes, 1, delta=0.02)

    def test_a_map_in_cpp(self) -> None:
        dump, leaked_bytes = self.plant("leak.cc")
        for first in self.retainers(dump)[0], self.retainers(dump, "order")[0]:
            self.assertEqual((first["root"], first["guess"]), ("shop::pending_orders", False))
            self.assertEqual(first["holds"][0]["type"], "shop::Order")
            self.assertAlmostEqual(first["holds"][0]["bytes"] / leaked_bytes, 1, delta=0.02)


if __name__ == "__main__":
    unittest.main()
