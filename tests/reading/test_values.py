"""The reader's interface, on every kind of value that the format has."""

import unittest
from typing import Any

from jfr_builder import INSTANT, ORIGIN_NS, SECOND, SPAN, Builder, checkpoint, number, patched, record, string
from reading_case import ReadingCase


def utf16(*units: int) -> bytes:
    return b"\4" + number(len(units)) + b"".join(map(number, units))


class Values(ReadingCase):
    def values(self, kind: str, *values: Any, frequency: int = SECOND) -> list[Any]:
        """Also checks that the field after each value is found."""
        builder = Builder({"Event": f"{INSTANT} value:{kind} next:int"})
        builder.constants["String"] = {5: "pooled"}
        data = builder.chunk([builder.event("Event", 0, value, 42) for value in values], frequency=frequency)
        picked = self.pick(data, "Event", "value", "next")
        self.assertEqual({row[3] for row in picked}, {42})
        return [row[2] for row in picked]

    def test_strings_of_every_encoding_come_as_utf8(self) -> None:
        self.assertEqual(self.values("String", b"\0", b"\1", b"\2\5", b"\2\6", "é€😀", b"\5\2\xe9\xff",
                                     utf16(0x20ac, 0xd83d, 0xde00)),
                         [None, "", "pooled", None, "é€😀", "éÿ", "€😀"])

    def test_malformed_text_is_repaired(self) -> None:
        self.assertEqual(self.values("String", string(b"a\xffb\0\xe2\x82"), string(b"\xc0\x80\xed\xa0\x80"),
                                     utf16(0xd83d, 0x41, 0xde00, 0xd83d)),
                         ["a\ufffdb\ufffd\ufffd\ufffd", "\ufffd" * 5, "\ufffdA\ufffd\ufffd"])

    def test_long_text_is_cut_between_characters(self) -> None:
        self.assertEqual(self.values("String", "a" + "€" * 20000), ["a" + "€" * 84])

    def test_numbers_keep_their_width_and_sign(self) -> None:
        self.assertEqual(self.values("long", 2**63 - 1, -1, -2**63, b"\x85\x80\x80\0"),
                         [2**63 - 1, -1, None, 5])
        self.assertEqual(self.values("int", -1, 2**32 - 1, 2**31), [-1, -1, None])
        self.assertEqual(self.values("int:unsigned", 2**32 - 1, 2**31), [2**32 - 1, 2**31])
        self.assertEqual(self.values("short", 0xffff) + self.values("char", 0xffff), [-1, 0xffff])
        self.assertEqual(self.values("byte", 200) + self.values("byte:unsigned", 200), [-56, 200])
        self.assertEqual(self.values("boolean", 0, 1), [0, 1])
        self.assertEqual(self.values("float", 0.25) + self.values("double", -1e100), [0.25, -1e100])

    def test_times_come_as_nanoseconds(self) -> None:
        for unit, expected in (("NANOSECONDS", 3), ("MICROSECONDS", 3000), ("MILLISECONDS", 3 * 10**6),
                               ("SECONDS", 3 * SECOND), ("TICKS", 750)):
            self.assertEqual(self.values(f"long:span={unit}", 3, -2**63, frequency=4 * 10**6),
                             [expected, None])
        self.assertEqual(self.values("long:stamp=MILLISECONDS_SINCE_EPOCH", ORIGIN_NS // 10**6 + 2),
                         [2 * 10**6])

    def test_months_of_fast_ticks_do_not_overflow(self) -> None:
        builder = Builder({"Event": SPAN})
        start = 200 * 86400 * 2_500_000_000
        data = builder.chunk([builder.event("Event", start + 5, 25)], start=start, frequency=2_500_000_000)
        self.assertEqual(self.pick(data, "Event"), [[200 * 86400 * SECOND + 2, 200 * 86400 * SECOND + 12]])

    def test_structs_arrays_and_constants_nest(self) -> None:
        builder = Builder({"Symbol": "=text:String", "Frame": "name:*Symbol lines:int[]",
                           "Trace": "frames:Frame[] names:*Symbol[]", "Event": INSTANT + "trace:*Trace"})
        builder.constants = {"Symbol": {1: "a", 2: "b"}, "Trace": {9: ([(2, [1, 2]), (1, [])], [1, 0])}}
        data = builder.chunk([builder.event("Event", 0, 9), builder.event("Event", 0, 0)], types_last=True)
        self.assertEqual(self.pick(data, "Event", "trace.frames.name", "trace.frames.lines", "trace.names",
                                   "no"),
                         [[0, 0, ["b", "a"], [[1, 2], []], ["a", None], None],
                          [0, 0, None, None, None, None]])

    def test_every_checkpoint_of_the_chain_counts(self) -> None:
        builder = Builder({"Event": INSTANT + "name:*String"})
        builder.constants = {"String": {1: "first"}}
        first = checkpoint(builder.pools())
        builder.constants = {"String": {1: "again", 2: "second"}}
        data = builder.chunk([builder.event("Event", 0, 1), builder.event("Event", 0, 2)],
                             constants=first + checkpoint(builder.pools(), -len(first)))
        data = patched(data, 16, data.index(first) + len(first))
        self.assertEqual(self.pick(data, "Event", "name"), [[0, 0, "first"], [0, 0, "second"]])

    def test_each_chunk_has_its_own_types_and_constants(self) -> None:
        first = Builder({"Event": INSTANT + "name:*String size:int"})
        second = Builder({"Event": INSTANT + "size:int name:*String"}, first_id=300)
        data = (first.chunk([first.event("Event", 0, "one", 1)])
                + second.chunk([second.event("Event", 0, 2, "two")]))
        self.assertEqual(self.pick(data, "Event", "name", "size"), [[0, 0, "one", 1], [0, 0, "two", 2]])

    def test_fillers_and_other_events_are_passed_over(self) -> None:
        builder = Builder({"Event": INSTANT, "Other": INSTANT})
        data = builder.chunk([record(76, b"\xff" * 70000), builder.event("Other", 1),
                              builder.event("Event", 2)])
        self.assertEqual(self.pick(data, "Event"), [[2, 2]])


if __name__ == "__main__":
    unittest.main()
