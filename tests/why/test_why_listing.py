"""Which retainers are listed, and how their paths read."""

import os
import pty
import random
import subprocess
import unittest

from command_case import COMMAND
from why_case import INTERIOR, STACK_WORD, WEAK, Graph, WhyCase, path_of


class Retainers(WhyCase):
    def titles(self, graph: Graph, *words: str) -> list[tuple[str, int]]:
        return [(entry["title"], entry["retained"]["bytes"]) for entry in self.retainers(graph, *words)]

    def test_a_list_is_one_retainer_that_tells_what_it_holds(self) -> None:
        graph = Graph()
        for link in graph.chain(graph.root("leak_list"), 1000 * ["Node"]):
            graph.add(link, "Text", 100)
        self.assertEqual(self.text(graph), """\
Reachable: 129 KB in 2,000 objects

1. Node: 129 KB in 2,000 objects (100.0%)
   holds  Text: 97.7 KB in 1,000 objects
          Node: 31.2 KB in 1,000 objects
   root   leak_list  [Globals]
          next -> Node
""")

    def test_a_list_of_many_types_in_no_order_is_one_retainer(self) -> None:
        graph = Graph()
        graph.chain(graph.root("list"), random.Random(1).choices("ABCDEFGHIJKL", k=2000))
        self.assertEqual([size for _, size in self.titles(graph)], [64000])

    def test_a_chain_in_which_no_type_recurs_is_still_counted(self) -> None:
        graph = Graph()
        graph.chain(graph.root("list"), [f"T{number}" for number in range(1000)])
        self.assertEqual(self.titles(graph), [("T100", 28800)])

    def test_a_tree_is_one_retainer(self) -> None:
        graph = Graph()
        branches = [graph.add(graph.root("tree"), "Branch", 10)]
        for index in range(1022):
            branches.append(graph.add(branches[index // 2], "Branch", 10))
        self.assertEqual(self.titles(graph), [("Branch", 10230)])

    def test_a_list_that_is_held_at_both_ends_is_one_retainer(self) -> None:
        graph = Graph()
        root = graph.root("queue")
        links = graph.chain(root, 1000 * ["Node"])
        for before, after in zip(links, links[1:]):
            graph.link(after, before)
        graph.link(root, links[-1])
        self.assertEqual(self.titles(graph), [("1,000 x Node", 32000)])

    def test_a_mere_holder_gives_way_to_its_large_parts_and_small_siblings_go_together(self) -> None:
        graph = Graph()
        server = graph.chain(graph.root("app"), ["App", "Server"])[-1]
        graph.chain(server, 1000 * ["Session"])
        cache = graph.add(server, "Cache", 16, "cache")
        for index in range(500):
            graph.add(cache, "Entry", 100, index)
            graph.add(server, "Timer", 8, index)
        self.assertEqual(self.titles(graph), [("Cache", 50016), ("Session", 32000), ("500 x Timer", 4000)])
        self.assertEqual(path_of(self.retainers(graph)[0]), ["app", "App", "Server", "Cache"])

    def test_what_a_global_array_holds_goes_together_whatever_its_types(self) -> None:
        graph = Graph()
        table = graph.root("table")
        for index in range(300):
            graph.add(table, f"size {index % 30}", 100, index)
        graph.add(graph.root("buffer"), "Buffer", 5000)
        self.assertEqual(self.titles(graph), [("300 objects of several types", 30000), ("Buffer", 5000)])

    def test_weak_edges_retain_nothing(self) -> None:
        graph = Graph()
        table = graph.add(graph.root("weak_table"), "Table", 16)
        graph.add(table, "Dead", 9000, WEAK)
        graph.link(table, graph.add(graph.root("owner"), "Live", 100), WEAK)
        self.assertEqual(self.titles(graph), [("Live", 100), ("Table", 16)])
        self.assertEqual(self.why(graph)["unreachable"], {"objects": 1, "bytes": 9000})
        self.assertEqual(self.titles(graph, "Dead"), [])

    def test_the_limit_says_what_it_leaves_out(self) -> None:
        graph = Graph()
        for size in range(1, 16):
            graph.add(graph.root(f"global {size}"), "Node", size)
        self.assertEqual(len(self.titles(graph)), 10)
        self.assertEqual(self.titles(graph, "--limit", "2"), [("Node", 15), ("Node", 14)])
        self.assertIn("\n13 more; --limit", self.text(graph, "--limit", "2"))

    def test_a_dump_without_objects_has_no_retainers(self) -> None:
        self.assertEqual(self.text(Graph()), "Reachable: 0 B in 0 objects\n")


class Paths(WhyCase):
    def path_through(self, names: list[str]) -> list[str]:
        graph = Graph()
        graph.add(graph.chain(graph.root("head"), names)[-1], "Buffer", 10**8)
        return path_of(self.retainers(graph)[0])[1:-1]

    def test_chains_and_repeating_patterns_fold(self) -> None:
        self.assertEqual(self.path_through(["List", *5000 * ["Node"]]), ["List", "Node x 5,000"])
        self.assertEqual(self.path_through(["Node", "Node"]), ["Node", "Node"])
        self.assertEqual(self.path_through([*200 * ["A", "A", "B"], "A"]), ["(A -> A -> B) x 200", "A"])

    def test_a_long_path_without_a_pattern_keeps_its_ends(self) -> None:
        self.assertEqual(self.path_through([f"T{number}" for number in range(100)]),
                         [*"T0 T1 T2 T3 T4 T5".split(), "... 90 more objects", *"T96 T97 T98 T99".split()])

    def test_a_path_that_hangs_on_a_guess_is_marked(self) -> None:
        graph = Graph()
        graph.add(graph.root("thread 7", "Stacks"), "Buffer", 1000, STACK_WORD)
        self.assertRegex(self.text(graph),
                         r"thread 7  \[Stacks\]\n +stack word \?> Buffer\n.*conservative guess")

    def test_a_guess_within_a_folded_chain_is_marked(self) -> None:
        graph = Graph()
        inner = graph.add(graph.chain(graph.root("head"), 10 * ["Node"])[-1], "Node", 32, INTERIOR)
        graph.add(graph.chain(inner, 10 * ["Node"])[-1], "Buffer", 10**6)
        self.assertEqual(path_of(self.retainers(graph)[0]), ["head", "?Node x 21", "Buffer"])

    def test_stack_words_into_a_list_neither_split_it_nor_take_the_blame(self) -> None:
        graph = Graph()
        links, thread = graph.chain(graph.root("leak_list"), 1000 * ["Node"]), graph.root("thread", "Stacks")
        for index in 100, 900, 995:
            graph.link(thread, links[index], STACK_WORD)
        [retainer] = self.retainers(graph)
        self.assertEqual(path_of(retainer), ["leak_list", "Node x 101"])
        self.assertEqual((retainer["retained"]["bytes"], retainer["guess"], retainer["shared"]),
                         (32000, False, True))

    def test_an_interior_pointer_is_believed_before_a_stack_word(self) -> None:
        graph = Graph()
        array = graph.add(graph.add(graph.root("owner"), "Owner", 16), "Array", 1000, INTERIOR)
        graph.link(graph.root("thread", "Stacks"), array, STACK_WORD)
        self.assertEqual(path_of(self.retainers(graph)[0]), ["owner", "Owner", "?Array"])


class Types(WhyCase):
    def setUp(self) -> None:
        super().setUp()
        self.graph = Graph()
        for link in self.graph.chain(self.graph.root("history"), 30 * ["Link"]):
            self.graph.add(link, "Order", 10, "order")
        cart = self.graph.add(self.graph.root("cart"), "Cart", 10**6)
        for name in "Order", "Order", "order", "BackOrder":
            self.graph.add(cart, name, 10)

    def test_keepers_are_ranked_by_what_they_keep_of_the_type(self) -> None:
        keepers = self.retainers(self.graph, "Order")
        self.assertEqual([(entry["matching"], path_of(entry)) for entry in keepers],
                         [({"objects": 30, "bytes": 300}, ["history", "Link x 30", "Order"]),
                          ({"objects": 2, "bytes": 20}, ["cart", "Cart", "Order"])])
        self.assertIn('Of type "Order": 320 B in 32 objects\n', self.text(self.graph, "Order"))

    def test_a_name_matches_exactly_else_in_any_case_else_in_part(self) -> None:
        for name, types in (("order", ["order"]), ("ORDER", ["Order", "order"]),
                            ("RDE", ["Order", "order", "BackOrder"])):
            self.assertEqual(self.why(self.graph, name)["types"], types)

    def test_an_unknown_name_gets_suggestions(self) -> None:
        for name, message in ("Lynk", 'try "Link"\n'), ("zzzz", 'the largest are "Cart", "Link", "Order"'):
            self.assert_stops(self.attempt(COMMAND, "why", self.file(self.graph), name), 125, message)


class Terminal(WhyCase):
    def test_names_cannot_steer_a_terminal(self) -> None:
        graph = Graph()
        name = "a\x1b[2J\n\"\u00e9"
        graph.add(graph.root(name), name, 16, name)
        self.assertEqual(self.text(graph).count('a?[2J?"\u00e9'), 5)
        damaged = self.file(graph).read_bytes().replace(b"\\u00e9", b"\xff")
        self.assertEqual(self.why(damaged)["retainers"][0]["type"], 'a?[2J?"\ufffd')

    def test_a_terminal_on_standard_error_gets_a_bar_that_is_erased(self) -> None:
        graph = Graph()
        graph.chain(graph.root("list"), ["Node"])
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        output = subprocess.check_output([COMMAND, "why", self.file(graph)], stdin=subprocess.DEVNULL,
                                         stderr=terminal, text=True)
        os.write(terminal, b"$")
        drawn = b""
        while not drawn.endswith(b"$"):
            drawn += os.read(screen, 4096)
        self.assertRegex(drawn, rb"^\r\[\.+\]   0% reading .*\r\[#+\.+\]  9\d% ranking +\r +\r\$$")
        self.assertEqual(output, self.text(graph))


if __name__ == "__main__":
    unittest.main()
