"""Samples and live sites in a recording, as the JDKs read them."""

import signal
import sys
import unittest
from collections import Counter
from pathlib import Path

from recorded.case import (BUILD, COLLECTING, DOORS, EVERY_SETUP, LIBRARIES, MIB, RecorderCase, skip_entry,
                           under)
from recorded.jdk import JDK, Event
from recorded.views import VIEWING_JDKS, Views as ViewText

# What shared/recording.c allocates.
LEAKED_BYTES = 16 * MIB
LITTER_BYTES = 48 * MIB
# Over six standard deviations of the leak's estimate.
TOLERANCE = 0.15


def has(event: Event, function: str) -> bool:
    return any(function in frame for frame in event["stackTrace"] or [])


class SitesCase(RecorderCase):
    def play(self, scenario: str, status: int = 0, options: str = "") -> Path:
        outcome = self.spawn([BUILD / f"tests/sites/sites_{self.setup.door}_tests", "--here", scenario],
                             TESTED_POLICY=self.setup.policy, LD_LIBRARY_PATH=str(LIBRARIES),
                             TESTED_LIBRARY=str(LIBRARIES / "libgc.so.1"),
                             SCENARIO_OPTIONS=f"sites,sample-interval=8k,jfr=run.jfr,{options}").finish()
        self.assertEqual((outcome.status, outcome.errors), (status, ""))
        return self.folder / "run.jfr"


class Events(SitesCase):
    def check_near(self, estimate: int, expected: int) -> None:
        self.assertAlmostEqual(estimate, expected, delta=expected * TOLERANCE)

    @under(*EVERY_SETUP)
    def test_samples_and_the_last_batch_add_up(self) -> None:
        recording = JDK.read(self.play("leaks_and_exits"))
        samples = recording.of("jdk.ObjectAllocationSample")
        self.check_near(sum(each["weight"] for each in samples if has(each, "remember")), LEAKED_BYTES)
        self.check_near(sum(each["weight"] for each in samples if has(each, ".litter")), LITTER_BYTES)
        self.assertEqual(max(Counter(each["startTime"] for each in samples).values()), 1)

        sites = recording.of("lucidgc.LiveSite")
        last = recording.of("lucidgc.LiveSite", startTime=max(each["startTime"] for each in sites))
        self.check_near(sum(each["size"] for each in last if has(each, "remember")), LEAKED_BYTES)
        self.check_near(sum(each["objects"] for each in last if has(each, "remember")), LEAKED_BYTES // 32)
        self.check_near(sum(each["size"] for each in last),
                        LEAKED_BYTES if self.setup in COLLECTING else LEAKED_BYTES + LITTER_BYTES)

        old = recording.of("jdk.OldObjectSample", startTime=last[0]["startTime"])
        self.assertIn(len(old), range(200, 257))
        self.assertEqual({each["objectSize"] for each in old if has(each, "remember")}, {32})

    @under(*DOORS)
    def test_a_killed_process_has_a_live_batch(self) -> None:
        recording = JDK.read(self.play("leaks_and_is_killed", -signal.SIGKILL))
        self.assertTrue(any(has(each, "remember") for each in recording.of("lucidgc.LiveSite")))

    @under(*DOORS)
    def test_the_chunks_that_are_left_have_all_their_constants(self) -> None:
        outline = JDK.outline(self.play("leaks_and_exits", options="sample-interval=512,jfr-max-size=1m"))
        self.assertIn(outline.counts["jdk.ObjectAllocationSample"], range(1, LITTER_BYTES // 1024))


class Views(SitesCase):
    @under(*DOORS)
    def test_the_views_name_the_litter_and_the_leak(self) -> None:
        path = self.play("leaks_and_exits")
        for jdk in VIEWING_JDKS:
            views = ViewText(jdk, path)
            leaked, littered = ("node", "blob") if self.setup.door == "precise" else ("32 B", "256 B")
            for title, column, names in (("Allocation by Class", "Object Type", (littered, leaked)),
                                         ("Allocation by Site", "Method", ("sites_", "runtime.remember")),
                                         ("Allocation by Thread", "Thread", ("worker", "sites_"))):
                with self.subTest(jdk=jdk.version, view=title):
                    rows = views.table(title)
                    self.assertIn(names[0], rows[0][column])
                    self.assertIn(names[1], rows[1][column])
                    self.assertAlmostEqual(float(rows[1]["Allocation Pressure"].rstrip("%")), 25, delta=4)
            self.assertIn(leaked, " ".join(row["Object Class"]
                                           for row in views.table("Memory Leak Candidates by Class")))
            self.assertIn("runtime.remember()", [row["Application Method"]
                                                 for row in views.table("Memory Leak Candidates by Site")])


if __name__ == "__main__":
    if "Views" in sys.argv and not VIEWING_JDKS:
        skip_entry('"jfr view" needs JDK 21 or later; name its home in LUCIDGC_TEST_JDKS')
    unittest.main()
