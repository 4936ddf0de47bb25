"""The example interpreter prints what Guile prints, however the collector is set."""

import functools
import unittest
from pathlib import Path

from running import SCHEME, run

SMALL = sorted(Path(__file__).parent.glob("small/*.scm"))
LARGE = sorted(Path(__file__).parent.glob("large/*.scm"))
SHORT_PAUSES = ["policy=optavgpause", "policy=balanced", "policy=metronome"]


@functools.lru_cache(maxsize=None)
def output_of_guile(program: Path) -> str:
    result = run("guile-3.0", "--no-auto-compile", program)
    assert result.returncode == 0 and result.stdout, result.stderr
    return result.stdout


def named(*names: str) -> list[Path]:
    return [program for program in SMALL + LARGE if program.stem in names]


class Programs(unittest.TestCase):
    def check(self, programs: list[Path], *option_sets: str) -> None:
        self.assertTrue(programs)
        for program in programs:
            for options in option_sets:
                with self.subTest(program=program.name, options=options):
                    result = run(SCHEME, program, options=options)
                    self.assertEqual((result.returncode, result.stderr), (0, ""))
                    self.assertEqual(result.stdout, output_of_guile(program))

    def test_every_policy_gives_the_same_output(self) -> None:
        self.check(SMALL + LARGE, "policy=gencon", "policy=optthruput", "policy=nogc", *SHORT_PAUSES)

    def test_a_cycle_may_be_open_at_any_allocation(self) -> None:
        for policy in "policy=gencon", *SHORT_PAUSES:
            self.check(SMALL, f"{policy},poison,collect-every=1k")

    def test_any_allocation_may_collect(self) -> None:
        self.check(SMALL, "verify,poison,collect-every=1,compact=always")

    def test_objects_may_move_without_a_nursery(self) -> None:
        self.check(SMALL, "policy=optthruput,verify,poison,collect-every=2k,compact=always")

    def test_old_objects_keep_young_ones(self) -> None:
        self.check(named("mutation"), "verify,poison,nursery=1m,max-tenure=1", "nursery=256k,compact=always")

    def test_a_small_heap_serves_mixed_sizes(self) -> None:
        self.check(named("sizes"), "max-heap=7m", "max-heap=8m", "max-heap=9m")

    def test_tail_calls_and_dead_symbols_take_no_room(self) -> None:
        self.check(named("tail_calls", "symbols"), "max-heap=8m",
                   *(f"{policy},max-heap=8m" for policy in ["policy=optthruput", *SHORT_PAUSES]))


if __name__ == "__main__":
    unittest.main()
