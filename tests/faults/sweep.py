"""Makes the collector's system calls fail in turn: the Nth alone, and every one from the Nth on."""

import argparse
import os
import random
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from calls import CALLS, errors_of
from subjects import FOR_EVER, PLAIN, SCENES, SETUPS, Fault, Scene, Setup, kind_of, run_tour

# A call that means the same under each policy, and is made more often, fails at so many evenly spread places.
# Any other fails at every place; if those are twice as many, the policies of each door take turns.
MOST_PLACES = 40
POLICIES_PER_DOOR = 3


class Trial(NamedTuple):
    setup: Setup
    scene: Scene
    fault: Fault

    def __str__(self) -> str:
        return f"{self.setup.door} {self.setup.policy}, {self.scene.name}: {self.fault}"


def trials_of(scene: Scene, call: str, counts: dict[Setup, int], is_exhaustive: bool) -> Iterator[Trial]:
    """The errors take turns, but the first call fails with each."""
    most = max(counts.values())
    matters = CALLS[call].under_each_policy and (scene is PLAIN or most <= MOST_PLACES)
    step = 1 if is_exhaustive or matters else most // MOST_PLACES + 1
    for turn, place in enumerate(range(1, most + 1, step)):
        setups = [setup for setup, count in counts.items() if count >= place]
        if not is_exhaustive and not matters:
            setups = [setups[turn % len(setups)]]
        elif not is_exhaustive and most > 2 * MOST_PLACES:
            setups = setups[turn % min(len(setups), POLICIES_PER_DOOR)::POLICIES_PER_DOOR]
        for index, setup in enumerate(setups):
            for last in (place, FOR_EVER):
                errors = errors_of(call, last == FOR_EVER)
                for error in errors if place == 1 else [errors[(turn + turn // 6 + index) % len(errors)]]:
                    yield Trial(setup, scene, Fault(call, place, last, error))


def plan(pool: ThreadPoolExecutor, calls: list[str], is_exhaustive: bool) -> list[Trial]:
    trials: list[Trial] = []
    for scene in SCENES:
        wanted = [call for call in scene.calls if call in calls]
        outcomes = dict(zip(SETUPS, pool.map(run_tour, SETUPS, [scene] * len(SETUPS)))) if wanted else {}
        for setup, outcome in outcomes.items():
            if outcome.complaint:
                sys.exit(f"{setup}, {scene.name}, without a fault: {outcome.complaint}\n{outcome.messages}")
        for call in wanted:
            counts = {setup: outcome.calls[call] for setup, outcome in outcomes.items()}
            trials += trials_of(scene, call, counts, is_exhaustive)
    return trials


def sample(trials: list[Trial], count: int, seed: int) -> list[Trial]:
    """For each call in each scene, one setup's lasting fault from the start, and then any."""
    dice = random.Random(seed)
    shuffled = dice.sample(trials, len(trials))
    firsts = {(trial.scene, trial.fault.call): trial for trial in shuffled
              if trial.fault.first == 1 and trial.fault.last == FOR_EVER}
    return list(firsts.values()) + shuffled[:count]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", nargs="*", default=list(CALLS), help="by default all")
    parser.add_argument("--sample", type=int, help="each call once, and so many more trials")
    parser.add_argument("--exhaustive", action="store_true", help="every place under every policy")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)) + 1)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    kinds: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        trials = plan(pool, options.calls, options.exhaustive)
        if options.sample is not None:
            trials = sample(trials, options.sample, options.seed)
        print(f"{len(trials)} trials", flush=True)
        for trial, outcome in zip(trials, pool.map(lambda trial: run_tour(*trial), trials)):
            kinds[kind_of(outcome)] += 1
            if outcome.complaint:
                lines = [f"{trial}: {outcome.complaint}", *outcome.messages.splitlines()[:4]]
                print(*lines, sep="\n    ", flush=True)
            if kinds.total() % 500 == 0:
                print(f"{kinds.total()} done", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))
    unmade = set(options.calls) - {trial.fault.call for trial in trials}
    if unmade:
        print("Never made here:", *sorted(unmade))
    return 1 if kinds["wrong"] or kinds["not reached"] > len(trials) / 2 else 0


if __name__ == "__main__":
    sys.exit(main())
