"""Recordings that overflow each of the reader's bounded tables.

RECORDING_MEGABYTES=1024 makes the tests that "need little memory" measure at full size.
"""

import json
import os
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

from command_case import COMMAND
from jfr_builder import HEADER_BYTES, MB, MS, SECOND, Builder, checkpoint, number, padded, patched
from reading_case import ReadingCase

MEGABYTES = int(os.environ.get("RECORDING_MEGABYTES", "32"))
BLOCK_CYCLES = 2048
BLOCK_TICKS = 2**28
# Stand-ins for the upper bytes of times and IDs, so that one block of events can be stamped out quickly.
TIME_STAMP, ID_STAMP = b"\xfe\xfd\xfc\x7b", b"\xfa\xf9\xf8\x77"


class Scale(ReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.builder = Builder()
        self.path = self.folder / "large.jfr"

    def blocks(self, count: int) -> Iterator[bytes]:
        events = []
        for index in range(BLOCK_CYCLES):
            time = padded(index * (BLOCK_TICKS // BLOCK_CYCLES) | 0x80 << 21) + TIME_STAMP
            gc_id = bytes([index & 0x7f | 0x80, index >> 7 | 0x80]) + ID_STAMP
            events += [self.builder.event("jdk.GCHeapSummary", time, gc_id, "Before GC", (9 * MB, 0), 8 * MB),
                       self.builder.event("jdk.GCPhasePause", time, 1000, gc_id, "pause"),
                       self.builder.event("jdk.GCHeapSummary", time, gc_id, "After GC", (9 * MB, 0), MB),
                       self.builder.event("jdk.GarbageCollection", time, 1000, gc_id, "global", "allocation",
                                          1000, 1000)]
        block = b"".join(events)
        return (block.replace(TIME_STAMP, padded(index)).replace(ID_STAMP, padded(index))
                for index in range(count))

    def measure(self, *arguments: str | Path) -> str:
        result = self.attempt("time", "-f", "%M %U %S", COMMAND, *arguments)
        self.assertRegex(result.stderr, r"^\d+ [\d.]+ [\d.]+\n$")
        kilobytes, user_s, system_s = map(float, result.stderr.split())
        print(*arguments[:3], f"on {self.path.stat().st_size // MB} MB: {kilobytes / 1024:.0f} MB resident,",
              f"{user_s + system_s:.1f} s of processor time", file=sys.stderr)
        self.assertLess(kilobytes, 60 * 1024)
        return result.stdout

    def assert_streams(self, block_count: int) -> None:
        summary = json.loads(self.measure("summary", "--json", self.path))
        cycles = block_count * BLOCK_CYCLES
        self.assertEqual((summary["runs"], summary["cycles"], summary["allocation"]["bytes"]),
                         (1, cycles, (cycles - 1) * 7 * MB))
        for kind, line in (("csv", "allocation"), ("trace", '"cat":"cycle"')):
            self.measure("convert", "--to", kind, self.path, "-o", "out")
            self.assertEqual(int(self.output("grep", "-cF", line, "out")), cycles)

    def block_count(self) -> int:
        return MEGABYTES * MB // len(next(self.blocks(1))) + 1

    def test_many_chunks_need_little_memory(self) -> None:
        with self.path.open("wb") as file:
            for index, block in enumerate(self.blocks(self.block_count())):
                file.write(self.builder.chunk([block], index * BLOCK_TICKS, BLOCK_TICKS))
        self.assert_streams(self.block_count())

    def test_one_huge_chunk_needs_little_memory(self) -> None:
        count = self.block_count()
        with self.path.open("wb") as file:
            file.write(self.builder.chunk([]))
            file.writelines(self.blocks(count))
            header = patched(self.builder.chunk([])[:HEADER_BYTES], 8, file.tell())
            file.seek(0)
            file.write(header)
        self.assert_streams(count)

    def test_percentiles_of_millions_of_pauses_are_close(self) -> None:
        pauses = b"".join(self.builder.event("jdk.GCPhasePause", 0, index * 12345, 1, "")
                          for index in range(1, 1001))
        self.path.write_bytes(self.builder.chunk([pauses * 2000]))
        figures = json.loads(self.measure("summary", "--json", self.path))["pauses"]
        self.assertEqual((figures["count"], figures["exact"], figures["max_ns"]),
                         (2_000_000, False, 12_345_000))
        for key, rank in (("p50_ns", 500), ("p90_ns", 900), ("p99_ns", 990)):
            self.assertAlmostEqual(figures[key] / (rank * 12345), 1, delta=0.0005)

    def test_a_huge_pool_hinders_only_those_who_need_it(self) -> None:
        events = [*self.builder.cycles([1]), self.builder.event("lucidgc.Mark", 0, 0, 5, "mark", "")]
        entries = b"".join(b"\x80\x80" + number(low) + b"\1\1" for low in range(1, 101))
        threads = b"".join(entries.replace(b"\x80\x80", padded(high)[:2]) for high in range(1, 16001))
        pool = number(self.builder.ids["Thread"]) + number(1_600_000) + threads
        self.path.write_bytes(self.builder.chunk(events, constants=checkpoint([pool, *self.builder.pools()])))
        self.assertEqual(json.loads(self.measure("summary", "--json", self.path))["causes"][0]["name"],
                         "allocation")
        self.assert_stops(self.attempt(COMMAND, "convert", self.path, "-o", "out.json"), 125,
                          "smaller chunks")

    def test_events_too_far_from_their_cycle_are_reported(self) -> None:
        *early, late = self.builder.cycle(0, 0)
        data = self.builder.chunk([*early, *list(self.blocks(35))[1:], late])
        self.assertEqual(self.summary(data, "lack details")["cycles"], 34 * BLOCK_CYCLES + 1)

    def test_endless_names_are_gathered_under_one(self) -> None:
        phases = [self.builder.event("jdk.GCPhasePauseLevel1", 0, MS, 1, str(index)) for index in range(9000)]
        rows = self.summary(self.builder.chunk(phases, duration_ns=9 * SECOND))["phases"]
        self.assertEqual((rows[0]["name"], sum(row["count"] for row in rows)), ("(other)", 9000))


if __name__ == "__main__":
    unittest.main()
