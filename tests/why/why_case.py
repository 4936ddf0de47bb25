"""What the tests of why share: a builder of dumps, a naive model of retention, and planted leaks."""

import json
import os
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from command_case import COMMAND, COMPILER, CommandCase

HERE = Path(__file__).resolve().parent
Json = dict[str, Any]
NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count"]
EDGE_FIELDS = ["type", "name_or_index", "to_node"]
NODE_TYPES = ["hidden", "array", "string", "object", "code", "closure", "regexp", "number", "native",
              "synthetic"]
EDGE_TYPES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"]
WEAK = "weak"
STACK_WORD = "?stack word"
INTERIOR = "?interior pointer"


class Graph:
    """Nodes go by their index. An edge's name is an index, a property's name, or WEAK."""

    def __init__(self) -> None:
        self.nodes: list[tuple[str, str, int]] = [("synthetic", "", 0)]
        self.edges: list[list[tuple[str | int, int]]] = [[]]
        roots = self.add(0, "(GC roots)", 0, 1, "synthetic")
        self.kinds = {kind: self.add(roots, f"({kind})", 0, 1, "synthetic") for kind in ("Stacks", "Globals")}

    def add(self, holder: int, name: str, size: int, edge: str | int = "next", kind: str = "object") -> int:
        self.nodes.append((kind, name, size))
        self.edges.append([])
        self.link(holder, len(self.nodes) - 1, edge)
        return len(self.nodes) - 1

    def link(self, holder: int, node: int, edge: str | int = "next") -> None:
        self.edges[holder].append((edge, node))

    def root(self, name: str, kind: str = "Globals") -> int:
        return self.add(self.kinds[kind], name, 0, 1, "synthetic")

    def chain(self, holder: int, names: Sequence[str], size: int = 32) -> list[int]:
        links = []
        for name in names:
            holder = self.add(holder, name, size)
            links.append(holder)
        return links

    def reached(self, without: int = -1, guesses: bool = True) -> dict[int, int]:
        """The distance of each node that the root reaches."""
        distances, queue = {0: 0}, [0]
        for node in queue:
            for edge, target in self.edges[node]:
                is_taken = edge != WEAK and (guesses or not str(edge).startswith("?"))
                if is_taken and target != without and target not in distances:
                    distances[target] = distances[node] + 1
                    queue.append(target)
        return distances

    def retained(self, node: int) -> set[int]:
        return self.reached().keys() - self.reached(without=node).keys()

    def size(self, nodes: set[int]) -> int:
        return sum(self.nodes[node][2] for node in nodes)

    def document(self, node_fields: list[str] = NODE_FIELDS, edge_fields: list[str] = EDGE_FIELDS) -> Json:
        strings: dict[str, int] = {}
        nodes, edges = [], []
        for index, (kind, name, size) in enumerate(self.nodes):
            row = {"type": NODE_TYPES.index(kind), "name": strings.setdefault(name, len(strings)),
                   "id": 2 * index + 1, "self_size": size, "edge_count": len(self.edges[index])}
            nodes += [row.get(field, -1) for field in node_fields]
            for edge, target in self.edges[index]:
                edge_type = "element" if isinstance(edge, int) else WEAK if edge == WEAK else "property"
                number = edge if isinstance(edge, int) else strings.setdefault(edge, len(strings))
                row = {"type": EDGE_TYPES.index(edge_type), "name_or_index": number,
                       "to_node": target * len(node_fields)}
                edges += [row.get(field, -1) for field in edge_fields]
        meta = {"node_fields": node_fields, "edge_fields": edge_fields,
                "node_types": [NODE_TYPES if field == "type" else "number" for field in node_fields],
                "edge_types": [EDGE_TYPES if field == "type" else "number" for field in edge_fields]}
        header = {"meta": meta, "node_count": len(self.nodes), "edge_count": sum(map(len, self.edges)),
                  "trace_function_count": 0}
        return {"snapshot": header, "nodes": nodes, "edges": edges, "strings": list(strings)}


def random_graph(seed: int, count: int, types: int, weak_only: bool = True) -> Graph:
    """Deep or bushy, sparse or dense. With `weak_only` some objects are held by nothing but weak edges."""
    chance = random.Random(seed)
    graph = Graph()
    first = graph.root("thread", "Stacks")
    graph.root("one")
    graph.root("other")
    reach = chance.choice([2, 5, count])
    names: list[str | int] = ["a", "b", "c", 0, 1, 2, 3, INTERIOR]
    for number in range(count):
        holder = chance.randrange(max(first, len(graph.nodes) - reach), len(graph.nodes))
        edge = WEAK if weak_only and chance.random() < 0.02 else chance.choice(names)
        graph.add(holder, f"T{number % types}", chance.choice([16, 48, 1000]), edge)
    for _ in range(int(count * chance.choice([0.05, 0.3, 1, 2]))):
        holder = chance.randrange(first, len(graph.nodes))
        target = chance.randint(max(first + 3, holder - 3 * reach),
                                min(len(graph.nodes) - 1, holder + 3 * reach))
        graph.link(holder, target, chance.choice([*names, WEAK]))
    for edges in graph.edges[first:]:
        chance.shuffle(edges)
    return graph


def path_of(retainer: Json) -> list[str]:
    return [retainer["root"], *(("?" if step["guess"] else "") + step["text"] for step in retainer["path"])]


class WhyCase(CommandCase):
    def file(self, dump: Graph | Json | bytes | Path) -> Path:
        if isinstance(dump, Path):
            return dump
        if isinstance(dump, Graph):
            dump = dump.document()
        path = self.folder / "in.heapsnapshot"
        path.write_bytes(dump if isinstance(dump, bytes) else json.dumps(dump).encode())
        return path

    def text(self, dump: Graph | Json | bytes | Path, *words: str) -> str:
        result = self.attempt(COMMAND, "why", self.file(dump), *words)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def why(self, dump: Graph | Json | bytes | Path, *words: str) -> Json:
        return dict(json.loads(self.text(dump, "--json", *words)))

    def retainers(self, dump: Graph | Path, *words: str) -> list[Json]:
        return list(self.why(dump, *words)["retainers"])

    def dominators(self, dump: Graph | Path) -> list[int]:
        with self.file(dump).open() as file:
            return [int(line) for line in subprocess.check_output([os.environ["TREE"]], stdin=file).split()]

    def plant(self, source: str) -> tuple[Path, int]:
        """The dump that a leaking program leaves, and the bytes that it says it leaked."""
        compiler = "c++" if source.endswith(".cc") else COMPILER
        self.output(compiler, "-O1", HERE / source, "-o", "leak", "-lgc")
        dump = self.folder / f"{source}.heapsnapshot"
        return dump, int(self.output(COMMAND, "run", "--dump", dump, "--", "./leak"))
