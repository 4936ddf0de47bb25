"""The public surface is what has been recorded."""

import re
import tempfile
import unittest
from pathlib import Path

from facts import PARTS, recorded
from facts.tools import COMMAND, output

VALUES = {"SIZE": "1m", "N": "2", "TIME": "15ms", "FILE": "out", "TEXT": "a.*"}
# Where those do not fit the option.
OTHER_VALUES = {"--min-buffer": "1k", "--initial-buffer": "1k", "--buffer-waste": "1k", "--incidents": "."}


class Surface(unittest.TestCase):
    maxDiff = None

    def test_every_fact_holds_and_is_listed(self) -> None:
        for part, find in PARTS.items():
            with self.subTest(part=part):
                old, now = recorded(part), set(find())
                self.assertEqual(sorted(old - now), [], "these were released, and must stay true")
                self.assertEqual(sorted(now - old), [], "tests/surface/record adds these")

    def test_every_option_is_still_taken(self) -> None:
        pattern = r"(run|jvm) (?!--report|--attach)(--\S+)(?: (?!NAME)(\S+))?"
        options = [found.groups("") for line in recorded("command") if (found := re.fullmatch(pattern, line))]
        self.assertGreater(len(options), 80)
        with tempfile.TemporaryDirectory() as scratch:
            for command, flag, value in options:
                words = [flag, OTHER_VALUES.get(flag) or VALUES.get(value) or value] if value else [flag]
                with self.subTest(command=command, words=words):
                    said = output(COMMAND, command, *words, "--", "echo", "ran", folder=Path(scratch))
                    self.assertEqual(said, "ran\n")


if __name__ == "__main__":
    unittest.main()
