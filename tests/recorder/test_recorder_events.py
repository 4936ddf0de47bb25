"""Each event of a cycle in the JFR file, with values that the program knows."""

import time
import unittest

from recorded.case import (BOEHM, COLLECTING, DOORS, GENCON, KIB, MIB, NOGC, Outcome, RecorderCase, only,
                           under)
from recorded.jdk import JDK, Event, Recording


def end_of(event: Event) -> int:
    return int(event["startTime"] + event["duration"])


class EventCase(RecorderCase):
    outcome: Outcome

    def events(self, options: str, steps: str) -> Recording:
        self.outcome = self.record(f"jfr=run.jfr,{options}", steps)
        return JDK.read(self.folder / "run.jfr")

    def assert_called_from(self, event: Event, function: str) -> None:
        """The collector's own frames are left out, so that views blame the program."""
        frames = [frame.removeprefix(f"{self.setup.client.name}.") for frame in event["stackTrace"]]
        self.assertEqual(frames[1:3], [function, "main"], frames)
        self.assertRegex(frames[0], "^door_")
        self.assertEqual(event["eventThread"]["id"], self.outcome.pid)


class Configuration(EventCase):
    def assert_fields(self, recording: Recording, name: str, **fields: object) -> None:
        event = only(recording.of(name))
        self.assertEqual({field: event[field] for field in fields}, fields)

    @under(*DOORS)
    def test_the_heap_and_the_collector_are_as_the_options_say(self) -> None:
        recording = self.events("min-heap=3m,initial-heap=5m,max-heap=70m,gc-threads=3,dynamic-threads=off,"
                                "explicit-gc=off,gc-time-ratio=17", "")
        self.assert_fields(recording, "jdk.GCHeapConfiguration", minSize=3 * MIB, initialSize=5 * MIB,
                           maxSize=70 * MIB, usesCompressedOops=False,
                           objectAlignment=16 if self.setup == BOEHM else 8)
        self.assert_fields(recording, "jdk.GCConfiguration", parallelGCThreads=3, usesDynamicGCThreads=False,
                           isExplicitGCDisabled=True, gcTimeRatio=17, pauseTarget=None)
        self.assert_fields(recording, "lucidgc.Process", pid=self.outcome.pid, policy=self.setup.policy,
                           program=self.setup.client.name)

    def test_the_nursery_and_its_buffers_are_as_the_options_say(self) -> None:
        recording = self.events("min-nursery=2m,max-nursery=6m,initial-tenure=3,max-tenure=9,min-buffer=640,"
                                "buffer-waste=384", "")
        self.assert_fields(recording, "jdk.YoungGenerationConfiguration", minSize=2 * MIB, maxSize=6 * MIB)
        self.assert_fields(recording, "jdk.GCSurvivorConfiguration", initialTenuringThreshold=3,
                           maxTenuringThreshold=9)
        self.assert_fields(recording, "jdk.GCTLABConfiguration", usesTLABs=True, minTLABSize=640,
                           tlabRefillWasteLimit=384)


class Cycles(EventCase):
    @under(*COLLECTING)
    def test_a_cycle_is_young_or_old_and_holds_its_pause_which_holds_its_phases(self) -> None:
        recording = self.events("", "watch keep 2000 64 garbage 5000 1024 scavenge 1 collect 2 report")
        for cycle in self.outcome.said("cycle"):
            whole = only(recording.of("jdk.GarbageCollection", gcId=int(cycle["id"])))
            parts = Recording([event for event in recording.events if event.get("gcId") == whole["gcId"]])
            is_young = cycle["type"] == "scavenge"
            self.assertEqual((whole["name"], whole["duration"], whole["longestPause"]),
                             (cycle["type"], int(cycle["end"]) - int(cycle["start"]), int(cycle["longest"])))
            self.assertEqual([len(parts.of(f"jdk.{age}GarbageCollection")) for age in ("Young", "Old")],
                             [is_young, not is_young])
            pause = only(parts.of("jdk.GCPhasePause"))
            self.assertEqual(pause["duration"], int(cycle["pause"]))
            phases = parts.of("jdk.GCPhasePauseLevel1")
            self.assertLessEqual({"stop", "roots", "copy" if is_young else "mark", "resume"},
                                 {phase["name"] for phase in phases})
            times = [whole["startTime"], pause["startTime"],
                     *(time for phase in phases for time in (phase["startTime"], end_of(phase))),
                     end_of(pause),
                     *(time for phase in parts.of("jdk.GCPhaseConcurrent")
                       for time in (phase["startTime"], end_of(phase))), end_of(whole)]
            self.assertEqual(times, sorted(times))
        self.assertTrue(recording.of("jdk.GCPhaseConcurrent", name="reclaim"))

    @under(*COLLECTING)
    def test_our_own_event_has_what_the_api_says_of_the_cycle(self) -> None:
        recording = self.events("compact=always" if self.setup != BOEHM else "",
                                "watch keep 3000 64 garbage 5000 1024 scavenge 9 collect 1 report")
        names = ("reason", "copied", "promoted", "compacted", "threads")
        self.assertEqual([[str(event[name]) for name in names] for event in recording.of("lucidgc.Cycle")],
                         [[cycle[name] for name in names] for cycle in self.outcome.said("cycle")])
        last = recording.of("lucidgc.Cycle")[-1]
        self.assertAlmostEqual(last["liveObjects"], 3000, delta=10)
        self.assertAlmostEqual(last["allocated"], 3000 * 64 + 5000 * KIB, delta=100 * KIB)

    @under(*DOORS)
    def test_events_bear_the_time_of_day(self) -> None:
        running = self.start("jfr=run.jfr", "wait collect 1 wait")
        running.read_until()
        time.sleep(0.1)
        before_ns = time.time_ns()
        running.go_on()
        running.read_until()
        after_ns = time.time_ns()
        self.succeed(running)
        cycle = only(JDK.read(self.folder / "run.jfr").of("jdk.GarbageCollection"))
        self.assertLess(before_ns - 5e6, cycle["startTime"])
        self.assertLess(end_of(cycle), after_ns + 5e6)

    @under(*DOORS)
    def test_cpu_time_adds_up_to_that_of_the_api(self) -> None:
        recording = self.events("", "keep 200000 32 collect 10 report")
        times = recording.of("jdk.GCCPUTime")
        self.assertEqual([event["realTime"] for event in times],
                         [event["duration"] for event in recording.of("jdk.GarbageCollection")])
        cpu_ns = only(self.outcome.numbers("statistics", "cpu"))
        self.assertGreater(cpu_ns, 1e6)
        self.assertAlmostEqual(sum(event["userTime"] + event["systemTime"] for event in times), cpu_ns,
                               delta=cpu_ns / 20)

    @under(*COLLECTING)
    def test_references_are_counted_by_kind_in_the_cycle_that_clears_them(self) -> None:
        third = "phantom" if self.setup == BOEHM else "soft"
        recording = self.events("initial-heap=16m", f"collect 1 references weak 300 references {third} 50 "
                                "references final 120 collect-aggressively count-cleared")
        cleared = {line["kind"]: int(line["count"]) for line in self.outcome.said("cleared")}
        # A conservative scan may keep a few.
        for kind, count in (("weak", 300), (third, 50), ("final", 120)):
            self.assertAlmostEqual(cleared[kind], count, delta=5 if self.setup == BOEHM else 0)
        for cycle, expected in ((1, dict.fromkeys(cleared, 0)), (2, cleared)):
            self.assertEqual({event["type"]: event["count"]
                              for event in recording.of("jdk.GCReferenceStatistics", gcId=cycle)},
                             {f"{kind.title()} reference": count for kind, count in expected.items()})

    def test_survivors_rise_through_the_ages_until_they_are_promoted(self) -> None:
        recording = self.events("nursery=16m,initial-tenure=3,max-tenure=3",
                                "keep 100 64 scavenge 1 keep 30 64 scavenge 4")
        ages = [{event["age"]: event["size"] for event in recording.of("jdk.TenuringDistribution", gcId=cycle)
                 if event["size"]} for cycle in recording.ids()]
        self.assertEqual(ages, [{1: 6400}, {1: 1920, 2: 6400}, {2: 1920, 3: 6400}, {3: 1920}, {}])
        self.assertEqual([event["promoted"] for event in recording.of("lucidgc.Cycle")],
                         [0, 0, 0, 6400, 1920])
        self.assertEqual({event["tenuringThreshold"] for event in recording.of("jdk.YoungGarbageCollection")},
                         {3})

    @under(*COLLECTING)
    def test_only_a_requested_cycle_is_a_system_gc_and_it_names_the_caller(self) -> None:
        recording = self.events("", "garbage 8000 1024 collect 3")
        requests = recording.of("jdk.SystemGC")
        self.assertGreater(len(recording.ids()), 3)
        self.assertEqual([(event["startTime"], event["duration"]) for event in requests],
                         [(event["startTime"], event["duration"])
                          for event in recording.of("jdk.GarbageCollection")[-3:]])
        for event in requests:
            self.assert_called_from(event, "ask_for_collections")

    @under(*COLLECTING)
    def test_a_failed_allocation_has_its_size_and_its_caller(self) -> None:
        recording = self.events("concurrent-mark=off" if self.setup.policy == "gencon" else "",
                                "collect 1 garbage 10000 768 collect 1 keep 300 65536")
        second_request = recording.of("jdk.GarbageCollection", cause="explicit")[1]["gcId"]
        failures = recording.of("jdk.AllocationRequiringGC")
        self.assertEqual([event["gcId"] for event in failures],
                         [cycle for cycle in recording.ids() if cycle not in (1, second_request)])
        self.assertEqual({event["gcId"] < second_request for event in failures}, {True, False})
        for event in failures:
            is_garbage = event["gcId"] < second_request
            self.assertAlmostEqual(event["size"], 768 if is_garbage else 65536, delta=self.setup == BOEHM)
            self.assert_called_from(event, "make_garbage" if is_garbage else "keep_objects")


class Threads(EventCase):
    def assert_totals(self, recording: Recording, expected: list[tuple[str, int]]) -> None:
        newest = {event["thread"]["id"]: (event["thread"]["name"], event["allocated"])
                  for event in recording.of("jdk.ThreadAllocationStatistics")}
        ids = [*self.outcome.numbers("thread", "id"), self.outcome.pid]
        self.assertEqual([newest.get(thread) for thread in ids], expected)

    @under(*COLLECTING, *NOGC)
    def test_threads_that_end_have_their_own_totals_though_they_share_a_name(self) -> None:
        recording = self.events("", "brief-thread twin 30000 64 brief-thread twin 500 128 "
                                "brief-thread drôle 3 32 garbage 7000 256")
        self.assert_totals(recording, [("twin", 30000 * 64), ("twin", 500 * 128), ("drôle", 3 * 32),
                                       (self.setup.client.name[:15], 7000 * 256)])

    @under(*COLLECTING)
    def test_a_thread_that_outlives_the_program_has_its_total(self) -> None:
        recording = self.events("", "lasting-thread idler 40000 64 collect 1 garbage 10 32")
        self.assert_totals(recording, [("idler", 40000 * 64), (self.setup.client.name[:15], 320)])

    @under(*COLLECTING, *NOGC)
    def test_a_thread_that_no_cycle_has_stopped_has_nearly_its_total(self) -> None:
        recording = self.events("initial-heap=64m" + (",nursery=32m" if self.setup == GENCON else ""),
                                "lasting-thread idler 100000 64")
        self.assertEqual(recording.ids(), [])
        totals = [event["allocated"] for event in recording.of("jdk.ThreadAllocationStatistics")
                  if event["thread"]["name"] == "idler"]
        self.assertAlmostEqual(max(totals, default=0), 100000 * 64, delta=MIB / 2)


class Heap(EventCase):
    @under(*COLLECTING)
    def test_the_pools_add_up_to_the_heap_and_end_as_the_api_says(self) -> None:
        recording = self.events("", "keep 5000 64 keep 9 65536 garbage 5000 1024 collect 1 report")
        for heap in recording.of("jdk.GCHeapSummary"):
            pools = recording.of("lucidgc.Pool", gcId=heap["gcId"], when=heap["when"])
            self.assertEqual((sum(pool["used"] for pool in pools), sum(pool["total"] for pool in pools)),
                             (heap["heapUsed"], heap["heapSpace"]["committedSize"]))
        self.assertEqual([(pool["name"], pool["used"], pool["total"]) for pool in pools],
                         [(pool["name"], int(pool["used_after"]), int(pool["total_after"]))
                          for pool in self.outcome.said("pool")])
        self.assertAlmostEqual(heap["heapUsed"], 5000 * 64 + 9 * 65536, delta=200 * KIB)

    @under(*COLLECTING, *NOGC)
    def test_resizes_are_those_that_hooks_see_and_each_starts_where_the_last_ended(self) -> None:
        recording = self.events("", "watch keep 20000 1024 drop collect 12 checkpoint report")
        resizes = recording.of("lucidgc.HeapResize")
        sizes = self.outcome.numbers("resize", "bytes")
        self.assertEqual([event["newSize"] for event in resizes], sizes)
        self.assertEqual([event["oldSize"] for event in resizes[1:]], sizes[:-1])
        self.assertGreater(max(sizes), 20000 * KIB)
        self.assertEqual(sizes[-1] < max(sizes), self.setup.policy != "nogc")

    @under(*DOORS)
    def test_a_crossed_threshold_has_its_pool_and_its_kind(self) -> None:
        pool = 2 if self.setup == GENCON else 0
        recording = self.events("", f"watch threshold {pool} usage {2 * MIB} threshold {pool} collection "
                                f"{12 * MIB} keep 40000 1024 collect 1 report")
        crossings = recording.of("lucidgc.ThresholdCrossed")
        self.assertEqual([(event["pool"], event["used"]) for event in crossings],
                         [(line["pool"], int(line["bytes"])) for line in self.outcome.said("crossing")])
        self.assertEqual([(event["kind"], event["used"] >= 12 * MIB) for event in crossings],
                         [("usage", False), ("collection", True)])

    @under(*COLLECTING, *NOGC)
    def test_running_out_of_memory_has_the_request_and_its_caller(self) -> None:
        event = only(self.events("max-heap=8m", "exhaust 4096").of("lucidgc.OutOfMemory"))
        self.assertAlmostEqual(event["size"], 4096, delta=self.setup.door == "boehm")
        self.assert_called_from(event, "exhaust_memory")


class Marks(EventCase):
    @under(*DOORS, *NOGC)
    def test_a_mark_has_its_texts_its_thread_and_its_place_in_time(self) -> None:
        recording = self.events("", "mark first 'naïve 日本語 🙂 \"<&>\"' mark '' '' mark-sleep nap 30000")
        first, empty, nap = recording.of("lucidgc.Mark")
        self.assertEqual([(mark["name"], mark["text"]) for mark in (first, empty, nap)],
                         [("first", 'naïve 日本語 🙂 "<&>"'), ("", ""), ("nap", None)])
        self.assertEqual((first["duration"], first["eventThread"]["id"]), (0, self.outcome.pid))
        self.assertLessEqual(first["startTime"], nap["startTime"])
        self.assertTrue(30e6 <= nap["duration"] <= only(self.outcome.numbers("slept", "ns")), nap)

    @under(*DOORS)
    def test_a_long_text_is_cut_between_two_characters(self) -> None:
        recording = self.events("", f"mark {'n' * 5000} {'語' * 2000} mark {'n' * 1024} a{'🙂' * 300}")
        self.assertEqual([(mark["name"], mark["text"]) for mark in recording.of("lucidgc.Mark")],
                         [("n" * 1024, "語" * 341), ("n" * 1024, "a" + "🙂" * 255)])

    @under(*DOORS)
    def test_bytes_that_are_no_utf8_do_no_harm(self) -> None:
        marks = self.events("", "mark a\udcff\udcc3z text mark next text").marks()
        self.assertRegex(marks[0], "^a.*z$")
        self.assertEqual(marks[1:], ["next"])

    @under(*DOORS)
    def test_a_hook_can_mark_even_in_a_pause(self) -> None:
        recording = self.events("", "mark-in-hooks collect 2")
        self.assertEqual(recording.marks(), ["cycle start", "pause start", "pause end", "cycle end"] * 2)
        self.assertEqual(recording.ids(), [1, 2])

    @under(*DOORS)
    def test_a_thread_that_is_not_attached_can_mark(self) -> None:
        marks = self.events("", "marking-thread stranger one marking-thread other two").of("lucidgc.Mark")
        first, second = self.outcome.numbers("thread", "id")
        self.assertEqual([(mark["name"], mark["eventThread"]["name"], mark["eventThread"]["id"])
                          for mark in marks], [("one", "stranger", first), ("two", "other", second)])

    @under(*DOORS)
    def test_a_mark_is_in_the_file_at_once(self) -> None:
        self.start("jfr=run.jfr", "mark last words die").finish()
        self.assertEqual(JDK.read(self.folder / "run.jfr").marks(), ["last"])

    @under(*DOORS)
    def test_without_a_file_a_mark_does_nothing(self) -> None:
        self.record("", "mark name text mark-sleep nap 1 marking-thread stranger one")
        self.assertEqual(self.names(), set())


if __name__ == "__main__":
    unittest.main()
