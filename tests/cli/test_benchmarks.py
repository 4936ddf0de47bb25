"""The benchmarks as programs. Nothing here looks at their speed."""

import json
import re
import shutil
import unittest

from command_case import BUILD, LIBRARY, SOURCE, CommandCase

RUN = (SOURCE / "bench/run", BUILD)
POLICIES = ("optthruput", "optavgpause", "gencon", "balanced", "metronome")


def figures(report: str) -> dict[str, float]:
    return {key: float(value) for key, value in re.findall(r"(\w+)=([\d.]+)", report)}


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
        for program in ("latency-lgc", "fragment-lgc"):
            for arguments in ("1", "1g", "nan", "20 0", "20 2 1"):
                self.assert_stops(self.attempt(BUILD / "bench" / program, *arguments.split()), 2, "usage")


class Latency(CommandCase):
    def latency(self, variant: str, **variables: str) -> dict[str, float]:
        report = self.output(BUILD / f"bench/latency-{variant}", "8", "7", **variables)
        return figures(report) | {"longest_gap_ms": float(report.splitlines()[-1])}

    def assert_sees_the_pauses(self, report: dict[str, float]) -> None:
        self.assertEqual(report["allocated_mb"], 56)
        self.assertGreater(report["pauses"], 0)
        self.assertGreaterEqual(report["longest_gap_ms"], report["longest_pause_ms"])
        self.assertLessEqual(report["gap_999_ms"], report["longest_gap_ms"])
        # No window can have more left than the one around the longest gap; 0.1 is for the rounding.
        self.assertLessEqual(report["least_share_percent"],
                             max(0, 100 - report["longest_gap_ms"] / 60 * 100) + 0.1)

    def test_the_graph_survives_each_policy_and_the_program_sees_its_pauses(self) -> None:
        for policy in POLICIES:
            with self.subTest(policy):
                self.assert_sees_the_pauses(self.latency("lgc", LUCIDGC_OPTIONS=f"policy={policy},poison"))

    def test_the_control_has_room_for_everything(self) -> None:
        report = self.latency("lgc", LUCIDGC_OPTIONS="policy=nogc")
        self.assertEqual((report["pauses"], report["global_cycles"]), (0, 0))

    def test_the_options_may_set_another_limit(self) -> None:
        self.assertLessEqual(self.latency("lgc", LUCIDGC_OPTIONS="max-heap=18m")["heap_mb"], 19)

    def test_one_binary_counts_cycles_on_boehm_and_pauses_on_the_drop_in(self) -> None:
        boehm = self.latency("boehm")
        self.assertGreater(boehm["global_cycles"], 0)
        self.assertNotIn("pauses", boehm)
        self.assert_sees_the_pauses(self.latency("boehm", LD_LIBRARY_PATH=str(LIBRARY.parent)))

    @unittest.skipUnless(shutil.which("javac"), "there is no JDK")
    def test_the_java_port_allocates_as_much(self) -> None:
        self.output(*RUN, "--table", "latency", "--contender", "G1", "--live", "8", "--runs", "1",
                    "--volume", "7", "--results", "results")
        self.assertEqual(json.loads((self.folder / "results").read_text())["figures"]["allocated_mb"], 56)


class Fragment(CommandCase):
    def test_the_objects_survive_each_policy_within_the_limit(self) -> None:
        for policy in POLICIES:
            with self.subTest(policy):
                report = figures(self.output(BUILD / "bench/fragment-lgc", "8", "3",
                                             LUCIDGC_OPTIONS=f"policy={policy}"))
                self.assertTrue(1 < report["steady_heap"] <= report["peak_heap"] <= 3, report)


class Tables(CommandCase):
    def test_a_measurement_can_be_made_in_parts(self) -> None:
        for contenders in ("Boehm,gencon", "gencon"):
            table = self.output(*RUN, "--table", "policies", "--contender", contenders, "--heap", "3",
                                "--threads", "1", "--runs", "1", "--results", "results")
        self.assertRegex(table, r"Boehm +3x +1 +1 .*\ngencon +3x +1 +2 ")

    def test_targets_are_judged_by_medians_less_the_control_and_a_failed_run_misses(self) -> None:
        gaps_ms = {"control": [2], "Boehm": [2000], "optavgpause": [5, 11, 90], "gencon": [43],
                   "balanced": [9]}
        runs: list[dict[str, object]] = [{"contender": name, "figures": {"longest_gap_ms": gap_ms}}
                                         for name in gaps_ms for gap_ms in gaps_ms[name]]
        runs.append({"contender": "balanced", "failure": "crashed"})
        (self.folder / "results").write_text(
            "\n".join(json.dumps({"table": "latency", "arguments": ["1000"], **run}) for run in runs))
        result = self.attempt(*RUN, "--table", "latency", "--results", "results", "--no-run")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"optavgpause: .* 9.00 +10.00 +0.90 +met")
        self.assertRegex(result.stdout, r"gencon: .* 41.00 +40.00 +1.02 +missed")
        self.assertRegex(result.stdout, r"balanced: .* 7.00 +40.00 .* missed")


if __name__ == "__main__":
    unittest.main()
