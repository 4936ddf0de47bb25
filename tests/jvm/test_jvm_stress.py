"""A few seconds of "make jvm-stress", and proof that its check can fail."""

import unittest
from collections.abc import Callable

from hotspot.case import JvmCase, under
from hotspot.invariants import faults_of, sealed_in
from hotspot.jdks import EVERY_JDK, JDK
from hotspot.recording import Census, Count, JavaClass, Rows, total_of
from hotspot.stress_run import CONCURRENT, StressRun

SECONDS = 3
NEWEST = EVERY_JDK[-1]


def with_rows(census: Census, rows: Rows) -> Census:
    return Census(census.facts, total_of(rows), rows)


def changed(prefix: str, change: Callable[[JavaClass, Count], Rows]) -> Callable[[Rows], Rows]:
    return lambda rows: [new for row in rows
                         for new in (change(*row) if row[0].name.startswith(prefix) else [row])]


def add(objects: int) -> Callable[[JavaClass, Count], Rows]:
    return lambda key, count: [(key, Count(count.objects + objects,
                                           count.size + objects * count.size // count.objects))]


FORGERIES = {
    "an object is missed": changed("Stress$Fixed", add(-1)),
    "dead objects are counted": changed("Stress$Replaced", add(3)),
    "a marker is missed": changed("stress/Marker", add(-1)),
    "a size is wrong": changed("stress/Marker", lambda key, count: [(key, Count(count[0], count[1] + 8))]),
    "a class has an unloaded one's name":
        changed("stress/Marker", lambda key, count: [(key._replace(name=f"{key.name}0"), count)]),
    "the generations are missed": changed("stress/", lambda key, count: []),
    "a region is counted twice": changed("[B", add(50_000)),
}


class Stress(JvmCase):
    def stress(self) -> StressRun:
        run = StressRun(self.jdk, self.collector, self.folder)
        self.assertEqual(run.run(SECONDS).faults, [])
        return run

    @under([(EVERY_JDK[0], "Serial"), (NEWEST, CONCURRENT)])
    def test_no_census_is_wrong(self) -> None:
        self.stress()

    @under([(JDK, "G1")])
    def test_a_wrong_census_would_be_found(self) -> None:
        census, known = [pair for pair in self.stress().censuses() if not pair[0].facts["leavesOutEden"]][-1]
        self.assertTrue(known.dead_generations)
        for name, forge in FORGERIES.items():
            self.assertTrue(faults_of(with_rows(census, forge(census.rows)), known), name)
        later = known._replace(dead_generations=sealed_in(census)[0] + 1)
        self.assertTrue(faults_of(census, later), "it is of an earlier collection")


if __name__ == "__main__":
    unittest.main()
