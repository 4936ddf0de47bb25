"""The collector on machines that have little to give, and the list of calls that sweep.py goes by."""

import ctypes
import json
import os
import re
import subprocess
import sys
import unittest
from collections.abc import Sequence
from pathlib import Path

import machines
from calls import EVERY_CALL, INFALLIBLE
from subjects import BUILD, SETUPS, Setup, clean_environment, run_tour

MIB = 2**20
PR_SET_THP_DISABLE = 41
SOURCES = Path(__file__).resolve().parents[2] / "src/os"
ALL_SETUPS = [*SETUPS, Setup("precise", "optthruput"), Setup("precise", "optavgpause")]
# "make faults" sets it.
IS_THOROUGH = "THOROUGH" in os.environ


def run(setup: Setup, subject: str, launcher: Sequence[str], arguments: Sequence[object],
        options: str = "") -> "subprocess.CompletedProcess[str]":
    environment = clean_environment() | {"LUCIDGC_OPTIONS": f"policy={setup.policy} {options}"}
    return subprocess.run([*launcher, setup.program(subject), *map(str, arguments)], env=environment,
                          text=True, capture_output=True, timeout=500)


def calls_in(source: str, imports: set[str]) -> set[str]:
    code = re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', " ", source, flags=re.DOTALL)
    functions = set(re.findall(r"(?<![.>\w])(\w+)\s*\(", code)) & imports
    numbered = set(re.findall(r"\b(?:SYS|__NR)_(\w+)", code))
    by_hand = {"an instruction"} if re.search(r'asm\w*\s*(volatile\s*)?\([^;]*\bsyscall\b', source) else set()
    return {name for name in functions if not re.match(r"str|mem(?!fd)", name)} | numbered | by_hand


class List(unittest.TestCase):
    def unlisted(self, source: str, imports: set[str]) -> set[str]:
        return calls_in(source, imports) - {name.removesuffix("_wait") for name in EVERY_CALL} - INFALLIBLE

    def test_every_call_of_the_sources_is_listed(self) -> None:
        libraries = [BUILD / "lib/lucidgc/libgc.so.1", *(BUILD / "lib").glob("liblucidgc*.so")]
        symbols = subprocess.check_output(["nm", "--dynamic", "--undefined-only", *libraries], text=True)
        imports = set(re.findall(r" U (?:__(?=\w+_chk@))?(\w+?)(?:_chk)?@", symbols))
        sources = {path.name: path.read_text() for path in SOURCES.rglob("*.[ch]")}
        self.assertLessEqual({"mmap", "tgkill", "ioctl"}, calls_in("".join(sources.values()), imports))
        for name, source in sources.items():
            self.assertEqual(self.unlisted(source, imports), set(), f"{name}: see calls.py and injector.c")

    def test_a_new_call_is_noticed(self) -> None:
        source = 'mlock(a, b); syscall(SYS_membarrier); mmap(0); /* fsync(a) */ __asm__ volatile("syscall");'
        self.assertEqual(self.unlisted(source, {"mlock", "mmap", "fsync", "syscall"}),
                         {"mlock", "membarrier", "an instruction"})

    def test_the_injector_knows_the_same_calls(self) -> None:
        self.assertEqual(set(run_tour(SETUPS[0]).calls), set(EVERY_CALL))


class Lacks(unittest.TestCase):
    def tour(self, launcher: Sequence[str], options: str = "gc-threads=2", notice: str = "") -> list[int]:
        """Returns how many threads the collector tried to name."""
        threads = []
        for setup in ALL_SETUPS:
            outcome = run_tour(setup, launcher=launcher, options=options, notice=notice)
            self.assertEqual((outcome.complaint, outcome.status), ("", 0), f"{setup}: {outcome.messages}")
            threads.append(outcome.calls["pthread_setname_np"])
        return threads

    def test_without_proc(self) -> None:
        with machines.without_proc() as launcher:
            self.tour(launcher, notice="/proc/self/pagemap cannot be opened")

    def test_without_huge_pages(self) -> None:
        """Children inherit it."""
        libc = ctypes.CDLL(None)
        self.assertEqual(libc.prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0))), 0)
        self.addCleanup(libc.prctl, PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (0, 0, 0, 0)))
        self.tour([])

    def test_one_processor_needs_no_helper_but_can_have_many(self) -> None:
        launcher = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        self.assertEqual(set(self.tour(launcher, "dynamic-threads=off,control=allocation")), {0})
        self.assertNotIn(0, self.tour(launcher, "gc-threads=4,control=allocation"))


class Limits(unittest.TestCase):
    def peak_bytes(self, setup: Setup, launcher: Sequence[str], live_mb: int, node_bytes: int = 256) -> int:
        ended = run(setup, "squeezed", launcher, [live_mb, node_bytes])
        self.assertEqual(ended.returncode, 0, ended.stderr)
        return int(ended.stdout)

    def squeeze(self, launcher: Sequence[str], limit_mb: int, shapes: list[tuple[int, int]]) -> None:
        for setup in ALL_SETUPS:
            for percent, node_bytes in shapes:
                with self.subTest(setup=setup, limit_mb=limit_mb, percent=percent, node_bytes=node_bytes):
                    peak_bytes = self.peak_bytes(setup, launcher, limit_mb * percent // 100, node_bytes)
                    print(*setup, f"{percent}% of {limit_mb} MB in nodes of {node_bytes} bytes:",
                          f"peak {peak_bytes / MIB / limit_mb:.0%}", file=sys.stderr)
                    self.assertLess(peak_bytes, limit_mb * MIB)

    def test_without_a_limit_the_subject_takes_more(self) -> None:
        self.assertGreater(self.peak_bytes(SETUPS[0], [], 64 * 70 // 100), 64 * MIB)

    def test_the_peak_stays_below_a_made_up_limit(self) -> None:
        with machines.made_up_cgroup(64 * MIB) as (launcher, _):
            self.squeeze(launcher, 64, [(50, 256)])

    def test_the_subject_survives_a_real_limit_where_one_can_be_had(self) -> None:
        shapes = [(70, 256), (70, 64), (70, 65536)] if IS_THOROUGH else [(65, 256)]
        with machines.real_cgroup(64 * MIB) as real, machines.made_up_cgroup(64 * MIB) as (made_up, _):
            print("The limit is", "real" if real else "made up: no cgroup can be made", file=sys.stderr)
            self.squeeze(real or made_up, 64, shapes)


class Restore(unittest.TestCase):
    def stages(self, setup: Setup, options: str, live_mb: int, *stages: str) -> list[dict[str, int]]:
        with machines.made_up_cgroup(0) as (launcher, limit_file):
            ended = run(setup, "restored", launcher, [limit_file, live_mb, *stages], options)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        self.has_fallen_back = "falls back" in ended.stderr
        return [json.loads(line) for line in ended.stdout.splitlines()]

    def test_the_threads_follow_the_processors(self) -> None:
        for setup in ALL_SETUPS:
            counts = (8, 1, 12, 2)
            stages = self.stages(setup, "dynamic-threads=off checkpoint-threads=8 collect-every=128k", 1,
                                 *(f"{count} {1024 * MIB}" for count in counts))
            for count, stage in zip(counts, stages, strict=True):
                with self.subTest(setup=setup, processors=count):
                    self.assertEqual(stage["announced-markers"], count)
                    if setup.policy == "metronome":
                        self.assertEqual(max(stage["markers"], stage["background"]), count - 1)
                        continue
                    self.assertEqual(stage["markers"], count - 1)
                    if not self.has_fallen_back:
                        background = -(-count // 4) if count > 1 and setup.policy != "optthruput" else 0
                        self.assertEqual(stage["concurrent-threads"], background)
                        self.assertEqual(stage["background"], background)

    def test_the_heap_and_the_nursery_follow_the_memory(self) -> None:
        for setup in ALL_SETUPS:
            with self.subTest(setup=setup):
                # The nursery's size must not depend on how busy the machine is.
                options = "initial-heap=32m" + (" pause-target=20s" if setup.policy == "balanced" else "")
                roomy, tight, roomy_again, bounded = self.stages(
                    setup, options, 6, f"1 {1024 * MIB}", f"1 {20 * MIB}", f"1 {1024 * MIB}",
                    f"1 {1024 * MIB} max-heap=40m")
                self.assertGreater(min(roomy["heap"], roomy_again["heap"]), 20 * MIB)
                self.assertLessEqual(tight["heap"], 15 * MIB)
                self.assertEqual(bounded["max-heap"], 40 * MIB)
                if setup.door == "precise" and setup.policy in ("gencon", "balanced"):
                    self.assertLess(tight["nursery"], 5 * MIB)
                    self.assertGreater(min(roomy["nursery"], roomy_again["nursery"]), 5 * MIB)
                    self.assertEqual((roomy["max-nursery"], bounded["max-nursery"]), (256 * MIB, 20 * MIB))


if __name__ == "__main__":
    unittest.main()
