"""Chunks of the JFR file, and its size limit."""

import unittest
from pathlib import Path

from recorded.case import BOEHM, DOORS, KIB, NOGC, RecorderCase, rising_from, under
from recorded.jdk import CONFIGURATION_EVENTS, JDK

LIMIT_BYTES = 256 * KIB
LIMITED = "jfr=run.jfr,jfr-max-size=256k"
# Half of the file may just have been dropped, and over half of each small chunk is metadata.
LEAST_EVENT_BYTES = LIMIT_BYTES // 8
# A cycle takes up to so much; its numbers are longer on a slow machine.
LEAST_CYCLES = LEAST_EVENT_BYTES // 800


class Chunks(RecorderCase):
    def split(self, path: Path) -> list[Path]:
        (self.folder / "chunks").mkdir()
        JDK.jfr("disassemble", "--max-chunks", "1", "--output", self.folder / "chunks", path)
        return sorted((self.folder / "chunks").iterdir())

    @under(*DOORS)
    def test_each_chunk_has_the_configuration_and_can_be_read_alone(self) -> None:
        self.record("jfr=run.jfr,jfr-max-size=1m",
                    "collect 500 garbage 20000 1024 mark-often 2000 text collect 99")
        chunks = [JDK.outline(chunk) for chunk in self.split(self.folder / "run.jfr")]
        self.assertGreater(len(chunks), 2)
        for chunk in chunks:
            self.assertLessEqual({*CONFIGURATION_EVENTS, "lucidgc.Process"}, set(chunk.counts))
            self.assertEqual(chunk.counts.get("jdk.GCHeapSummary", 0), 2 * len(chunk.cycles))
        self.assertEqual([cycle for chunk in chunks for cycle in chunk.cycles],
                         JDK.outline(self.folder / "run.jfr").cycles)

    @under(BOEHM)
    def test_without_a_limit_a_long_run_keeps_every_cycle(self) -> None:
        self.record("jfr=run.jfr", "collect 8000")
        self.assertEqual(JDK.outline(self.folder / "run.jfr").cycles, rising_from(1, 8000))
        self.assertGreater(len(self.split(self.folder / "run.jfr")), 1)

    @under(*DOORS)
    def test_at_its_limit_the_file_keeps_the_newest_cycles_without_a_gap(self) -> None:
        running = self.start(LIMITED, "collect 47 wait " * 40)
        for count in range(47, 47 * 41, 47):
            running.read_until()
            self.assertEqual(self.names(), {"run.jfr"})
            size = (self.folder / "run.jfr").stat().st_size
            self.assertLessEqual(size, LIMIT_BYTES)
            cycles = JDK.outline(self.folder / "run.jfr").cycles
            self.assertEqual(cycles, rising_from(count - len(cycles) + 1, len(cycles)))
            self.assertGreaterEqual(len(cycles), LEAST_CYCLES)
            if len(cycles) < count:
                self.assertGreater(size, 0.4 * LIMIT_BYTES)
            running.go_on()
        self.succeed(running)
        self.assertGreater(cycles[0], 1000)
        # What is written at exit may push the oldest chunks out too.
        last_cycles = JDK.outline(self.folder / "run.jfr").cycles
        self.assertEqual(last_cycles, cycles[-len(last_cycles):])
        self.assertGreaterEqual(len(last_cycles), LEAST_CYCLES)
        self.assertEqual(self.names(), {"run.jfr"})

    @under(*DOORS)
    def test_no_write_ever_passes_the_limit(self) -> None:
        """The kernel is the judge: a write beyond its limit would cost a warning."""
        self.record(LIMITED, f"limit-files {LIMIT_BYTES} collect 2000 mark-often 2000 {'x' * 1000} collect 1")
        self.assertEqual(JDK.outline(self.folder / "run.jfr").cycles, [2001])

    @under(*NOGC)
    def test_marks_alone_are_kept_within_the_limit(self) -> None:
        self.record(LIMITED, f"mark-often 5000 {'x' * 300}")
        marks = list(map(int, JDK.read(self.folder / "run.jfr").marks()))
        self.assertEqual(marks, rising_from(5000 - len(marks), len(marks)))
        self.assertTrue(LEAST_EVENT_BYTES < 300 * len(marks) < LIMIT_BYTES, len(marks))

    @under(*DOORS)
    def test_trimming_keeps_the_permissions_and_a_symbolic_link(self) -> None:
        target = self.folder / "target.jfr"
        target.touch()
        target.chmod(0o640)
        (self.folder / "run.jfr").symlink_to(target.name)
        self.record(LIMITED, "collect 1500")
        self.assertTrue((self.folder / "run.jfr").is_symlink())
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)
        self.assertEqual(JDK.outline(target).cycles[-1], 1500)

    @under(*DOORS)
    def test_a_trimmed_file_is_still_safe_from_another_run(self) -> None:
        first = self.start(LIMITED, "collect 1500 wait")
        first.read_until()
        second = self.record(LIMITED, "collect 1")
        self.succeed(first)
        self.assertEqual(self.names(), {"run.jfr", f"run.{second.pid}.jfr"})
        self.assertEqual(JDK.outline(self.folder / "run.jfr").cycles[-1], 1500)


if __name__ == "__main__":
    unittest.main()
