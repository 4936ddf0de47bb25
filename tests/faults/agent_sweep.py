"""Makes the HotSpot agent's system calls fail in turn. The JVM must go on, and no census may be wrong."""

import argparse
import errno
import os
import resource
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).resolve().parents[1] / "jvm"))

from calls import EVERY_CALL, errors_of  # noqa: E402
from hotspot.archive import Archive, archives_in  # noqa: E402
from hotspot.case import RECORDING  # noqa: E402
from hotspot.jdks import COMMAND, WALKED_COLLECTORS  # noqa: E402
from hotspot.jvm import Jvm, java_command, run  # noqa: E402
from hotspot.population import SMALLS, PopulationCase  # noqa: E402
from hotspot.recording import Recording, Unreadable, read  # noqa: E402
from subjects import (FOR_EVER, INJECTOR, Fault, Outcome, fault_variables, kind_of, names_cause,  # noqa: E402
                      read_tallies)

OPTIONS = f"jfr={RECORDING},incidents=incidents,alert-size=2m,alert-command=true,resource-interval=50ms"
# The agent reads /proc/self/mem only where it cannot use the other call.
NO_PEEKING = Fault("process_vm_readv", 1, FOR_EVER, errno.EPERM)
# HotSpot cannot start a thread without these either.
INDISPENSABLE = {"futex_wait", "futex_wake", "pthread_sigmask"}


class Trial(NamedTuple):
    collector: str
    fault: Fault | None = None
    lasting_fault: Fault | None = None


class Tour(PopulationCase):
    def assert_censuses(self, recording: Recording) -> None:
        """One that the JVM began itself may have found the population half made."""
        for census in recording.censuses:
            if census.facts["trigger"] != "collection" or census.facts["cause"] == "System.gc()":
                self.assert_exact(census, census.facts["method"], SMALLS)

    def drive(self, jvm: Jvm, faults: list[Fault]) -> None:
        try:
            jvm.answer()
        except AssertionError:
            self.assertEqual(jvm.process.poll(), 1, "it neither starts nor refuses")
            self.assertTrue(any(names_cause(jvm.errors, fault) for fault in faults), "the cause is not named")
            return
        jvm.do("fill")
        jvm.do("gc")
        replies = [run([COMMAND, "ctl", str(jvm.pid), "--wait", "5", *words], self.folder)
                   for words in (["census", "--references"], ["incident"])]
        self.assertEqual(jvm.finish().status, 0)
        for reply in replies:
            self.assertTrue(reply.status == 0 or (faults and reply.errors), reply)
        archives = archives_in(self.folder / "incidents")
        self.assertEqual(len(archives), replies[1].output.count("wrote "))
        for path in archives:
            self.assert_censuses(Archive(path).recording())
        try:
            self.assert_censuses(recording := read(jvm.path))
            self.assertTrue(faults or len(recording.censuses) >= 2)
        except Unreadable:
            self.assertIn(RECORDING, jvm.errors, "the recording is spoilt without a word")


def run_trial(trial: Trial) -> Outcome:
    tour = Tour()
    tour.setUp()
    command = [*java_command(tour.jdk, trial.collector, OPTIONS), "Driver", "Population"]
    jvm = tour.spawn(command, LD_PRELOAD=INJECTOR, FAULT_TALLY=str(tour.folder / "tally"),
                     **fault_variables(trial.fault, trial.lasting_fault))
    complaint = ""
    try:
        tour.drive(jvm, [fault for fault in (trial.fault, trial.lasting_fault) if fault])
    except (AssertionError, OSError, tarfile.TarError) as failure:
        complaint = str(failure)[-600:] or repr(failure)
    outcome = Outcome(complaint, jvm.process.poll() or 0, jvm.errors, *read_tallies(tour.folder / "tally"))
    tour.doCleanups()
    return outcome


def trials_of(call: str, count: int, places: int, lasting_fault: Fault | None) -> Iterator[Trial]:
    """At evenly spread places. The collectors and the errors take turns."""
    for turn, place in enumerate(sorted({1 + count * index // places for index in range(places)})):
        for last in (place, FOR_EVER):
            errors = errors_of(call, last == FOR_EVER)
            yield Trial(WALKED_COLLECTORS[turn % len(WALKED_COLLECTORS)],
                        Fault(call, place, last, errors[turn % len(errors)]), lasting_fault)


def plan(pool: ProcessPoolExecutor, calls: list[str], places: int) -> list[Trial]:
    scenes = [Trial("G1"), Trial("G1", lasting_fault=NO_PEEKING)]
    trials: dict[str, list[Trial]] = {}
    for scene, outcome in zip(scenes, pool.map(run_trial, scenes)):
        if outcome.complaint or outcome.status:
            sys.exit(f"{scene}: {outcome.complaint}\n{outcome.messages}")
        for call in calls:
            if outcome.calls[call] and call not in trials:
                trials[call] = list(trials_of(call, outcome.calls[call], places, scene.lasting_fault))
    return [trial for some in trials.values() for trial in some]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", nargs="*", default=sorted(EVERY_CALL.keys() - INDISPENSABLE),
                        help="by default all that it makes")
    parser.add_argument("--places", type=int, default=8, help="at most so many for each call")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    kinds: Counter[str] = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        trials = plan(pool, options.calls, options.places)
        print(f"{len(trials)} trials", flush=True)
        for trial, outcome in zip(trials, pool.map(run_trial, trials)):
            kinds[kind_of(outcome)] += 1
            if outcome.complaint:
                print(f"{trial.collector}, {trial.fault}: {outcome.complaint}",
                      *outcome.messages.splitlines()[:4], sep="\n    ", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))
    return 1 if kinds["wrong"] or kinds["not reached"] >= len(trials) / 2 else 0


if __name__ == "__main__":
    sys.exit(main())
