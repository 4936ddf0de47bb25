"""What a census of programs/Population.java must hold."""

import re
from collections.abc import Iterable, Sequence

from .case import JvmCase
from .histogram import CAUSE, Histogram, take_histogram
from .jvm import Jvm
from .recording import Census, Count, total_of

SMALLS = 200_000
SMALLS_AFTER_THINNING = 195_000
BULK = "Population$Bulk"
# Nothing but a lack of room clears a soft reference, and that is not taken for a reason to give up.
PATIENT_FLAGS = ("-XX:SoftRefLRUPolicyMSPerMB=100000000", "-XX:-UseGCOverheadLimit")


def plain(name: str) -> str:
    """Without what tells hidden classes apart, which each JDK and each tool spells in its own way.

    Nor can jcmd print the character that follows "Beyond".
    """
    return re.sub(r"(\$\$Lambda|Hidden|Beyond).*", r"\1", name)


def own(rows: Iterable[tuple[str, Count]]) -> list[tuple[str, Count]]:
    pattern = r"(\[+L)?(population/|PopulationHidden|Population\$(?!\$|Bulk))"
    return sorted((plain(name), count) for name, count in rows if re.match(pattern, name))


def own_rows(census: Census) -> list[tuple[str, Count]]:
    return own((java_class.name, count) for java_class, count in census.rows)


class PopulationCase(JvmCase):
    def expected_objects(self, smalls: int, late: int) -> list[tuple[str, int]]:
        objects = {
            "Population$Small": smalls, "Population$Empty": 1000, "Population$Wide": 2000,
            "Population$Wider": 1000, "Population$Statics": 1, "Population$Late": late,
            "Population$Lambdas$$Lambda": 1000, "PopulationHidden": 55 if self.jdk.version >= 15 else 0,
            "Population$OnStack": 20 if self.jdk.version >= 21 else 0,
            "[LPopulation$Small;": 1, "[LPopulation$Empty;": 100, "[[LPopulation$Empty;": 100,
            "[LPopulation$Wide;": 3, "population/Größe名前": 7, "population/Beyond": 8,
        }
        twins = [*(("population/Twin", 11 * n) for n in (1, 2, 3, 4)), *[("[Lpopulation/Twin;", 1)] * 4]
        return sorted([*twins, *((name, count) for name, count in objects.items() if count)])

    def assert_exact(self, census: Census, method: str = "walk", smalls: int = SMALLS_AFTER_THINNING,
                     late: int = 0) -> None:
        self.assertEqual(census.facts["method"], method)
        self.assertEqual([(name, count.objects) for name, count in own_rows(census)],
                         self.expected_objects(smalls, late), census.facts)
        self.assertEqual(len(census.counts), len(census.rows), "two rows have the same class and loader")
        self.assertEqual(census.total, total_of(census.rows))

    def assert_names_and_loaders(self, census: Census) -> None:
        def loader_of(name: str, objects: int) -> str:
            return next((key.loader for key, count in census.rows
                         if (key.name, count.objects) == (name, objects)), "no such class")

        self.assertEqual(loader_of("[LPopulation$Wide;", 3), "app")
        self.assertRegex(loader_of("population/Beyond𝒳", 8), r"^übersee @[0-9a-f]+$")
        twins = [loader_of("population/Twin", objects) for objects in (11, 22, 33, 44)]
        self.assertEqual([loader.split(" @")[0] for loader in twins], ["left", "right", "right", "Definer"])
        arrays = [key.loader for key in census.counts if key.name == "[Lpopulation/Twin;"]
        self.assertCountEqual(arrays, twins)
        for name in ("java/lang/String", "java/lang/Class", "[B", "[Ljava/lang/Object;"):
            self.assertGreater(census.of(name, "bootstrap").objects, 100, name)

    def assert_same_bytes(self, census: Census, histogram: Histogram) -> None:
        self.assertEqual(own_rows(census), own(histogram.rows), census.facts)

    def assert_same_totals(self, census: Census, histogram: Histogram) -> None:
        for counted, reference in zip(census.total, histogram.total):
            self.assertAlmostEqual(counted, reference, delta=reference / 100)
        # These vary in size, and would be lost in the totals.
        for name in ("java/lang/Class", "jdk/internal/vm/StackChunk"):
            size = dict(histogram.rows).get(name, Count()).size
            self.assertAlmostEqual(census.of(name, "bootstrap").size, size, delta=size / 100, msg=name)

    def collect(self, jvm: Jvm) -> Census:
        jvm.do("gc")
        return jvm.next_census(trigger="collection")

    def check_full_collections(self, flags: Sequence[str] = ()) -> Jvm:
        """Of a fresh heap, of one with a few dead objects, and by jcmd."""
        jvm = self.start("Population", flags=[*PATIENT_FLAGS, *flags])
        jvm.do("fill")
        self.assert_exact(self.collect(jvm), smalls=SMALLS)
        jvm.do("thin")
        thinned = self.collect(jvm)
        self.assert_exact(thinned)
        self.assert_names_and_loaders(thinned)
        self.assertFalse(thinned.facts["leavesOutEden"])

        histogram = take_histogram(jvm)
        self.assert_same_bytes(thinned, histogram)
        inspected = jvm.next_census(trigger="collection")
        self.assert_exact(inspected)
        self.assert_same_bytes(inspected, histogram)
        self.assert_same_totals(inspected, histogram)
        if "-XX:-UsePerfData" not in flags:
            self.assertEqual((thinned.facts["cause"], inspected.facts["cause"]), ("System.gc()", CAUSE))
        return jvm
