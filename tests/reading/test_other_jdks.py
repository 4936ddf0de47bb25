"""HotSpot's recordings again, from each JDK whose home is in LUCIDGC_TEST_JDKS (separated by colons)."""

import os
import sys
import unittest

import test_hotspot

SKIPPED = 77

if __name__ == "__main__":
    homes = [home for home in os.environ.get("LUCIDGC_TEST_JDKS", "").split(":") if home]
    if not homes:
        print("Skipped: reading the files of other JDKs needs their homes in LUCIDGC_TEST_JDKS.")
        sys.exit(SKIPPED)
    for home in homes:
        print(home, file=sys.stderr)
        test_hotspot.HotSpot.tools = f"{home}/bin/"
        if not unittest.main(test_hotspot, exit=False).result.wasSuccessful():
            sys.exit(1)
