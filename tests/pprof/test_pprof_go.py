"""What Go's pprof makes of a profile."""

import os
import re
import sys
import unittest

from pprof_runs import CXX_LEAKER, INTERPRETER, LEAK, LEAKED_BYTES, ProfileCase, line_of_leak, output_of

PPROF = os.environ.get("LUCIDGC_TEST_PPROF", "")


class Go(ProfileCase):
    def top(self, *options: str) -> list[tuple[str, int]]:
        table = output_of(PPROF, "-top", "-unit=B", *options, self.path)
        return [(name, int(flat)) for flat, name in re.findall(r"^ *(\d+)B?(?: +\S+){4} +(.*)", table, re.M)]

    def assert_first(self, name: str, true_bytes: int, *options: str) -> None:
        first, estimate = self.top(*options)[0]
        self.assertEqual(first, name)
        self.assert_near(estimate, true_bytes)

    def test_top_names_a_leak_in_c(self) -> None:
        self.record(LEAK, "serve")
        self.assert_first("remember_request", LEAKED_BYTES)
        self.assert_first("make_garbage", 10 * LEAKED_BYTES, "-sample_index=alloc_space")
        self.assertRegex(self.top("-lines")[0][0], rf"^remember_request .*leak\.c:{line_of_leak('leak.c')}$")

    def test_top_names_a_leak_in_cxx(self) -> None:
        self.record(self.build_cxx())
        self.assert_first(CXX_LEAKER, LEAKED_BYTES)
        self.assert_first(CXX_LEAKER, LEAKED_BYTES, "-tagfocus=type=shop::Order")

    def test_the_mappings_let_it_name_stripped_code_later(self) -> None:
        program = self.folder / "program"
        output_of("strip", "-o", program, LEAK)
        self.record(program, "serve")
        self.assertRegex(self.top()[0][0], r"^program\+0x")
        self.assert_first("remember_request", LEAKED_BYTES, "-symbolize=force", str(LEAK))

    def test_a_runtimes_frames_come_first(self) -> None:
        self.record(INTERPRETER)
        self.assert_first("caf\u00e9\ufffd", 100000 * 1024, "-sample_index=alloc_space")

    def test_it_reads_a_profile_without_samples(self) -> None:
        self.record(LEAK)
        self.assertEqual(self.top(), [])


if __name__ == "__main__":
    if not PPROF:
        print("Skipped: LUCIDGC_TEST_PPROF does not name pprof's executable.")
        sys.exit(77)
    unittest.main()
