"""Deep and wide graphs need no stack, and memory in line with their size."""

import json
import os
import unittest

from command_case import COMMAND
from why_case import WhyCase, path_of

COUNT = 500_000
# 200 bytes of address space an object, which is 2 GB for 10 million. Quadratic work would take hours, and
# the limit on CPU time is only there to end it.
LIMITS = f"ulimit -s 256; ulimit -v {COUNT * 200 // 1024}; ulimit -t 120"


class Scale(WhyCase):
    def test_every_shape_is_one_retainer_with_a_short_path(self) -> None:
        for shape in "list", "double", "array", "random", "comb":
            with self.subTest(shape):
                self.output("sh", "-c", f'"$0" {shape} {COUNT} >dump', os.environ["GENERATE"])
                everything, leaf = (
                    json.loads(self.output("sh", "-c", f'{LIMITS}; "$0" why dump --json {name}', COMMAND))
                    for name in ("", "Leaf"))
                self.assertEqual([entry["retained"] for entry in everything["retainers"]],
                                 [{"objects": COUNT, "bytes": 32 * COUNT}])
                root, nodes, end = path_of(leaf["retainers"][0])
                self.assertEqual((root, end), ("everything", "Leaf"))
                repeats = {"list": " x 499,999", "random": r" x \d+"}.get(shape, "")
                self.assertRegex(nodes, f"^Node{repeats}$")


if __name__ == "__main__":
    unittest.main()
