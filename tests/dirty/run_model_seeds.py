#!/usr/bin/env python3
"""Runs the graph model of Boehm's objects under a policy that uses written pages, varied for each seed."""
import argparse
import collections
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SIGNS = {"concurrent": "concurrent=yes", "scavenges": "type=scavenge", "fallbacks": "fallback="}
MOST_SEEDS_TO_NOTICE = 20
TIMEOUT_SECONDS = 120


class Outcome(NamedTuple):
    fault: str
    counts: collections.Counter[str]


class Model(NamedTuple):
    program: str
    library: str

    def run(self, options: list[str], settings: dict[str, int], **variables: str) -> Outcome:
        command = [self.program, *(f"{name}={number}" for name, number in settings.items())]
        with tempfile.NamedTemporaryFile("r") as log:
            environment = {**os.environ, **variables, "TESTED_LIBRARY": self.library,
                           "LD_LIBRARY_PATH": str(Path(self.library).parent),
                           "LUCIDGC_OPTIONS": ",".join([*options, f"log={log.name}"])}
            try:
                result = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL,
                                        capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
                fault = f"status {result.returncode}: {result.stderr.strip()}" if result.returncode else ""
            except subprocess.TimeoutExpired:
                fault = "it did not end"
            text = log.read()
        return Outcome(fault and f"LUCIDGC_OPTIONS={','.join(options)} {' '.join(command)}\n  {fault}",
                       collections.Counter({name: text.count(sign) for name, sign in SIGNS.items()}))


def plain_settings(seed: int) -> dict[str, int]:
    return {"seed": seed, "rounds": 2, "steps": 4000, "roots": 128, "swaps": 3, "revives": 1}


def run_varied(model: Model, policy: str, seed: int) -> Outcome:
    dice = random.Random(seed)
    threads = dice.choice([1, 2, 3, 4])
    options = [f"policy={policy}", f"gc-threads={dice.choice([1, 2, 2, 4])}"]
    settings = {**plain_settings(seed), "threads": threads, "steps": 2000 + 2000 // threads,
                "interior-pointers": int(dice.randrange(4) != 0)}
    # Poison keeps freed cells out of use, so some runs must do without.
    if dice.randrange(3):
        options.append("poison")
    if dice.randrange(4):
        options.append(f"collect-every={dice.choice([16, 32, 64])}k")
    extras = "verify", "census", "concurrent-threads=2", "large-object-area", "sites,sample-interval=700"
    return model.run(options + [extra for extra in extras if dice.randrange(6) == 0], settings)


def run_seeds(model: Model, policy: str, seeds: range) -> list[str]:
    outcomes = [run_varied(model, policy, seed) for seed in seeds]
    faults = [outcome.fault for outcome in outcomes if outcome.fault]
    totals = sum((outcome.counts for outcome in outcomes), collections.Counter[str]())
    print(f"{policy}: {len(seeds) - len(faults)} of {len(seeds)} seeds passed;",
          *(f"{name}={totals[name]}" for name in SIGNS))
    if totals["fallbacks"] == len(seeds) and not totals["concurrent"] + totals["scavenges"]:
        return faults
    wanted = ["concurrent", "scavenges"] if policy == "gencon" else ["concurrent"]
    faults += [f"{policy}: too few {name}" for name in wanted if totals[name] < len(seeds)]
    return faults + ([f"{policy}: some runs fell back"] if totals["fallbacks"] else [])


def run_blind(model: Model, policy: str, mock: str) -> list[str]:
    """Without verify, so that it is the model that notices. Full marking has nothing to miss."""
    options = [f"policy={policy}", "poison", "gc-threads=1", "collect-every=16k"]
    for seed in range(1, MOST_SEEDS_TO_NOTICE + 1):
        blind = model.run(options, plain_settings(seed), LD_PRELOAD=mock, MOCKED_KERNEL="blind")
        if blind.counts["fallbacks"]:
            return [blind.fault] if blind.fault else []
        if blind.fault:
            print(blind.fault)
            seeing = model.run(options, plain_settings(seed), LD_PRELOAD=mock)
            return [seeing.fault] if seeing.fault else []
    return [f"{policy}: the model does not tell whether written pages are ignored"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the program model_test")
    parser.add_argument("library", help="libgc.so.1")
    parser.add_argument("policies", nargs="*", default=["optavgpause", "gencon"])
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--blind", metavar="MOCK", help="check that it fails if no written page is found")
    arguments = parser.parse_args()
    model = Model(arguments.model, arguments.library)
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    faults = []
    for policy in arguments.policies:
        faults += (run_blind(model, policy, arguments.blind) if arguments.blind
                   else run_seeds(model, policy, seeds))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
