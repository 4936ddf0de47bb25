"""Seeded random commands, written straight to a JVM's live page. Each is answered, and a census stays exact.

FUZZ_SECONDS makes it go on with further seeds, JDKs and collectors. FUZZ_SEED is the first seed.
"""

import ctypes
import itertools
import mmap
import os
import random
import re
import struct
import sys
import time
import unittest

import seeds

sys.path.append(str(seeds.HERE.parent / "jvm"))

from hotspot.jdks import COMMAND, EVERY_JDK, PATIENCE_S  # noqa: E402
from hotspot.jvm import Jvm, output_of  # noqa: E402
from hotspot.population import PATIENT_FLAGS, SMALLS, PopulationCase  # noqa: E402
from hotspot.recording import read  # noqa: E402

# As in src/formats/live_page.h.
DOORBELL, SLOTS_START, SLOTS = 12, 4096, 8
SLOT = struct.Struct("<IIQQ4096s4608s")
QUEUED, DONE, FAILED = 1, 3, 4
CODES = {1: 1, 2: 1, 3: 2, 4: 6, 5: 4, 6: 1, 7: 2, 8: 2, 9: 40, 10: 1, 0: 1, 11: 1, 2**32 - 1: 1}  # by weight
SYS_FUTEX, FUTEX_WAKE = 202, 1
ROUNDS = 25

# No text can name a file outside the JVM's folder, or a command to run: the noise has no letter and no slash.
TABLE = (seeds.HERE.parents[1] / "src/options/agent/table.c").read_text()
KEYS = [key.encode() for key in re.findall(r'\{"([-\w]+)", OPTION', TABLE) if key != "alert-command"]
VALUES = (b"on off on off auto jvmti 0 1 2 100 101 -1 10ms 1s 1.5h 1k 64k 1m 4m 1g 16e 99999999999999999999 "
          b"* Population* [B:byte[] a.jfr b.%p.jfr %seq %% % - . agent.jfr").split()
NOISE = b"\1\t\n\r\x1b \"'%*,.0159:;=[\\\x80\xc3\xff"
NUMBERS = [0, 0, 0, 1, 2, 65535, 2**20, 2**32, 2**63, 2**64 - 1]
USUAL = ("agent=on census=on census-interval=off census-method=auto include=off exclude=off disk-limit=1g "
         "jfr-max-size=256m jfr=last.jfr").split()


def random_text(chance: random.Random, is_list: bool) -> bytes:
    def value() -> bytes:
        return chance.choice(VALUES) * chance.choices([1, 60, 900], [30, 1, 1])[0]

    text = b",".join(chance.choice(KEYS) + b"=" + value() for _ in range(chance.choice([1, 1, 1, 2, 4])))
    text = text if is_list else value()
    while chance.random() < 0.15:
        place = chance.randrange(len(text) + 1)
        text = text[:place] + bytes([chance.choice(NOISE)]) + text[place + chance.randrange(2):]
    return re.sub(rb"\.[.'\"\\]*\.", b".", text)


class Commands(PopulationCase):
    def have_served(self, jvm: Jvm, page: mmap.mmap, chance: random.Random) -> list[int]:
        starts = [SLOTS_START + slot * SLOT.size for slot in range(SLOTS)]
        for start, code in zip(starts, chance.choices(list(CODES), list(CODES.values()), k=SLOTS)):
            SLOT.pack_into(page, start, 0, code, chance.choice(NUMBERS), chance.choice(NUMBERS),
                           random_text(chance, code == 9), b"\xff" * 4608)
        # A client can write over what the agent has published, too.
        page[DOORBELL + 4:DOORBELL + 40] = chance.randbytes(36)
        for start in starts:
            page[start] = QUEUED
        page[DOORBELL] = 1
        ctypes.CDLL(None).syscall(SYS_FUTEX, ctypes.byref(ctypes.c_uint.from_buffer(page, DOORBELL)),
                                  FUTEX_WAKE, 1)
        deadline = time.monotonic() + PATIENCE_S
        while not all(page[start] in (DONE, FAILED) for start in starts):
            self.assertIsNone(jvm.process.poll(), "the JVM has ended")
            self.assertLess(time.monotonic(), deadline, "a command is not answered")
            time.sleep(0.001)
        for start in starts:
            self.assertGreater(SLOT.unpack_from(page, start)[-1].find(0), 0, "a reply is empty or endless")
        return [page[start] for start in starts]

    def check(self, seed: int) -> None:
        chance = random.Random(seed)
        jvm = self.start("Population", flags=[*PATIENT_FLAGS, "-Xmx256m"])
        jvm.do("fill")
        with seeds.page_of(jvm.pid).open("r+b") as file, mmap.mmap(file.fileno(), 0) as page:
            states = [state for _ in range(ROUNDS) for state in self.have_served(jvm, page, chance)]
        self.assertGreater(min(states.count(DONE), states.count(FAILED)), len(states) / 20)
        jvm.ctl("--wait", str(PATIENCE_S), "set", *USUAL)
        jvm.ctl("--wait", str(PATIENCE_S), "census")
        self.assertEqual(jvm.finish().status, 0)
        census = read(self.folder / "last.jfr").censuses[-1]
        self.assert_exact(census, census.facts["method"], SMALLS)
        output_of([COMMAND, "summary", self.folder / "last.jfr"])

    def test_random_commands(self) -> None:
        setups = [(jdk, name) for jdk in EVERY_JDK for name in jdk.collectors if name != "Epsilon"]
        end = time.monotonic() + int(os.environ.get("FUZZ_SECONDS", 0))
        first_seed = int(os.environ.get("FUZZ_SEED", 1))
        for seed in itertools.count(first_seed):
            self.jdk, self.collector = setups[seed % len(setups)]
            self.setUp()
            with self.subTest(seed=seed, jdk=self.jdk.version, collector=self.collector):
                self.check(seed)
            self.doCleanups()
            if time.monotonic() >= end:
                break
        print(f"agent: {(seed - first_seed + 1) * ROUNDS * SLOTS} commands")


if __name__ == "__main__":
    unittest.main()
