"""Dominators, sizes and paths equal those of a naive model, on seeded random graphs."""

import unittest

from why_case import WhyCase, random_graph


class Model(WhyCase):
    def test_the_immediate_dominator_is_the_least_node_whose_removal_frees_an_object(self) -> None:
        for seed in range(300):
            graph = random_graph(seed, 5 + seed % 120, 3)
            expected = [-1] * len(graph.nodes)
            reached = graph.reached().keys()
            freed = {node: reached - graph.reached(without=node).keys() for node in reached - {0}}
            freed[0] = set(reached)
            for node in sorted(freed, key=lambda node: -len(freed[node])):
                for below in freed[node] - {node}:
                    expected[below] = node
            self.assertEqual(self.dominators(graph), expected, seed)

    def test_an_object_has_its_retained_size_and_its_shortest_sure_path(self) -> None:
        guesses = set()
        for seed in range(15):
            graph = random_graph(seed, 20, 20)
            file, sure, reached = self.file(graph), graph.reached(guesses=False), graph.reached()
            for node, (kind, name, _) in enumerate(graph.nodes):
                if kind != "object":
                    continue
                retainers = self.retainers(file, name)
                self.assertEqual(len(retainers), node in reached, (seed, name))
                for retainer in retainers:
                    freed = graph.retained(node)
                    self.assertEqual(retainer["retained"],
                                     {"objects": len(freed), "bytes": graph.size(freed)})
                    self.assertEqual(retainer["guess"], node not in sure, (seed, name))
                    self.assertEqual(retainer["guess"], any(step["guess"] for step in retainer["path"]))
                    guesses.add(retainer["guess"])
                    if node in sure:
                        self.assertEqual(3 + sum(step["objects"] for step in retainer["path"]), sure[node])
        self.assertEqual(guesses, {False, True})

    def test_retainers_are_ranked_count_nothing_twice_and_leave_little_out(self) -> None:
        for seed in range(100):
            graph = random_graph(seed, 150, 1 + seed)
            for words, measure in ("", "retained"), ("T0", "matching"):
                answer = self.why(graph, "--limit", "1000", *words.split())
                self.assertEqual(answer["reachable"]["bytes"], graph.size(set(graph.reached())))
                sizes = [retainer[measure]["bytes"] for retainer in answer["retainers"]]
                self.assertEqual(sizes, sorted(sizes, reverse=True))
                total = answer["matching" if words else "reachable"]["bytes"]
                self.assertTrue(0.9 * total <= sum(sizes) <= total, (seed, words, sizes, total))
                for retainer in answer["retainers"]:
                    if retainer["siblings"] == 1:
                        freed = graph.retained(retainer["id"] // 2)
                        self.assertEqual(retainer["retained"]["bytes"], graph.size(freed), seed)


if __name__ == "__main__":
    unittest.main()
