"""The figures of lucidgc summary, and its advice, on recordings whose answers are known."""

import random
import unittest
from collections.abc import Callable
from typing import Any

from jfr_builder import MB, MS, ORIGIN_NS, SECOND, Builder
from reading_case import ReadingCase


class Figures(ReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.builder = Builder()

    def test_pauses_give_percentiles_and_throughput(self) -> None:
        events = [event for index in range(1, 1001)
                  for event in self.builder.cycle(index, index * MS, index * 100)]
        random.Random(1).shuffle(events)
        data = self.builder.chunk(events, duration_ns=2 * SECOND)
        summary = self.summary(data)
        self.assertEqual(summary["pauses"], {
            "count": 1000, "total_ns": 50_050_000, "mean_ns": 50_050, "min_ns": 100, "p50_ns": 50_000,
            "p90_ns": 90_000, "p95_ns": 95_000, "p99_ns": 99_000, "p999_ns": 99_900, "max_ns": 100_000,
            "exact": True})
        self.assertEqual((summary["cycles"], summary["throughput"]), (1000, 0.974975))
        self.assertRegex(self.read(data, "summary"), r"(?s)97.50%.*p50 50.0 us, p90 90.0 us, p99 99.0 us")

    def test_cycles_stand_in_for_missing_pause_events(self) -> None:
        data = self.builder.chunk(self.builder.cycle(1, 0)[-1:])
        self.assertEqual(self.summary(data)["pauses"]["total_ns"], MS)

    def test_a_recording_without_cycles_has_no_made_up_figures(self) -> None:
        data = self.builder.chunk([], duration_ns=0)
        summary = self.summary(data)
        self.assertEqual([summary["throughput"], summary["pauses"]["p50_ns"], summary["live"]["last_bytes"],
                          summary["allocation"]["bytes_per_second"], summary["heap"]["total_bytes"]],
                         [None] * 5)
        self.assertNotRegex(self.read(data, "summary"), "nan|inf|Advice")

    def test_causes_are_counted(self) -> None:
        data = self.builder.chunk(self.builder.cycles([1, 2])
                                  + self.builder.cycles([3], cause="idle", pause=5 * MS))
        self.assertEqual(self.summary(data)["causes"],
                         [{"name": "idle", "count": 1, "total_ns": 5 * MS, "longest_ns": 5 * MS},
                          {"name": "allocation", "count": 2, "total_ns": 2 * MS, "longest_ns": MS}])

    def test_allocation_counts_from_the_first_cycle_that_is_left(self) -> None:
        for first, expected in ((1, 3 * MB), (5000, 2 * MB)):
            events = [event for index in range(first, first + 3)
                      for event in self.builder.cycle(index, index * SECOND - MS, allocated=index * MB)]
            summary = self.summary(self.builder.chunk(events, start=(first - 1) * SECOND,
                                                      duration_ns=4 * SECOND))
            self.assertEqual(summary["allocation"],
                             {"bytes": expected, "bytes_per_second": MB, "exact": True})
            self.assertEqual(summary["duration_ns"], 4 * SECOND)

    def test_overlapping_cycles_do_not_count_allocation_twice(self) -> None:
        events = (self.builder.cycle(1, 0, 100 * MS, before=2 * MB, after=3 * MB)
                  + self.builder.cycles([2, 3, 20], before=8 * MB, after=3 * MB))
        allocation = self.summary(self.builder.chunk(events))["allocation"]
        self.assertEqual((allocation["bytes"], allocation["exact"]), (16 * MB, False))

    def test_live_size_is_what_whole_completed_cycles_leave(self) -> None:
        young = self.builder.cycles([1, 4], name="scavenge", after=7 * MB)
        others = self.builder.cycles([2]) + self.builder.cycles([3], allocated=1, abandoned=True)
        live = self.summary(self.builder.chunk(young + others))["live"]
        self.assertEqual((live["whole_heap"], live["series"]),
                         (True, [{"time_ns": 21 * MS, "bytes": 2 * MB}]))
        live = self.summary(self.builder.chunk(young))["live"]
        self.assertEqual((live["whole_heap"], live["last_bytes"]), (False, 7 * MB))

    def test_a_long_series_keeps_its_shape_and_its_peak(self) -> None:
        events = [event for index in range(1, 3001)
                  for event in self.builder.cycles([index], after=MB if index == 777 else index)]
        live = self.summary(self.builder.chunk(events))["live"]
        self.assertEqual((live["first_bytes"], live["last_bytes"], live["peak_bytes"]), (1, 3000, MB))
        sizes = [point["bytes"] for point in live["series"]]
        self.assertLessEqual(len(sizes), 1024)
        self.assertTrue(all(0 < later - earlier < 15 for earlier, later in zip(sizes, [*sizes[1:], 3001])))

    def test_runs_are_added_up_without_the_time_between_them(self) -> None:
        other = Builder(first_id=50)
        data = self.builder.chunk(self.builder.cycles([1, 2])) + other.chunk(
            other.cycle(1, 5_000_000, 3000, cause="idle"), start=5_000_000, frequency=10**6,
            origin_ns=ORIGIN_NS + 3600 * SECOND)
        summary = self.summary(data)
        self.assertEqual((summary["runs"], summary["cycles"], summary["duration_ns"],
                          summary["pauses"]["total_ns"]),
                         (2, 3, 2 * SECOND, 5 * MS))

    def test_runs_are_told_by_their_clocks_and_processes(self) -> None:
        first = self.builder.chunk([self.builder.process(7)])
        for runs, pid, start, origin_ns in ((1, 7, SECOND, ORIGIN_NS + MS), (2, 8, SECOND, ORIGIN_NS),
                                            (2, 7, SECOND // 2, ORIGIN_NS),
                                            (2, 7, SECOND, ORIGIN_NS + 9 * SECOND)):
            second = self.builder.chunk([self.builder.process(pid, start=start)], start=start,
                                        origin_ns=origin_ns)
            summary = self.summary(first + second)
            self.assertEqual((summary["runs"], summary["duration_ns"]), (runs, 2 * SECOND))

    def test_empty_chunks_at_one_instant_belong_to_their_run(self) -> None:
        data = self.builder.chunk([]) + self.builder.chunk([], start=SECOND, duration_ns=0) * 3
        self.assertEqual(self.summary(data)["runs"], 1)

    def test_text_from_the_file_cannot_steer_the_terminal(self) -> None:
        data = self.builder.chunk([self.builder.process(program=b'a\x1b[2J\xc2\x9b"\xff\n')])
        self.assertIn('7, a?[2J?"\ufffd?\n', self.read(data, "summary"))
        self.assertEqual(self.summary(data)["process"]["program"], 'a\x1b[2J\x9b"\ufffd\n')


class Advice(ReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.builder = Builder()

    def advice(self, events: list[bytes], is_jvm: bool = False) -> dict[str, str]:
        data = self.builder.chunk(events if is_jvm else [self.builder.process(), *events])
        advice = {entry["topic"]: entry["text"] for entry in self.summary(data)["advice"]}
        text = self.read(data, "summary")
        self.assertEqual([sentence for sentence in advice.values() if sentence not in text], [])
        return advice

    def run_of(self, **details: Any) -> list[bytes]:
        return self.builder.cycles(range(100), **details)

    def live_sizes(self, megabytes: Callable[[int], float]) -> list[bytes]:
        return [event for index in range(100)
                for event in self.builder.cycles([index], after=int(megabytes(index) * MB))]

    def test_a_healthy_run_gets_none(self) -> None:
        self.assertEqual(self.advice(self.run_of()), {})
        self.assertEqual(self.advice(self.run_of(pause=MS // 2, maximum=10 * MB)), {})
        self.assertEqual(self.advice(self.run_of(pause=3 * MS, maximum=100 * MB)), {})

    def test_a_full_heap_that_costs_time_should_be_raised(self) -> None:
        events = self.run_of(pause=4_100_000, total=60 * MB, maximum=64 * MB)
        text = "the heap is at its maximum and 41% of time goes to collection; raise max-heap, now 64.0 MB"
        self.assertEqual(self.advice(events), {"heap-at-maximum": text})
        self.assertIn("raise -Xmx", self.advice(events, is_jvm=True)["heap-at-maximum"])

    def test_a_heap_that_is_full_only_at_the_end_is_noticed(self) -> None:
        events = (self.builder.cycles(range(90), pause=1000, total=5 * MB, maximum=10 * MB)
                  + self.builder.cycles(range(90, 100), pause=8 * MS, maximum=10 * MB))
        self.assertRegex(self.advice(events)["heap-at-maximum"], "^for 108 ms .* 74% of that time")

    def test_much_collection_with_room_to_grow_is_not_blamed_on_the_maximum(self) -> None:
        self.assertEqual(list(self.advice(self.run_of(pause=6 * MS))), ["much-collection"])

    def test_only_steady_growth_suggests_a_leak(self) -> None:
        advice = self.advice(self.live_sizes(lambda index: 10 + index + index % 3 * 5))
        self.assertRegex(advice["live-size-growing"], "from 10.0 MB to 109 MB")
        for shape in (lambda index: min(index, 50), lambda index: index % 25, lambda index: 1 + index / 100,
                      lambda index: 1000 + index / 2, lambda index: index if index < 99 else 1):
            self.assertEqual(self.advice(self.live_sizes(shape)), {})

    def test_young_cycles_show_whether_growth_goes_on(self) -> None:
        for ceiling, whole, topics in ((99, (20, 40, 80), ["live-size-growing"]), (99, (), []),
                                       (30, range(31), [])):
            events = [event for index in range(100) for event in self.builder.cycles(
                [index], after=min(index, ceiling) * MB, name="global" if index in whole else "scavenge")]
            self.assertEqual(list(self.advice(events)), topics)

    def test_explicit_cycles_matter_when_they_cost(self) -> None:
        advice = self.advice(self.run_of(cause="explicit", pause=5 * MS, maximum=10 * MB))
        self.assertEqual(list(advice), ["explicit-collections"])
        self.assertIn("System.gc()",
                      self.advice(self.run_of(cause="System.gc()"), True)["explicit-collections"])
        self.assertEqual(self.advice(self.run_of(cause="explicit", pause=1000)), {})

    def test_causes_of_distress_are_explained(self) -> None:
        for cause, topic in (("aggressive", "last-resort"), ("percolate", "percolation"),
                             ("Allocation Stall", "allocation-stalls")):
            self.assertEqual(list(self.advice(self.run_of(cause=cause, pause=2 * MS))), [topic])
            self.assertEqual(self.advice(self.run_of() + self.builder.cycles([100], cause=cause)), {})

    def test_running_out_of_memory_is_reported(self) -> None:
        advice = self.advice([*self.run_of(maximum=99 * MB),
                              self.builder.event("lucidgc.OutOfMemory", 0, 3 * MB)])
        self.assertRegex(advice["out-of-memory"], "1 time, .* 3.00 MB; raise max-heap")

    def test_fragmentation_is_reported_when_it_wastes_much(self) -> None:
        for unusable, topics in ((6 * MB, ["fragmentation"]), (2 * MB, [])):
            estimate = self.builder.event("lucidgc.FragmentationEstimate", 0, "After GC", 8 * MB, unusable)
            self.assertEqual(list(self.advice([*self.run_of(), estimate])), topics)

    def test_threads_that_are_slow_to_stop_are_reported(self) -> None:
        stops = [self.builder.event("jdk.GCPhasePauseLevel1", index * 10 * MS, 2 * MS, index, "stop")
                 for index in range(100)]
        self.assertEqual(list(self.advice(self.run_of(pause=3 * MS) + stops)), ["slow-to-stop"])


if __name__ == "__main__":
    unittest.main()
