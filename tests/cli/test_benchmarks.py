"""The benchmarks as programs. Nothing here looks at their speed."""

import unittest

from command_case import BUILD, CommandCase


class Benchmarks(CommandCase):
    def report(self, program: str, *arguments: str) -> dict[str, int]:
        words = self.output(BUILD / "bench" / program, *arguments).split()
        return {key: int(value) for key, value in (word.split("=") for word in words)}

    def assert_agree(self, precise: dict[str, int], conservative: dict[str, int]) -> None:
        for key in ("checksum", "heap_limit_bytes"):
            self.assertEqual(precise[key], conservative[key])
        self.assertLessEqual(precise["heap_bytes"], precise["heap_limit_bytes"])
        self.assertGreater(precise["collections"], 0)

    def test_without_arguments_gencon_does_what_boehm_does_at_3x_on_one_thread(self) -> None:
        for name in ("gcbench", "quads", "churn"):
            self.assert_agree(self.report(f"{name}-lgc"), self.report(f"{name}-boehm", "3", "1"))

    def test_they_agree_on_two_threads_in_a_tight_heap(self) -> None:
        for name in ("gcbench", "churn"):
            self.assert_agree(self.report(f"{name}-lgc", "2", "2"), self.report(f"{name}-boehm", "2", "2"))

    def test_a_wrong_argument_shows_the_usage(self) -> None:
        for arguments in ("0", "3x", "3 0", "3 1 1"):
            self.assert_stops(self.attempt(BUILD / "bench/quads-lgc", *arguments.split()), 2, "usage")


if __name__ == "__main__":
    unittest.main()
