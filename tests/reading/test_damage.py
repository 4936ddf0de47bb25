"""Files that are cut off, damaged or not recordings at all."""

import gzip
import json
import os
import random
import subprocess
import unittest

from command_case import COMMAND
from jfr_builder import (HEADER_BYTES, SECOND, SPAN, TYPES, Builder, Element, checkpoint, metadata_record,
                         number, padded, patched, record)
from reading_case import ReadingCase


class Foreign(ReadingCase):
    def test_other_files_are_named_for_what_they_are(self) -> None:
        for data, kind in ((b"", "empty"), (gzip.compress(Builder().chunk([])), "gzip"), (b"hello\n", "text"),
                           (b'<?xml version="1.0"?>', "XML"), (bytes(100), "binary"), (b"PK\3\4", "zip")):
            self.assert_refused(data, f"not a JFR recording .*offset 0.*{kind}")

    def test_what_cannot_be_opened_says_why(self) -> None:
        self.assert_refused(self.folder, "directory")
        self.assert_refused(self.folder / "missing", "No such file")

    def test_an_endless_stream_is_refused_at_once(self) -> None:
        self.assert_stops(self.attempt("sh", "-c", f"yes | timeout 20 '{COMMAND}' summary -"), 125, "text")

    def test_another_version_is_named(self) -> None:
        self.assert_refused(patched(Builder().chunk([]), 4, b"\0\0\0\x09"), "version 0.9")


class CutOff(ReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.builder = Builder()
        self.first = self.builder.chunk(self.builder.cycles([1, 2]))

    def ids(self, data: bytes, warning: str) -> list[int]:
        return [int(row["gc_id"]) for row in self.rows(data, warning)]

    def test_every_cut_keeps_the_cycles_that_are_whole(self) -> None:
        cycles = [b"".join(self.builder.cycles([gc_id])) for gc_id in (103, 104)]
        data = self.first + self.builder.chunk(cycles, start=SECOND)
        start = len(self.first)
        for length in [*range(start + 1, start + 80), *range(start + 80, len(data) - 260, 37),
                       *range(len(data) - 260, len(data))]:
            whole = [1, 2, 103] if length >= len(data) - len(cycles[1]) else [1, 2]
            self.assertEqual(self.ids(data[:length], f"cut off at offset {length}"), whole)

    def test_every_command_warns(self) -> None:
        self.assertEqual(self.summary(self.first[:-1], "cut off")["cycles"], 1)
        self.assertEqual(sum(event["cat"] == "cycle" for event in self.trace(self.first[:-1], "cut off")), 1)

    def test_the_time_that_was_cut_off_does_not_count(self) -> None:
        self.assertEqual(self.summary(self.first[:-1], "cut off")["duration_ns"], 21 * 10**6)

    def test_lost_metadata_is_borrowed_only_within_a_run(self) -> None:
        for start, expected in ((SECOND, [1, 2, 103]), (0, [1, 2])):
            last = self.builder.chunk(self.builder.cycles([103]), start=start, types_last=True)
            self.assertEqual(self.ids(self.first + last[:-500], "cut off"), expected)

    def test_a_file_with_nothing_whole_is_refused(self) -> None:
        for length in (2, 40, 200):
            self.assert_refused(self.first[:length], f"cut off at offset {length}.*nothing in it is whole")

    def test_constants_that_the_header_does_not_yet_point_to_are_used(self) -> None:
        self.assertEqual(self.rows(patched(self.first, 16, 0))[0]["cause"], "allocation")

    def test_a_file_that_changes_under_the_reader_is_not_called_damaged(self) -> None:
        path = self.file(self.first * 20000)
        with subprocess.Popen([COMMAND, "convert", "--to=csv", path], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as reader:
            assert reader.stdout
            reader.stdout.read(1)
            os.truncate(path, len(self.first) * 10000)
            warning = reader.communicate()[1].decode()
        self.assertEqual(reader.returncode, 0)
        self.assertIn("still being written", warning)

    def test_zeros_at_the_end_are_a_cut(self) -> None:
        self.assertEqual(self.ids(self.first + bytes(5000), "zeros"), [1, 2])

    def test_an_unfinished_chunk_is_read_beyond_its_declared_size(self) -> None:
        more = b"".join(self.builder.cycles([3, 4]))
        for state in (1, 254, 255):
            unfinished = patched(self.first, 64, bytes([state]))
            self.assertEqual(self.ids(unfinished + more[:-3], "unfinished"), [1, 2, 3])
            self.assertEqual(self.ids(unfinished + more + self.first, "unfinished"), [1, 2, 3, 4, 1, 2])


class Damaged(ReadingCase):
    def setUp(self) -> None:
        super().setUp()
        self.builder = Builder()
        self.good = self.builder.chunk(self.builder.cycles([1]))

    def test_each_field_of_the_header_is_checked(self) -> None:
        for offset, value, cause in ((8, 0, "size"), (8, 67, "size"), (8, -1, "size"), (16, 5, "checkpoint"),
                                     (16, len(self.good), "checkpoint"), (24, 0, "metadata"),
                                     (24, -9, "metadata"), (32, -1, "date"), (40, -1, "duration"),
                                     (56, 0, "ticks"), (56, -1, "ticks")):
            self.assert_refused(patched(self.good, offset, value), f"damaged at offset 0: .*{cause}")
        self.assert_refused(patched(self.good, 16, HEADER_BYTES), "offset 68: the checkpoint")

    def test_rubbish_between_chunks_is_found(self) -> None:
        self.assert_refused(self.good + b"rubbish" + self.good,
                            f"offset {len(self.good)}: a chunk should begin")

    def test_a_record_of_impossible_size_is_found(self) -> None:
        offset = len(self.builder.chunk([]))
        for size in (b"\0", b"\1", padded(4), padded(10**6), number(-1)):
            self.assert_refused(self.builder.chunk([size + bytes(20)]), f"offset {offset}: a record's size")

    def test_an_event_must_fit_its_record(self) -> None:
        pause = self.builder.ids["jdk.GCPhasePause"]
        for payload, cause in ((b"\1\1", "past the end"),
                               (b"\1\1\1\3" + number(2**40), "characters do not fit"),
                               (b"\1\1\1\x09", "encoding 9"), (b"\1\1\1\4\2\x80\x80", "past the end")):
            self.assert_refused(self.builder.chunk([record(pause, payload), *self.builder.cycles([1])]),
                                cause)

    def test_checkpoints_are_checked(self) -> None:
        name = number(self.builder.ids["Name"])
        for constants, cause in ((checkpoint([], 5), "link of 5"), (checkpoint([], -10**6), "link"),
                                 (checkpoint([], -2**63), "link"),
                                 (checkpoint([number(900) + b"\1\1"]), "type 900"),
                                 (checkpoint([name + number(2**60)]), "constants do not fit"),
                                 (checkpoint([name + b"\1\1\0\0"]), "longer than")):
            self.assert_refused(self.builder.chunk([], constants=constants), cause)

    def test_metadata_is_checked(self) -> None:
        deep: Element = ("leaf", {}, [])
        for _ in range(100):
            deep = ("branch", {}, [deep])
        twice = ("class", {"name": "A", "id": "5"}, list[Element]())
        for metadata, cause in (
                (record(0, b"\0\0\0" + number(2**50)), "strings do not fit"),
                (record(0, b"\0\0\0" + number(10**6) + bytes(10**6)), "1000000 strings"),
                (record(0, bytes(5 * 10**6)), "bytes, and the limit"),
                (record(0, b"\0\0\0\1\1\7\0\0"), "string 7"), (metadata_record(deep), "nesting"),
                (metadata_record(("root", {}, [("metadata", {}, [twice, twice])])), "two types"),
                (metadata_record(("root", {}, [("metadata", {}, [("class", {"id": "x"}, [])])])),
                 "not a number"),
                (Builder({"A": "field:Missing"}).metadata(), "undeclared type 999")):
            self.assert_refused(Builder().chunk([], metadata=metadata), cause)

    def test_the_metadata_may_have_so_many_types_and_fields_and_no_more(self) -> None:
        def metadata(types: int, fields: int) -> bytes:
            first: Element = ("class", {"name": "A", "id": "0"},
                              [("field", {"name": "a", "class": "0"}, [])] * fields)
            others = [("class", {"name": "A", "id": str(key)}, list[Element]()) for key in range(1, types)]
            root: Element = ("root", {}, [("metadata", {}, [first, *others])])
            return Builder().chunk([], metadata=metadata_record(root))

        self.assertEqual(self.rows(metadata(2**15, 2**17)), [])
        self.assert_refused(metadata(2**15 + 1, 0), "32769 types")
        self.assert_refused(metadata(1, 2**17 + 1), "131073 fields")

    def test_many_events_cannot_share_a_huge_constant(self) -> None:
        summary = "startTime:long gcId:int when:String heapSpace:*Bulky"
        builder = Builder(TYPES | {"Bulky": "filler:String committedSize:long", "jdk.GCHeapSummary": summary})
        events = [builder.event("jdk.GCHeapSummary", 0, 1, "", ("x" * 10**5, 1))]
        self.assertEqual(self.rows(builder.chunk(events * 100)), [])
        self.assert_refused(builder.chunk(events * 10**4), "more than 1024 times the file's size")

    def test_types_cannot_recurse_or_multiply_without_end(self) -> None:
        fan = {f"T{level}": " ".join(f"f{index}:T{level + 1}" for index in range(50)) for level in range(20)}
        for types, cause in (({"T0": "again:T0"}, "nested"), (fan | {"T20": ""}, "no fields")):
            builder = Builder(types | {"jdk.GCPhasePause": SPAN + "value:T0"})
            self.assert_refused(builder.chunk([builder.event("jdk.GCPhasePause", 0, 0, b"\1")]), cause)

    def test_a_constant_cannot_stand_for_itself(self) -> None:
        for name, constants in (("=name:*Name", {"Name": {1: b"\1"}}),
                                ("=name:String", {"Name": {1: b"\2\1"}, "String": {1: b"\2\1"}})):
            builder = Builder(TYPES | {"Name": name})
            builder.constants = constants
            self.assert_refused(builder.chunk([builder.event("jdk.GarbageCollection", 0, 1, 1, 1, 1, 1, 1)]),
                                "refers to itself")

    def test_random_damage_gives_an_error_or_valid_output(self) -> None:
        chance = random.Random(1)
        data = self.builder.chunk([self.builder.process(), *self.builder.cycles(range(1, 30), allocated=5)])
        statuses = set()
        for attempt in range(300):
            damaged = data
            for _ in range(chance.randint(1, 3)):
                damaged = patched(damaged, chance.randrange(len(data)),
                                  chance.choice([chance.randbytes(1), b"\xff" * 9, b"\0"]))
            arguments = ["summary", "--json"] if attempt % 2 else ["convert", "--to=trace"]
            result = subprocess.run([COMMAND, *arguments, self.file(damaged)], capture_output=True,
                                    check=False, timeout=20)
            statuses.add(result.returncode)
            if result.returncode == 0:
                json.loads(result.stdout.decode())
        self.assertEqual(statuses, {0, 125})


if __name__ == "__main__":
    unittest.main()
