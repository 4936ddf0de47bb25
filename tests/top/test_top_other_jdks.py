"""With each JDK whose home is in LUCIDGC_TEST_JDKS (separated by colons): its files, and its view of ours."""

import os
import re
import sys
import unittest

from command_case import COMPILER
from test_top_hotspot import HotSpot
from top_case import HERE, TopCase

SKIPPED = 77
UNITS = {"bytes": 1, "kB": 2**10, "MB": 2**20}


class View(TopCase):
    def test_object_statistics_shows_the_last_census(self) -> None:
        self.output(COMPILER, "-O2", HERE / "leak.c", "-o", "leak", "-lgc")
        path, _ = self.record("./leak")
        view = self.output(HotSpot.tools + "jfr", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "view",
                           "--width", "160", "object-statistics", path)
        rows = re.findall(r"^(\S.*?)  +([\d,]+) +([\d.]+) (bytes|kB|MB) ", view, re.MULTILINE)
        types = self.top(path)["types"]
        self.assertEqual([(name, int(count.replace(",", ""))) for name, count, _, _ in rows],
                         [(row["name"], row["objects"]) for row in types], view)
        self.assertIn(("normal 96 B", "160,000"), [row[:2] for row in rows])
        for (_, _, size, unit), row in zip(rows, types):
            self.assertAlmostEqual(float(size), row["bytes"] / UNITS[unit], delta=0.06)


if __name__ == "__main__":
    homes = [home for home in os.environ.get("LUCIDGC_TEST_JDKS", "").split(":") if home]
    if not homes:
        print('Skipped: "jfr view" needs JDK 21 or later, whose homes go in LUCIDGC_TEST_JDKS.')
        sys.exit(SKIPPED)
    for home in homes:
        print(home, file=sys.stderr)
        HotSpot.tools = f"{home}/bin/"
        if not unittest.main(exit=False).result.wasSuccessful():
            sys.exit(1)
