"""Sampled allocations, and the estimates of what is alive by site."""

import json
import unittest
from collections.abc import Iterable
from pathlib import Path

from hotspot.case import RECORDING, JvmCase, each_jdk, only, under
from hotspot.jdks import AGENT, COMMAND, EVERY_JDK, MIB, WALKED_COLLECTORS
from hotspot.jvm import Jvm, output_of
from hotspot.recording import Event, Recording, read

SOURCE = (Path(__file__).parent / "programs/Allocator.java").read_text().splitlines()
SAMPLE, LIVE = "jdk.ObjectAllocationSample", "lucidgc.LiveSite"
# 8 MB are then 512 samples, whose standard deviation is 4.4%. JDK 11 adds 6% for objects of 1 KB.
DENSE = "sample-interval=16k"
TOLERANCE = 0.3
NEWEST = EVERY_JDK[-1]
OTHER_COLLECTORS = [(NEWEST, name) for name in NEWEST.collectors if name not in ("G1", "Epsilon")]


def line_of(comment: str) -> int:
    return only(number for number, text in enumerate(SOURCE, 1) if text.endswith(f"// {comment}"))


def at(comment: str, events: Iterable[Event]) -> list[Event]:
    line = line_of(comment)
    # The JVM makes a class's constant strings in the loop that first gets hot.
    strings = ("java/lang/String", "[B") if comment == "links" else ()
    return [event for event in events for name, _, number in (event["stackTrace"] or [])[:1]
            if name.startswith("Allocator") and number == line and event["objectClass"][0] not in strings]


def allocated(comment: str, recording: Recording) -> int:
    return sum(event["weight"] for event in at(comment, recording.of(SAMPLE)))


def alive(comment: str, batch: list[Event]) -> int:
    return sum(event["size"] for event in at(comment, batch))


def take_batch(jvm: Jvm) -> list[Event]:
    jvm.ctl("census")
    recording = jvm.recording(r"lucidgc\.(LiveSite|JvmCensus)")
    return recording.of(LIVE, gcId=recording.of("lucidgc.JvmCensus")[-1]["gcId"])


class Sites(JvmCase):
    def assert_near(self, size: int, megabytes: int) -> None:
        self.assertAlmostEqual(size / MIB, megabytes, delta=megabytes * TOLERANCE)

    def start_warm(self, options: str = DENSE, *flags: str) -> Jvm:
        """Sampling begins with a thread's next buffer, and at a distance that was drawn before."""
        jvm = self.start("Allocator", options, flags)
        jvm.do("keepArrays", 8)
        jvm.do("drop")
        return jvm

    @under([*each_jdk(), *OTHER_COLLECTORS])
    def test_known_lines_get_known_amounts_until_their_objects_die(self) -> None:
        jvm = self.start_warm(DENSE, "-Xcheck:jni", "-Xmx128m")
        for words in ("keepLinks", 8), ("churn", 16), ("keepGiant", 4):
            jvm.do(*words)
        batch = take_batch(jvm)
        links, giant = only(at("links", batch)), only(at("giant", batch))
        self.assertEqual(links["stackTrace"][0], ["Allocator", "keepLinks", line_of("links")])
        self.assertEqual(links["stackTrace"][-1][:2], ["Driver", "main"])
        self.assertEqual(links["objectClass"], ["Allocator$Link", "app"])
        self.assert_near(links["size"], 8)
        self.assert_near(links["objects"] * 128, 8)
        self.assertLessEqual(links["objects"], 8 * MIB // 128)
        self.assertEqual((giant["objectClass"][0], giant["objects"], giant["size"]), ("[J", 1, 4 * MIB))
        self.assertEqual(at("litter", batch) + at("arrays", batch), [])

        jvm.do("drop")
        batch = take_batch(jvm)
        self.assertTrue(batch)
        self.assertEqual(at("links", batch) + at("giant", batch), [])
        recording = self.finish(jvm)
        self.assert_near(allocated("links", recording), 8)
        self.assert_near(allocated("litter", recording), 16)
        self.assertNotIn("WARNING", jvm.output.upper())

    @under([(NEWEST, name) for name in WALKED_COLLECTORS])
    def test_the_program_s_own_collection_has_one_batch_without_later_objects(self) -> None:
        jvm = self.start_warm()
        jvm.do("keepLinks", 8)
        jvm.do("gcAndKeepGiant", 1)
        recording = self.finish(jvm)
        batch = recording.of(LIVE, gcId=recording.censuses[-1].id)
        self.assert_near(only(at("links", batch))["size"], 8)
        self.assertEqual((at("giant", batch), allocated("giant", recording)), ([], MIB))

    @under(each_jdk())
    def test_a_site_keeps_its_name_after_its_class_is_unloaded(self) -> None:
        jvm = self.start_warm()
        self.assertEqual(jvm.do("keepFromPlugin"), "true")
        site = only(at("plugin", take_batch(jvm)))
        self.assertEqual(site["stackTrace"][0][:2], ["Allocator$Plugin", "call"])
        self.assert_near(site["size"], 8)

    @under(each_jdk(since=21))
    def test_a_virtual_thread_has_its_own_stack(self) -> None:
        jvm = self.start("Allocator", DENSE)
        jvm.do("churnVirtually", 64)
        recording = self.finish(jvm)
        self.assertEqual({event["stackTrace"][1][2] for event in at("litter", recording.of(SAMPLE))},
                         {line_of("virtual")})
        self.assert_near(allocated("litter", recording), 64)

    def test_a_deep_stack_keeps_its_innermost_frames(self) -> None:
        jvm = self.start("Allocator", "sample-interval=256k")
        jvm.do("churnBelow", 100, 16)
        stack = at("litter", self.finish(jvm).of(SAMPLE))[0]["stackTrace"]
        self.assertEqual([line for _, _, line in stack[1:]], [line_of("bottom"), *[line_of("descent")] * 62])

    def test_more_samples_than_are_followed_give_the_same_estimates(self) -> None:
        jvm = self.start_warm("sample-interval=1k")
        jvm.do("keepLinks", 16)
        jvm.do("keepArrays", 8)
        batch = take_batch(jvm)
        self.assert_near(alive("links", batch), 16)
        self.assert_near(alive("arrays", batch), 8)
        weak_references = int(jvm.jcmd("Thread.print").split("weak refs: ")[1].split()[0])
        self.assertTrue(1000 < weak_references < 4200, weak_references)

    def test_the_interval_widens_for_a_program_that_only_allocates(self) -> None:
        jvm = self.start("Allocator")
        jvm.do("churnBelow", 60, 3000)
        recording = self.finish(jvm)
        self.assertGreater(max(event["weight"] for event in recording.of(SAMPLE)), MIB)
        self.assertLess(len(recording.of(SAMPLE)), 3000)
        self.assertGreater(allocated("litter", recording), 1000 * MIB)

    def test_switching_off_stops_and_forgets_and_switching_on_resumes(self) -> None:
        jvm = self.start_warm()
        for switch in map(str.split, ("sites", "")):
            jvm.do("keepLinks", 2)
            jvm.ctl("off", *switch)
            jvm.do("keepGiant", 2)
            jvm.ctl("on", *switch)
            jvm.do("churn", 16)
            jvm.do("keepArrays", 8)
            batch = take_batch(jvm)
            self.assert_near(alive("arrays", batch), 8)
            self.assertEqual(at("links", batch) + at("giant", batch), [])
        self.assertEqual(allocated("giant", self.finish(jvm)), 0)

    def test_nothing_is_sampled_if_it_is_off_from_the_start(self) -> None:
        jvm = self.start_warm("sites=off")
        self.assertEqual((take_batch(jvm), self.finish(jvm).of(SAMPLE)), ([], []))

    @under([(EVERY_JDK[0], "G1"), (NEWEST, "Serial")])
    def test_it_works_on_attach_beside_the_jvm_s_own_recording(self) -> None:
        jvm = self.start("Allocator", None, ["-XX:StartFlightRecording=filename=own.jfr,settings=profile"])
        jvm.jcmd("JVMTI.agent_load", AGENT, f'"jfr={RECORDING},{DENSE}"')
        jvm.do("churn", 16)
        jvm.do("keepLinks", 8)
        self.assert_near(alive("links", take_batch(jvm)), 8)
        self.finish(jvm)
        self.assertTrue(read(self.folder / "own.jfr", r"jdk\.GarbageCollection").events)

    def test_it_names_the_line_that_has_exhausted_the_heap(self) -> None:
        jvm = self.start("Allocator", "sample-interval=64k", ["-Xmx32m"])
        jvm.do("exhaust")
        self.assertGreater(alive("links", take_batch(jvm)), 16 * MIB)

    def test_top_and_report_show_the_line(self) -> None:
        jvm = self.start_warm()
        jvm.do("keepLinks", 8)
        views = [output_of([COMMAND, "top", str(jvm.pid), "--sites", "--json"])]
        self.finish(jvm)
        views.append(output_of([COMMAND, "top", jvm.path, "--sites", "--json"]))
        for view in views:
            site = json.loads(view)["sites"][0]
            self.assertEqual((site["function"], site["file"], site["line"]),
                             ("Allocator.keepLinks", "Allocator.java", line_of("links")))
            self.assert_near(site["live_bytes"], 8)
        output_of([COMMAND, "report", jvm.path, "-o", "report.html"], self.folder)
        self.assertIn("Allocator.keepLinks", (self.folder / "report.html").read_text())


if __name__ == "__main__":
    unittest.main()
