#!/usr/bin/env python3
"""Runs the graph model under a short-pause policy, with other settings and options for each seed."""
import argparse
import collections
import concurrent.futures
import os
import random
import subprocess
import sys
from typing import NamedTuple

POLICIES = ["optavgpause", "gencon", "balanced", "metronome"]
WITH_NURSERY = ["gencon", "balanced"]
WITH_CARDS = ["optavgpause", "gencon", "balanced"]

# In the order of enum barrier, from its third member, with the policies that need each.
FIRST_BARRIER = 2
BARRIERS = {
    "lgc_store": POLICIES,
    "lgc_copy": POLICIES,
    "lgc_fill": POLICIES,
    "lgc_compare_and_swap": POLICIES,
    "lgc_will_change for a field": POLICIES,
    "lgc_will_change for a value outside the heap": POLICIES,
    "lgc_will_change for a continuation": POLICIES,
    "lgc_handle_set": ["metronome"],
    "lgc_ephemeron_set_value": WITH_CARDS,
    "lgc_reference_get": ["metronome"],
}
MOST_SEEDS_TO_NOTICE = 400
TIMEOUT_SECONDS = 120


class Run(NamedTuple):
    options: list[str]
    settings: dict[str, int]

    def command(self, model: str) -> list[str]:
        return [model, *(f"{name}={number}" for name, number in self.settings.items())]

    def describe(self, model: str) -> str:
        return f"LUCIDGC_OPTIONS={','.join(self.options)} {' '.join(self.command(model))}"

    def execute(self, model: str) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "LUCIDGC_OPTIONS": ",".join(self.options)}
        try:
            return subprocess.run(self.command(model), env=environment, stdin=subprocess.DEVNULL,
                                  capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess([], 1, "", "it did not end")


def plain_run(policy: str, seed: int) -> Run:
    """One thread and none in the background, so that it repeats."""
    return Run([f"policy={policy}", "poison", "gc-threads=1", "collect-every=8k"],
               {"seed": seed, "shelves": 192, "calm": 12, "visits": 16, "steps": 300, "roots": 48,
                "chain": 12, "largest-kib": 40})


def varied_run(policy: str, seed: int) -> Run:
    dice = random.Random(seed)
    options = [f"policy={policy}", "poison", f"gc-threads={dice.choice([1, 1, 2, 4])}"]
    settings = {**plain_run(policy, seed).settings, "tagging": dice.randrange(3)}

    def one_in(count: int) -> bool:
        return dice.randrange(count) == 0

    # A small heap under a nursery is marked concurrently only under collect-every.
    if one_in(3) and policy not in WITH_NURSERY:
        settings["chain"] = 60
    else:
        options.append(f"collect-every={dice.choice([4, 8, 16, 32])}k")
    if one_in(2):
        threads = dice.randint(2, 4)
        settings.update(threads=threads, islands=dice.randint(1, 3), visits=16 // threads, shelves=128)
    if one_in(10):
        options.append("off-heap-from=1m")
        settings.update({"largest-kib": 1030, "islands": 1, "visits": settings["visits"] // 2})
    elif one_in(5):
        options.append(f"max-heap={dice.choice([1536, 2048, 3072]) + 512 * settings.get('islands', 1)}k")
        settings.update({"chain": 100, "visits": settings["visits"] // 2, "may-fail": 1})
    if one_in(4):
        settings["conservative"] = 1
    if one_in(5) and policy in WITH_CARDS:
        settings["card-barrier"] = 1
    if one_in(3) and policy in WITH_NURSERY:
        options += ["nursery=256k", f"max-tenure={dice.randint(1, 3)}"]
    if one_in(2) and policy == "metronome":
        options.append("quantum=500us")
    if one_in(8):
        options.append("verify")
        settings["visits"] //= 2
    extras = "compact=always", "census", "concurrent-threads=2", "sites,sample-interval=700"
    options += [extra for extra in extras if one_in(6)]
    if one_in(4) and policy in WITH_NURSERY:
        options.append("pause-target=500us")
    return Run(options, settings)


def run_seeds(model: str, policy: str, seeds: range, jobs: int) -> list[str]:
    runs = [varied_run(policy, seed) for seed in seeds]
    totals: collections.Counter[str] = collections.Counter()
    faults = []
    with concurrent.futures.ThreadPoolExecutor(jobs) as pool:
        for run, result in zip(runs, pool.map(Run.execute, runs, [model] * len(runs))):
            if result.returncode:
                faults.append(f"{run.describe(model)}\n  status {result.returncode}: {result.stderr.strip()}")
            for name, count in (word.split("=") for word in result.stdout.split()):
                totals[name] += int(count)
    print(f"{policy}: {len(runs) - len(faults)} of {len(runs)} seeds passed;",
          *(f"{name}={count}" for name, count in totals.items()))
    wanted = ["concurrent_cycles", "halted_cycles", "swaps_while_marking", "cleared", "queued"]
    wanted += ["overlapping_scavenges"] if policy in WITH_NURSERY else []
    wanted += ["old_evacuations"] if policy == "balanced" else []
    return faults + [f"{policy}: too few {name}" for name in wanted if totals[name] < len(runs) / 4]


def is_noticed(model: str, policy: str, barrier: int) -> bool:
    for seed in range(1, MOST_SEEDS_TO_NOTICE + 1):
        run = plain_run(policy, seed)
        if Run(run.options, {**run.settings, "omit": barrier}).execute(model).returncode:
            print(f"by seed {seed}")
            return run.execute(model).returncode == 0
    return False


def omit_barriers(model: str, policy: str) -> list[str]:
    faults = []
    for number, (name, policies) in enumerate(BARRIERS.items(), FIRST_BARRIER):
        if policy not in policies:
            continue
        print(f"{policy} without {name}: ", end="")
        if not is_noticed(model, policy, number):
            faults.append(f"{policy}: the model does not tell whether {name} is left out")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the program precise_model")
    parser.add_argument("policies", nargs="*", default=POLICIES)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--omit-barriers", action="store_true", help="check that each one is missed")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    faults = []
    for policy in arguments.policies:
        faults += (omit_barriers(arguments.model, policy) if arguments.omit_barriers
                   else run_seeds(arguments.model, policy, seeds, arguments.jobs))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
