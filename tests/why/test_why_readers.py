"""Retained sizes equal those of memlab and of Chrome's DevTools, and Node's own snapshots are read."""

import json
import os
import shutil
import sys
import unittest
from pathlib import Path

from command_case import COMMAND
from why_case import HERE, WhyCase, path_of, random_graph

MODULES = os.environ.get("LUCIDGC_TEST_NODE_MODULES", "")


class Readers(WhyCase):
    def our_sizes(self, dump: Path) -> dict[str, int]:
        document, dominators = json.loads(dump.read_text()), self.dominators(dump)
        fields = document["snapshot"]["meta"]["node_fields"]
        ids, sizes = (document["nodes"][fields.index(field)::len(fields)] for field in ("id", "self_size"))
        children: dict[int, list[int]] = {}
        for node, dominator in enumerate(dominators):
            children.setdefault(dominator, []).append(node)
        order = [0]
        for node in order:
            order += children.get(node, [])
        for node in reversed(order[1:]):
            sizes[dominators[node]] += sizes[node]
        return {str(ids[node]): sizes[node] for node in order}

    def assert_agrees(self, dump: Path) -> None:
        self.output("node", HERE / "sizes.js", dump, "sizes.json", NODE_PATH=MODULES)
        ours = self.our_sizes(dump)
        listed = {str(entry["id"]): entry["retained"]["bytes"]
                  for entry in self.retainers(dump, "--limit", "1000") if entry["siblings"] == 1}
        self.assertTrue(listed)
        for reader, theirs in json.loads((self.folder / "sizes.json").read_text()).items():
            for sizes in ours, listed:
                unequal = [(key, size, theirs[key]) for key, size in sizes.items() if size != theirs[key]]
                self.assertEqual(unequal[:5], [], reader)

    def test_random_graphs(self) -> None:
        for seed in range(3):
            self.assert_agrees(self.file(random_graph(seed, 3000, 500, weak_only=False)))

    def test_planted_leaks(self) -> None:
        for source in "leak.c", "leak.cc":
            self.assert_agrees(self.plant(source)[0])

    def test_guile(self) -> None:
        self.output(COMMAND, "run", "--dump", "guile.heapsnapshot", "--", "guile", "-c", "1")
        self.assert_agrees(self.folder / "guile.heapsnapshot")

    def test_a_leak_in_node(self) -> None:
        self.output("node", "-e", """
            class Leak { constructor(next) { this.next = next; this.items = new Array(20).fill(1); } }
            for (let count = 0; count < 30000; count++) globalThis.leaks = new Leak(globalThis.leaks);
            require('v8').writeHeapSnapshot('node.heapsnapshot');""")
        first = self.retainers(self.folder / "node.heapsnapshot")[0]
        self.assertEqual((first["path"][-1]["edge"], path_of(first)[-1]), ("leaks", "Leak"))
        self.assertIn(("Leak", 30000), [(held["type"], held["objects"]) for held in first["holds"]])


if __name__ == "__main__":
    if not MODULES or not shutil.which("node"):
        print("Skipped: this needs node, and LUCIDGC_TEST_NODE_MODULES as scripts/readers sets it.")
        sys.exit(77)
    unittest.main()
