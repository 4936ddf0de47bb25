"""What counts as growth."""

import random
import resource
import unittest
from collections.abc import Sequence

from jfr_builder import MB, MS, SECOND
from top_case import Recorder, TopCase


class Growth(TopCase):
    def growth(self, seconds: Sequence[float], seed: int = 0, endings: int = 0) -> dict[str, int]:
        """In 100 seconds 10 MB leak, beside 200 MB built in the first 30, and up to 30 MB of garbage."""
        chance, recorder = random.Random(seed), Recorder()
        events = [event for gc_id, second in enumerate(seconds) for event in recorder.census(gc_id, {
            "leak": int(second * MB / 10), "table": int(min(second / 30, 1) * 200 * MB),
            "garbage": chance.randrange(30 * MB), "cache": int((100 - second) * MB / 5) + 16,
        }, int(second * SECOND))]
        for ending in range(endings):
            events += recorder.census(len(seconds) + ending, {"garbage": MB}, 102 * SECOND + ending * MS)
        return dict(self.column(recorder.own(events), "growth_bytes", "--by=growth"))

    def test_a_steady_leak_is_first_among_noise_and_start_up(self) -> None:
        for seed in range(20):
            growth = self.growth(range(0, 101, 4), seed)
            self.assertEqual((next(iter(growth)), growth["table"]), ("leak", 0), seed)
            self.assertAlmostEqual(growth["leak"], 4.8 * MB, delta=16)
            self.assertAlmostEqual(growth["cache"], -9 * MB, delta=MB)

    def test_start_up_may_have_most_of_the_censuses(self) -> None:
        growth = self.growth([*range(31), 50, 70, 85, 100])
        self.assertEqual((next(iter(growth)), growth["table"]), ("leak", 0))

    def test_start_up_may_have_most_of_the_time_and_no_census(self) -> None:
        growth = self.growth([0, *range(90, 101, 2)])
        self.assertEqual(growth["table"], 0)
        self.assertAlmostEqual(growth["leak"], MB, delta=16)

    def test_letting_go_at_exit_hides_nothing(self) -> None:
        for endings in (1, 3):
            for seconds in (range(0, 101, 4), [1, 2, 4, 8, 16, 32, 55, 80]):
                growth = self.growth(seconds, endings=endings)
                self.assertEqual(next(iter(growth)), "leak", (endings, seconds))

    def test_a_hundred_thousand_censuses_take_little_memory(self) -> None:
        recorder, count = self.recorder, 100_000
        constant = {f"type {index}": 16 for index in range(300)}
        path = self.file(recorder.own(recorder.census(0, constant) + recorder.censuses(
            {"leak": 16 * step} for step in range(1, count + 1))))
        # All of them, with a place for each type, would take 480 MB.
        before = resource.getrlimit(resource.RLIMIT_AS)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_AS, before)
        resource.setrlimit(resource.RLIMIT_AS, (200 * MB, before[1]))
        top = self.top(path, "--by=growth")
        self.assertEqual((top["censuses"], top["types"][0]["bytes"]), (count + 1, 16 * count))
        self.assertAlmostEqual(top["types"][0]["growth_bytes"], 8 * count, delta=count / 4)


if __name__ == "__main__":
    unittest.main()
