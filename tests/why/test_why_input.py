"""Files of other layouts are read, and bad ones get a clear error in little memory."""

import json
import os
import random
import unittest
from pathlib import Path

from command_case import COMMAND, Result
from why_case import EDGE_FIELDS, NODE_FIELDS, Json, WhyCase, random_graph

GRAPH = random_graph(1, 12, 3)
# The address sanitizer reserves terabytes.
LITTLE_MEMORY = "true" if "ASAN_OPTIONS" in os.environ else "ulimit -v 65536"


class Input(WhyCase):
    def attempt_why(self, dump: Json | bytes | Path) -> Result:
        return self.attempt("sh", "-c", f'{LITTLE_MEMORY}; exec "$0" why "$1"', COMMAND, self.file(dump))

    def refuses(self, dump: Json | bytes | Path, message: str) -> None:
        self.assert_stops(self.attempt_why(dump), 125, message)

    def test_the_header_decides_the_columns_and_unknown_parts_are_skipped(self) -> None:
        other = GRAPH.document(["trace_node_id", *reversed(NODE_FIELDS), "detachedness"], EDGE_FIELDS[::-1])
        other = {"snapshot": other["snapshot"], "strings": other["strings"], "edges": other["edges"],
                 "trace_tree": [1, [2.5, [None, True, {"nodes": ["x"]}]]], "nodes": other["nodes"]}
        self.assertEqual(self.why(other), self.why(GRAPH))

    def test_standard_input_is_read(self) -> None:
        self.assertEqual(self.output("sh", "-c", 'cat "$1" | "$0" why -', COMMAND, self.file(GRAPH)),
                         self.text(GRAPH).rstrip())

    def test_a_file_that_is_cut_off_anywhere_says_so(self) -> None:
        whole = self.file(GRAPH).read_bytes()
        self.refuses(b"", "in.heapsnapshot is empty")
        for length in [*range(1, len(whole), 9), len(whole) - 1]:
            self.refuses(whole[:length], f"is cut off after {length} bytes")

    def test_foreign_files_are_refused_without_reading_them_through(self) -> None:
        for data in b"FLR\0", b"\x1f\x8b\x08", b"[1]", b"{}", b"7", b'{"traceEvents":[', b'{"snapshot":1}':
            self.refuses(data, "is not a heap snapshot")
        self.refuses(Path("/dev/zero"), "is not a heap snapshot")
        self.refuses(GRAPH.document(NODE_FIELDS[:-1]), 'lacks the node field "edge_count"')
        self.refuses(self.folder, "cannot be read: Is a directory")
        self.refuses(self.folder / "none", "No such file")

    def test_claimed_counts_cost_no_memory(self) -> None:
        for key in "node_count", "edge_count":
            for count, message in ((2 * 10**9, "but has"), (10**15, "claims more"),
                                   (10**30, "is not a count"), (-1, "is not a count"),
                                   (1, "than the 1 that it claims")):
                document = GRAPH.document()
                document["snapshot"][key] = count
                self.refuses(document, message)

    def test_each_number_is_checked(self) -> None:
        for table, index, value, message in (
                ("nodes", 0, 99, "node 0 has an unknown type"), ("nodes", 6, 999, "name of node 1"),
                ("nodes", 3, 1.5, "1.5 is not a"), ("nodes", 4, 0, "belong to no node"),
                ("nodes", 4, 2**32 + 1, "more edges than"), ("nodes", 3, "16", "wrong kind"),
                ("nodes", 3, [16], "wrong kind"), ("strings", 0, 5, "wrong kind"),
                ("edges", 0, 99, "edge 0 has an unknown type"), ("edges", 2, 6, "edge 0 leads to no node"),
                ("edges", 2, 5 * len(GRAPH.nodes), "edge 0 leads to no node")):
            document = GRAPH.document()
            document[table][index] = value
            self.refuses(document, message)
        document = GRAPH.document()
        document["edges"][:2] = 2, 999
        self.refuses(document, "name of edge 0")
        document = GRAPH.document()
        document["nodes"][3::5] = [10**18 - 1] * len(GRAPH.nodes)
        self.refuses(document, "sizes add up")

    def test_endless_values_and_trailing_text_are_refused(self) -> None:
        whole = self.file(GRAPH).read_bytes()
        self.refuses(whole[:-2] + b',"' + b"x" * 2**23, "a value does not end")
        self.refuses(whole[:-1] + b',"deep":' + b"[" * 10**5, "nests too deeply")
        self.refuses(whole + whole, "not valid JSON near byte")
        self.refuses(json.dumps({"snapshot": {"meta": {"node_fields": 100 * ["x"]}}}).encode(), "too many")

    def test_each_limit_lies_where_the_manual_says(self) -> None:
        start = self.file(GRAPH).read_bytes()[:-1] + b',"extra":'
        self.why(start + b"[" * 4095 + b"]" * 4095 + b"}")
        self.refuses(start + b"[" * 4096 + b"]" * 4096 + b"}", "nests too deeply")
        self.why(start + b'"' + b"x" * 3 * 2**20 + b'"}')
        self.refuses(start + b'"' + b"x" * 5 * 2**20 + b'"}', "a value does not end")
        self.why(GRAPH.document(NODE_FIELDS + ["x" * 47] * 59))
        self.refuses(GRAPH.document(NODE_FIELDS + ["x"] * 60), "too many or too long")
        self.refuses(GRAPH.document(NODE_FIELDS + ["x" * 48]), "too many or too long")

    def test_random_damage_gives_an_answer_or_one_line_of_error(self) -> None:
        chance, statuses = random.Random(1), set()
        for _ in range(300):
            document = GRAPH.document()
            numbers = document[chance.choice(["nodes", "edges"])]
            numbers[chance.randrange(len(numbers))] = chance.choice([0, 1, 3, 5, 6, 9, 10, 15, 50, 2**31])
            result = self.attempt_why(document)
            self.assertIn((result.returncode, result.stderr.count("\n")), [(0, 0), (125, 1)], document)
            statuses.add(result.returncode)
        self.assertEqual(statuses, {0, 125})

    def test_mistakes_in_the_arguments_are_named(self) -> None:
        for words, message in (("", "no dump given"), ("f struct module", "put quotes around"),
                               ("f --limit 0", 'limit "0"'), ("f --limit 5x", 'limit "5x"')):
            self.assert_stops(self.attempt(COMMAND, "why", *words.split()), 2, message)


if __name__ == "__main__":
    unittest.main()
