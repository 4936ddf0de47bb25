"""Guile and the Scheme example, read by the JDKs that have "jfr view"."""

import unittest

from recorded.case import DOORS, EVERY_POLICY, skip_entry, under
from recorded.jdk import EVERY_JDK, MORE_JDKS
from recorded.programs import GUILE, SCHEME, ProgramCase
from recorded.views import VIEWING_JDKS, Views


class LaterJdks(ProgramCase):
    @under(*EVERY_POLICY)
    def test_print_and_every_view_show_the_cycles_of_the_log(self) -> None:
        self.run_program(GUILE if self.setup.door == "boehm" else SCHEME)
        for jdk in EVERY_JDK:
            with self.subTest(jdk=jdk.version):
                if jdk in MORE_JDKS:
                    self.check_print(jdk)
                    self.check_json(jdk)
                if jdk in VIEWING_JDKS:
                    self.check_views(jdk)

    @under(*DOORS)
    def test_two_threads_of_one_name_have_a_row_each_across_chunks(self) -> None:
        self.record("jfr=run.jfr,jfr-max-size=1m", "brief-thread twin 3072 1024 garbage 1024 1024 "
                    "collect 400 brief-thread twin 5120 1024 garbage 1024 1024")
        for jdk in VIEWING_JDKS:
            rows = Views(jdk, self.folder / "run.jfr").table("Thread Allocation Statistics")
            self.assertEqual([(row["Thread"], row["Allocated"]) for row in rows],
                             [("twin", "5.0 MB"), ("twin", "3.0 MB"),
                              (self.setup.client.name[:15], "2.0 MB")])


if __name__ == "__main__":
    if not VIEWING_JDKS:
        skip_entry('"jfr view" needs JDK 21 or later; name its home in LUCIDGC_TEST_JDKS')
    unittest.main()
