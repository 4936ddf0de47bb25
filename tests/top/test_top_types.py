"""The ranking of types, and diff, on generated recordings."""

import itertools
import json
import unittest
from collections.abc import Callable

from command_case import COMMAND
from jfr_builder import SECOND
from top_case import FAILED, USAGE, Recorder, TopCase


class Ranking(TopCase):
    def test_shows_the_last_census_in_the_chosen_order(self) -> None:
        recorder = self.recorder
        data = recorder.own([*recorder.census(1, {"dead": 9600, "large": 16}),
                             recorder.event("jdk.ObjectCountAfterGC", 2 * SECOND, 2, "many", 1234, 1024),
                             recorder.event("jdk.ObjectCountAfterGC", 2 * SECOND, 2, "large", 1, 3072),
                             recorder.event("lucidgc.Census", 2 * SECOND, 2, 2)])
        self.assertEqual(self.column(data, "share"), [("large", 0.75), ("many", 0.25)])
        self.assertEqual(self.column(data, "objects", "--by", "count"), [("many", 1234), ("large", 1)])
        self.assertEqual(self.column(data, "growth_bytes", "--by=growth", "--limit=1"), [("large", 3056)])
        self.assertEqual(self.text(data, "--by", "count", "-n", "1").splitlines(), [
            "Cycle 2 of process 7 (demo), at 2.00 s: 4.00 KB in 1,235 objects", "",
            "     SIZE  SHARE       OBJECTS     GROWTH  TYPE",
            "  1.00 KB  25.0%         1,234   +1.00 KB  many",
            'and 1 more, which "--limit all" lists', "",
            "Growth is the change since cycle 1, 1.00 s before."])

    def test_uses_only_whole_censuses_wherever_the_file_ends(self) -> None:
        sizes = [{"a": 16 * step, "b": 32 * step, "c": 48 * step} for step in (1, 2, 3)]
        for is_own in (True, False):
            recorder = Recorder()
            batch: Callable[[int, dict[str, int]], list[bytes]] = recorder.counts
            if is_own:
                batch = recorder.census
            events = [event for gc_id, each in enumerate(sizes, 1) for event in batch(gc_id, each)]
            data = recorder.own(events) if is_own else recorder.chunk(events)
            self.assertEqual(dict(self.column(data, "bytes")), sizes[2])
            for lost in range(1, len(b"".join(batch(3, sizes[2]))) // 2, 3):
                self.assertEqual(dict(self.column(data[:-lost], "bytes")), sizes[1])

    def test_ignores_a_census_that_has_lost_its_beginning(self) -> None:
        events = self.recorder.censuses([{"a": 16, "b": 32}, {"a": 48, "b": 64}])
        self.assertEqual(self.top(self.recorder.own(events[1:]))["censuses"], 1)

    def test_takes_the_last_run_that_has_a_census(self) -> None:
        first, second = Recorder(), Recorder()
        top = self.top(first.own(first.censuses([{"a": 16}] * 3), 1)
                       + second.own(second.censuses([{"b": 32}]), 2) + Recorder().own([], 3))
        self.assertEqual((top["process"]["pid"], top["censuses"], [row["name"] for row in top["types"]]),
                         (2, 1, ["b"]))

    def test_spells_only_a_jvms_classes_as_java_does(self) -> None:
        sizes = {"[[Ljava/lang/String;": 64, "[J": 48, "a/B$C": 32, "[": 16}
        java = self.recorder.chunk(self.recorder.counts(1, sizes))
        self.assertEqual([name for name, _ in self.column(java, "bytes")],
                         ["java.lang.String[][]", "long[]", "a.B$C", "["])
        self.assertEqual(dict(self.column(self.recorder.own(self.recorder.census(1, sizes)), "bytes")), sizes)

    def test_counts_once_what_a_jvm_writes_as_both_events(self) -> None:
        sizes = {"a": 32, "b": 16}
        pairs = zip(self.recorder.counts(1, sizes, event="jdk.ObjectCount"), self.recorder.counts(1, sizes))
        self.assertEqual(dict(self.column(self.recorder.chunk(itertools.chain(*pairs)), "bytes")), sizes)

    def test_puts_a_jvms_censuses_in_order(self) -> None:
        data = self.recorder.chunk(event for gc_id in [600, *range(2, 600), 1]
                                   for event in self.recorder.counts(gc_id, {"a": 16 * gc_id}))
        diff = self.top(data, command="diff")
        self.assertEqual((self.top(data)["censuses"], diff["from"]["bytes"], diff["to"]["bytes"]),
                         (600, 16, 9600))

    def test_shows_the_last_references_and_alerts(self) -> None:
        recorder = self.recorder
        data = recorder.own([
            *recorder.census(1, {"a": 16}), recorder.event("lucidgc.TypeReference", 0, 1, "old", "old", 9),
            recorder.event("lucidgc.CensusAlert", SECOND, 1, "a", "share", 16, 0.5, 0),
            recorder.event("lucidgc.CensusAlert", SECOND, 1, "a", "growth", 16, 0.5, 4),
            *recorder.census(2, {"a": 32}), recorder.event("lucidgc.TypeReference", 0, 2, "a", "b", 1),
            recorder.event("lucidgc.TypeReference", 0, 2, "b", "a", 5),
            recorder.event("lucidgc.CensusAlert", 2 * SECOND, 2, "a", "growth", 32, 0.5, 5)])
        self.assertEqual(self.top(data)["references"],
                         [{"from": "b", "to": "a", "count": 5}, {"from": "a", "to": "b", "count": 1}])
        self.assertIn("5  b -> a", self.text(data))
        for command in ("top", "summary"):
            self.assertIn("Census alerts\n  at 1.00 s, a took 50% of the heap, with 16 B\n"
                          "  at 2.00 s, a had grown in 5 censuses in a row, to 32 B",
                          self.text(data, command=command))
        self.assertEqual(self.top(data, command="summary")["census_alerts"], self.top(data)["alerts"])

    def test_names_stay_text(self) -> None:
        name = '<script>\033[2J\n"\x9b%s'
        data = self.recorder.own(self.recorder.censuses([{name: 16}, {name: 32}]))
        self.assertEqual(self.column(data, "bytes"), [(name, 32)])
        for command in ("top", "diff"):
            self.assertIn('  <script>?[2J?"??%s', self.text(data, command=command))

    def test_sums_stop_at_the_largest_number(self) -> None:
        most = 2**63 - 1
        data = self.recorder.own(self.recorder.censuses([{"a": -5}, {"a": most, "b": most}]))
        self.assertEqual(self.top(data)["census"]["bytes"], most)
        self.assertIn("+8.00 EB", self.text(data, command="diff"))

    def test_digits_name_a_file_if_there_is_one(self) -> None:
        self.assert_stops(self.attempt(COMMAND, "top", "99999999"), FAILED, "there is no process 99999999")
        self.file(self.recorder.own(self.recorder.census(1, {"a": 16})), "99999999")
        self.assertEqual(json.loads(self.output(COMMAND, "top", "99999999", "--json"))["censuses"], 1)

    def test_says_how_to_get_what_is_missing(self) -> None:
        empty = self.file(self.recorder.own([]), "empty.jfr")
        for arguments in (["top"], ["top", "--sites"], ["diff"]):
            self.assert_stops(self.attempt(COMMAND, *arguments, empty), FAILED, "run --census --jfr")
        one = self.file(self.recorder.own(self.recorder.census(1, {"a": 16})))
        self.assert_stops(self.attempt(COMMAND, "diff", one), FAILED, "only one census")
        self.assertIn("--census-interval", self.attempt(COMMAND, "top", one, "--by=growth").stderr)
        self.assertIn("--census-references", self.attempt(COMMAND, "top", one, "--references").stderr)

    def test_refuses_wrong_arguments(self) -> None:
        for line, message in (("top", "no recording or process"), ("top a b", "too many"),
                              ("top a --by age", "not an order"), ("top a --limit -1", "not a number"),
                              ("top a --sites --by growth", "is for types"), ("top 0", "not a process ID"),
                              ("top a --interval 1", "only with a process"),
                              ("top 1 --interval x", "duration"),
                              ("diff", "no recording"), ("diff a b c", "too many"),
                              ("diff a --from x", "not the number of a cycle")):
            self.assert_stops(self.attempt(COMMAND, *line.split()), USAGE, message)


class Diff(TopCase):
    def changes(self, data: bytes, *flags: str) -> list[tuple[str, int]]:
        return [(row["name"], row["change_bytes"]) for row in self.top(data, *flags, command="diff")["types"]]

    def test_compares_the_first_and_last_census(self) -> None:
        data = self.recorder.own(self.recorder.censuses(
            [{"same": 16, "gone": 160, "grows": 16}, {"brief": 999}, {"same": 16, "grows": 48, "new": 64}]))
        self.assertEqual(self.changes(data), [("gone", -160), ("new", 64), ("grows", 32)])
        self.assertEqual(self.changes(data, "--by=growth", "--limit=2"), [("new", 64), ("grows", 32)])
        self.assertRegex(self.text(data, command="diff"),
                         r"-64 B +-4 +192 B +128 B  \(all types\)\n +-160 B +-10 +160 B +0 B  gone\n")

    def test_finds_any_cycle_among_more_than_the_history_keeps(self) -> None:
        data = self.recorder.own(self.recorder.censuses({"a": 16 * step} for step in range(1, 1001)))
        self.assertEqual(self.changes(data, "--from=502", "--to=503"), [("a", 16)])
        self.assertEqual(self.changes(data), [("a", 16 * 999)])
        self.assert_stops(self.attempt(COMMAND, "diff", self.file(data), "--to=1001"), FAILED,
                          "no census of cycle 1001; its censuses are of global cycles from 1 to 1000")

    def test_compares_the_last_censuses_of_two_files_by_name(self) -> None:
        other = Recorder()
        later = str(self.file(other.own(other.censuses([{"b": 16}, {"b": 160, "a": 16}])), "later.jfr"))
        data = self.recorder.own(self.recorder.censuses([{"a": 320}, {"a": 48, "b": 32}]))
        self.assertEqual(self.changes(data, later), [("b", 128), ("a", -32)])
        self.assertEqual(self.changes(data, later, "--from=1", "--to=1"), [("a", -320), ("b", 16)])
        self.assertIn("No type has changed", self.text(data, "in.jfr", command="diff"))


if __name__ == "__main__":
    unittest.main()
