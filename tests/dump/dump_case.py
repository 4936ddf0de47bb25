"""Runs the subjects, and reads their dumps strictly."""

import json
import os
import subprocess
import tempfile
import unittest
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Sequence

SETUPS = [*(("boehm", policy) for policy in ("optthruput", "optavgpause", "gencon", "nogc")),
          *(("precise", policy)
            for policy in ("gencon", "optthruput", "optavgpause", "balanced", "metronome", "nogc"))]


@dataclass(eq=False)
class Node:
    kind: str
    name: str
    size: int
    edges: list[tuple[str, Any, "Node"]] = field(default_factory=list, repr=False)


class Dump:
    def __init__(self, path: Path) -> None:
        whole = json.loads(path.read_text(encoding="utf-8"))
        head, nodes, edges, strings = whole["snapshot"], whole["nodes"], whole["edges"], whole["strings"]
        assert list(whole) == ["snapshot", "nodes", "edges", "strings"]
        assert (len(nodes), len(edges)) == (5 * head["node_count"], 3 * head["edge_count"])
        assert sum(nodes[4::5]) == head["edge_count"] and len(set(nodes[2::5])) == head["node_count"]
        self.nodes = [Node(head["meta"]["node_types"][0][kind], strings[name], size)
                      for kind, name, size in zip(nodes[0::5], nodes[1::5], nodes[3::5])]
        rows = zip(edges[0::3], edges[1::3], edges[2::3])
        for node, count in zip(self.nodes, nodes[4::5]):
            for _, (number, label, target) in zip(range(count), rows):
                kind = head["meta"]["edge_types"][0][number]
                node.edges.append((kind, label if kind == "element" else strings[label],
                                   self.nodes[target // 5]))

    def named(self, name: str) -> list[Node]:
        return [node for node in self.nodes if node.name == name]

    def paths(self, *, guesses: bool = True) -> dict[Node, str]:
        """A shortest strong path to each node, from its kind of root on. Objects more than four deep get the
        path of their holder."""
        found = {kind: kind.name for _, _, kind in self.nodes[1].edges}
        queue = deque((kind, 0) for kind in found)
        while queue:
            node, depth = queue.popleft()
            for kind, label, target in node.edges:
                if kind != "weak" and target not in found and (guesses or label != "?stack word"):
                    step = f" {target.name}" if target.kind == "synthetic" else f" -{label}-> {target.name}"
                    found[target] = found[node] + (step if depth < 5 else "")
                    queue.append((target, depth + 1))
        return found


class DumpCase(unittest.TestCase):
    folder: Path

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, command: Sequence[Any], options: str = "", status: int = 0,
                    **environment: str) -> "subprocess.CompletedProcess[str]":
        result = subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True,
                                text=True, timeout=300, umask=0,
                                env={**os.environ, "LUCIDGC_OPTIONS": options, **environment})
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def subject(self, door: str) -> Path:
        return Path(os.environ["PROGRAMS"]) / f"dump_{door}"

    def run_steps(self, door: str, options: str, steps: str,
                  status: int = 0) -> "subprocess.CompletedProcess[str]":
        return self.run_program([self.subject(door), *steps.split()], options, status)

    def setups(self) -> Iterator[tuple[str, str]]:
        """Each starts with an empty folder."""
        for door, policy in SETUPS:
            for path in self.folder.iterdir():
                path.unlink()
            print(door, policy, end="; ", flush=True)
            yield door, f"policy={policy}"

    def read(self, name: str) -> Dump:
        return Dump(self.folder / name)

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())
