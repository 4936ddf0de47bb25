"""top, diff and summary on the agent's recordings, and every reader on its archives."""

import unittest

from agent_recordings import FAILED, USAGE, Agent, AgentReadingCase, tar_of
from command_case import COMMAND
from jfr_builder import MB, MS, SECOND, patched

READERS = [["top"], ["diff"], ["summary"], ["report"], ["convert", "--to", "csv"]]


class Archives(AgentReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.agent.census({"shop/Order": MB})
        self.agent.census({"shop/Order": 2 * MB})
        self.archive = tar_of({"recording.jfr": self.agent.recording(), "incident.txt": b"FLR and more"})

    def test_every_reader_takes_one_as_it_takes_the_recording_also_through_a_pipe(self) -> None:
        for words in READERS:
            expected = self.text(*words)
            path = self.file(self.archive)
            for result in (self.attempt(COMMAND, *words, path),
                           self.attempt("sh", "-c", 'cat input | "$@" -', "sh", COMMAND, *words)):
                self.assertEqual((result.returncode, result.stderr, result.stdout.rstrip("\n")),
                                 (0, "", expected), words)

    def test_one_that_is_cut_damaged_or_foreign_is_refused_with_the_cause(self) -> None:
        for data, message in [
            (self.archive[:100], "cut off in its first header"),
            (self.archive[:600], "cut off after 88 of its recording's"),
            (patched(self.archive, 130, b"7"), "first header is damaged"),
            (tar_of({"notes.txt": b"", "recording.jfr": self.agent.recording()}), "not an incident's"),
            (tar_of({"recording.jfr": b"plain words"}), "it is text"),
            (tar_of({"recording.jfr": b""}), "it is empty"),
        ]:
            self.assert_stops(self.attempt(COMMAND, "top", self.file(data)), FAILED, message)
            self.assert_stops(self.attempt("sh", "-c", 'cat input | "$0" top -', COMMAND), FAILED, message)


class Types(AgentReadingCase):
    def two_censuses_of_plugins(self) -> None:
        self.agent.census({"p/Plugin of one @1": MB, "[[B of bootstrap": 4 * MB})
        self.agent.census({"p/Plugin of one @1": 2 * MB, "p/Plugin of two @2": 3 * MB,
                           "[[B of bootstrap": 4 * MB, "[Lp/Plugin; of two @2": MB // 2})

    def test_a_name_is_one_row_that_tells_of_its_loaders(self) -> None:
        self.two_censuses_of_plugins()
        self.assertRegex(self.text("top"), r"5.00 MB .* p.Plugin \(2 loaders\)\n.* byte\[\]\[\]\n")
        self.assertEqual(self.json("top")["types"][0]["loaders"], [
            {"name": "two @2", "objects": 3 * MB // 64, "bytes": 3 * MB},
            {"name": "one @1", "objects": 2 * MB // 64, "bytes": 2 * MB}])
        self.assertRegex(self.text("diff"), r"\+4.00 MB .* p.Plugin \(2 loaders\)\n")
        change = self.json("diff", "--from", "1")["types"][0]
        self.assertEqual([[each["bytes"] for each in change[key]] for key in ("from_loaders", "to_loaders")],
                         [[MB], [3 * MB, 2 * MB]])

    def test_each_loader_can_have_a_row_with_its_own_growth(self) -> None:
        self.two_censuses_of_plugins()
        expected = [("two @2", 3 * MB), ("one @1", MB)]
        for command, key in (("top", "growth_bytes"), ("diff", "change_bytes")):
            rows = self.json(command, "--loaders", "--match", "p.Plugin")["types"]
            self.assertEqual([(row["loader"], row[key]) for row in rows], expected)
            self.assertIn(" p.Plugin (one @1)\n", self.text(command, "--loaders") + "\n")

    def test_the_time_in_a_full_heap_does_not_hide_what_filled_it(self) -> None:
        for top_mb, grows in ((56, True), (40, False)):
            self.agent = Agent()
            for size_mb in (*range(top_mb - 35, top_mb, 5), *[top_mb] * 20):
                self.agent.census({"p/Cache": 4 * MB, "p/Leak": size_mb * MB})
            rows = self.json("top", "--by", "growth")["types"]
            self.assertEqual([row["name"] for row in rows if row["growth_bytes"]], ["p.Leak"] * grows)

    def test_a_pattern_filters_rows_and_references_and_takes_brackets_as_they_are(self) -> None:
        self.two_censuses_of_plugins()
        self.agent.references(("p/Plugin", "[[B", 5), ("p/Plugin", "p/Plugin", 9))
        for pattern, names in [("p.*", ["p.Plugin", "p.Plugin[]"]), ("*[][]", ["byte[][]"]), ("Plugin", [])]:
            self.assertEqual([row["name"] for row in self.json("top", "--match", pattern)["types"]], names)
        self.assertEqual(self.json("top", "--match", "byte*")["references"],
                         [{"from": "p.Plugin", "to": "byte[][]", "count": 5}])
        self.assertIn("No type matches", self.text("top", "--match", "Plugin"))
        self.assert_stops(self.attempt(COMMAND, "top", self.file(), "--sites", "--match", "x"), USAGE,
                          "--match is for types")

    def test_a_census_without_its_mark_does_not_count(self) -> None:
        self.agent.census({"shop/Order": MB})
        self.agent.census({"shop/Order": 2 * MB})
        self.agent.events.pop()
        self.assertEqual(self.json("top")["census"]["bytes"], MB)

    def test_a_recording_without_a_census_gets_the_agents_remedy(self) -> None:
        self.assert_stops(self.attempt(COMMAND, "top", self.file()), FAILED, "lucidgc jvm --census-interval")

    def test_the_heading_tells_how_the_census_was_taken(self) -> None:
        self.agent.census({"shop/Order": MB})
        self.assertEqual(self.text("top").splitlines()[1:4], [
            "Taken after a collection of 12.0 ms (System.gc()).",
            "In use: heap 1.00 MB of at most 64.0 MB, metaspace 3.00 MB.", ""])

    def test_the_heading_tells_what_is_inexact_or_lost(self) -> None:
        self.agent = Agent("jvmti")
        self.agent.census({"shop/Order": MB}, "signal", ["eden", "pause", "estimates"], discarded=1)
        self.agent.references(("static shop/Main", "shop/Order of one", 3),
                              ("static shop/Main", "shop/Order of two", 4))
        self.agent.add("lucidgc.CensusDiscarded", 2)
        text = self.text("top")
        for words in ("on a signal", "leaves out eden", "by JVMTI in a pause", "2 other censuses were",
                      "estimated from samples\n", " 7  static shop.Main -> shop.Order"):
            self.assertIn(words, text)
        expected = {"trigger": "signal", "cause": "System.gc()", "method": "jvmti", "leaves_out_eden": True,
                    "in_pause": True, "references_estimated": True, "collection_ns": 12 * MS,
                    "heap_used_bytes": MB, "metaspace_used_bytes": 3 * MB, "discarded": 2}
        census = self.json("top")["census"]
        self.assertEqual({key: census[key] for key in expected}, expected)

    def test_holders_are_those_of_the_last_census_that_traced_them(self) -> None:
        self.agent.census({"shop/Order": MB})
        self.agent.holders("shop/Old", ("root", None))
        self.agent.census({"shop/Order": MB})
        self.agent.holders("shop/Order", ("field", "java/util/LinkedList$Node"),
                           ("chain", "java/util/LinkedList"), ("root", None))
        self.agent.holders("[I", ("static", "shop/Main"))
        self.agent.census({"shop/Order": MB})
        self.assertEqual(self.text("top").splitlines()[-3:], [
            "SAMPLES  HOLDERS, in cycle 2",
            "    75%  shop.Order, held by java.util.LinkedList$Node in a chain that starts at "
            "java.util.LinkedList, which a thread's stack or native code holds",
            "    75%  int[], held in a static field of shop.Main"])
        self.assertEqual(self.json("top")["holders"][1], {
            "type": "int[]", "path": [{"holder": "shop.Main", "kind": "static", "share": 0.75}]})

    def test_each_kind_of_alert_has_its_words_in_each_command(self) -> None:
        self.agent.census({"shop/Order": 48 * MB})
        alerts = [("share", "shop/Order"), ("size", "shop/Order"), ("heap", None), ("metaspace", None)]
        for kind, name in alerts:
            self.agent.alert(kind, name, 48 * MB)
        for text in (self.text("top"), self.text("summary"), str(self.findings())):
            for words in ("shop.Order took 75% of the maximum heap", "shop.Order had passed the size",
                          "left 75% of the maximum heap in use", "metaspace had passed the size"):
                self.assertIn(words, text)
        self.assertEqual([(each["kind"], each["type"]) for each in self.json("top")["alerts"]],
                         [(kind, name and "shop.Order") for kind, name in alerts])


class Summary(AgentReadingCase):
    def test_it_tells_of_the_jvm_its_censuses_incidents_and_resources(self) -> None:
        self.agent = Agent("jvmti", "ZGC moves objects at any time")
        self.agent.resources(0, 3, 0.125, 90 * MB, 30)
        self.agent.resources(3, 1, 0.375, 80 * MB, 20)
        self.agent.census({"shop/Order": MB}, discarded=1)
        self.agent.census({"shop/Order": MB}, discarded=3)
        self.agent.incident("heap", "Java heap\033[2J space")
        summary = self.json("summary")
        self.assertEqual(summary["process"]["runtime"], "jvm-agent")
        self.assertEqual(summary["jvm"], {
            "name": "Test VM", "version": "21.0.1", "census_method": "jvmti",
            "census_method_reason": "ZGC moves objects at any time", "censuses": 2, "discarded_censuses": 3,
            "incident_count": 1,
            "incidents": [{"time_ns": 2 * SECOND + MS, "kind": "heap", "detail": "Java heap\033[2J space",
                           "archive": "/logs/a.tar"}],
            "resources": {
                "entries": 2, "duration_ns": 4 * SECOND, "process_cpu": {"mean": 0.3125, "peak": 0.5},
                "machine_cpu": {"mean": 0.75, "peak": 0.75}, "peak_resident_bytes": 90 * MB,
                "peak_metaspace_bytes": 3 * MB, "peak_threads": 30, "peak_java_threads": 20, "safepoints": 8,
                "safepoint_ns": 10 * MS, "contended_monitors": 200}})
        text = self.text("summary")
        for words in ("Test VM 21.0.1", "2 taken, 3 discarded, by JVMTI: ZGC moves", "mean 31.2%, peak 50.0%",
                      "peak 90.0 MB", "peak 30, and 20", "8, 10.0 ms in all", "200 contended",
                      "heap: Java heap?[2J space", "archive /logs/a.tar", "raise -Xmx"):
            self.assertIn(words, text)


if __name__ == "__main__":
    unittest.main()
