"""The same census when the JVM lays out its objects in other ways."""

import unittest

from hotspot.case import EVERY_WALK, spread, under
from hotspot.population import PopulationCase

COMPACT = [setup for setup in EVERY_WALK if setup[0].version >= 25]


class Layouts(PopulationCase):
    @under(EVERY_WALK)
    def test_wide_references(self) -> None:
        self.check_full_collections(["-XX:-UseCompressedOops"])

    # G1 on 17 is among them, since the alignment is the scale of its bitmap.
    @under(spread(("Parallel", "G1", "Serial")))
    def test_wide_class_pointers_and_wider_alignment(self) -> None:
        self.check_full_collections(["-XX:-UseCompressedClassPointers", "-XX:ObjectAlignmentInBytes=16"])

    @under(spread())
    def test_without_performance_data_or_shared_classes(self) -> None:
        self.check_full_collections(["-XX:-UsePerfData", "-Xshare:off"])

    @under(COMPACT)
    def test_compact_headers(self) -> None:
        self.check_full_collections(["-XX:+UseCompactObjectHeaders"])

    @under(COMPACT[-1:])
    def test_compact_headers_with_wide_references(self) -> None:
        self.check_full_collections(["-XX:+UseCompactObjectHeaders", "-XX:-UseCompressedOops"])


if __name__ == "__main__":
    unittest.main()
