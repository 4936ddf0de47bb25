"""All accounts of one run agree with each other, and with the program's own clock."""

import re
import statistics
import unittest
from collections import defaultdict

from recorded.case import COLLECTING, COMMAND, EVERY_SETUP, RecorderCase, only, rising_from, under
from recorded.cycles import Cycle, logged_cycles, reported_cycles
from recorded.jdk import JDK
from recorded.verbose import VerboseLog

EVERYTHING = "jfr=run.jfr,verbose-gc=run.xml,log=run.log,tgc=run.tgc"
WORK = ("watch keep 30000 64 garbage 20000 1024 collect 2 brief-thread helper 9000 512 keep 60 131072 "
        "scavenge 3 drop garbage 9000 2048 collect-aggressively collect 1 report")


def share_of_tolerance(stall_ns: int, pause_ns: int) -> float:
    return (stall_ns - pause_ns) / max(stall_ns / 10, 1e6)


class Agreement(RecorderCase):
    @under(*EVERY_SETUP)
    def test_jfr_the_xml_the_log_and_the_metrics_have_the_cycles_of_the_api(self) -> None:
        running = self.start(EVERYTHING, f"{WORK} wait")
        running.read_until()
        text = self.succeed(self.spawn([COMMAND, "metrics", str(running.process.pid)])).output
        metrics = {name: float(value) for name, value in re.findall(r"^(\w.*) (\S+)$", text, re.MULTILINE)}
        outcome = self.succeed(running)
        cycles = reported_cycles(outcome)
        count = only(outcome.numbers("statistics", "cycles"))
        self.assertEqual([cycle.id for cycle in cycles], rising_from(1, count))
        self.assertGreater(count, 0 if self.setup.policy == "nogc" else 8)
        self.assertEqual(sum(cycle.pause_ns for cycle in cycles), sum(outcome.numbers("collector", "pause")))
        self.assertEqual(JDK.read(self.folder / "run.jfr").cycles(), cycles)
        self.assertEqual(VerboseLog(self.folder / "run.xml").cycles(),
                         [cycle.as_in_xml() for cycle in cycles])
        self.assertEqual(logged_cycles(self.folder / "run.log"), [cycle.as_in_log() for cycle in cycles])
        self.assertEqual((metrics["lucidgc_last_cycle_id"], metrics["lucidgc_heap_committed_bytes"]),
                         (count, cycles[-1].total_after))
        for name in (line["name"] for line in outcome.said("collector")):
            self.check_collector(metrics, name, [cycle for cycle in cycles if cycle.type == name])
        for pool in outcome.said("pool"):
            self.assertEqual([metrics[f'jvm_memory_pool_collection_{figure}_bytes{{pool="{pool["name"]}"}}']
                              for figure in ("used", "committed")],
                             [int(pool["used_after"]), int(pool["total_after"])])
        self.assertEqual(sum(outcome.numbers("pool", "used_after")), cycles[-1].used_after)

    def check_collector(self, metrics: dict[str, float], name: str, cycles: list[Cycle]) -> None:
        pauses = [cycle.pause_ns for cycle in cycles]
        label = f'{{gc="{name}"}}'
        self.assertEqual([metrics[f"jvm_gc_collection_seconds_count{label}"],
                          round(metrics[f"jvm_gc_collection_seconds_sum{label}"] * 1e9),
                          round(metrics[f"lucidgc_longest_pause_seconds{label}"] * 1e9)],
                         [len(pauses), sum(pauses), max(pauses)])
        buckets = {float(found[1]): count for key, count in metrics.items()
                   if (found := re.match(f'jvm_gc_pause_seconds_bucket.*gc="{name}",le="(.*)"', key))}
        self.assertGreater(len(buckets), 5)
        if name != "epsilon":
            self.assertEqual(buckets, {top: sum(pause / 1e9 <= top for pause in pauses) for top in buckets})

    def assert_pauses_match_stalls(self, steps: str) -> None:
        """A busy machine takes the processor away just after most pauses. So the wall clock bounds each
        pause from above, and only the best of them from below; the thread's CPU clock bounds the median."""
        outcome = self.record("jfr=run.jfr,verbose-gc=run.xml,gc-threads=1", f"watch {steps}")
        recorded = defaultdict(list)
        for event in JDK.read(self.folder / "run.jfr").of("jdk.GCPhasePause"):
            recorded[event["gcId"]].append(event["duration"])
        # A concurrent cycle has had its pauses in other calls.
        stalls = [stall for stall in outcome.said("stall") if len(recorded[int(stall["id"])]) == 1]
        self.assertGreater(len(stalls), len(outcome.said("stall")) / 2)
        pauses = [recorded[int(stall["id"])][0] for stall in stalls]
        wall, cpu = (list(zip((int(stall[clock]) for stall in stalls), pauses)) for clock in ("wall", "cpu"))
        print(f"{self.setup}: pauses of {statistics.median(pauses) / 1e6:.3f} ms, and the program waits "
              f"{statistics.median(stall - pause for stall, pause in wall) / 1e6:.3f} ms longer")
        self.assertEqual([(stall, pause) for stall, pause in wall if stall < pause], [])
        self.assertLess(min(share_of_tolerance(*pair) for pair in wall), 1)
        self.assertLess(statistics.median(share_of_tolerance(*pair) for pair in cpu), 1)

    @under(*COLLECTING)
    def test_a_requested_pause_is_as_long_as_the_program_waits(self) -> None:
        self.assert_pauses_match_stalls("keep 600000 32 time-collections 31")

    @under(*COLLECTING)
    def test_an_allocations_pause_is_as_long_as_the_program_waits(self) -> None:
        self.assert_pauses_match_stalls("keep 600000 32 time-allocations 15 8192")


if __name__ == "__main__":
    unittest.main()
