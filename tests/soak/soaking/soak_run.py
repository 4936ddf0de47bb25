"""One process under one policy, from its start to the reading of its files."""

import csv
import os
import select
import subprocess
import time
from pathlib import Path

from soaking import outputs
from soaking.levels import Holdings, early_and_late, growth, holdings_of
from soaking.operator import Operator
from soaking.setting import BUILD, DROP_IN, LIBRARY, PATIENCE_SECONDS, Fault, Setup

# A shorter run is still warming up when it ends, so its levels are not judged. It has a small heap too.
LONG_SECONDS = 30
# About 30 MB, from which on the drop-in's gencon marks concurrently.
SLOTS, FEW_SLOTS = 20000, 500
REST_SECONDS = 1.0
# Under nogc the operator's commands must be through before the heap is full.
NOGC_OPTIONS = "max-heap=2g"
NOGC_ROUND_SECONDS = 0.3
MESSAGES = "messages.txt"
NEED_COLLECTION = ("finalizers", "weak_links")


class SoakRun:
    def __init__(self, setup: Setup, seconds: float, seed: int, options: str, folder: Path) -> None:
        self.setup, self.seconds, self.folder = setup, seconds, folder
        self.is_long = seconds >= LONG_SECONDS
        self.counts: dict[str, int] = {}
        self.samples: list[Holdings] = []
        all_options = [f"policy={setup.policy}", "census", "sites",
                       *(f'{name}="{folder / file}"' for name, file in outputs.NAMES.items()),
                       "control=thread" if seed % 2 else "control=allocation",
                       "" if setup.collects else NOGC_OPTIONS, options]
        environment = {**os.environ, "LUCIDGC_OPTIONS": ",".join(filter(None, all_options)),
                       "LD_LIBRARY_PATH": f"{DROP_IN.parent}:{BUILD}/lib", "TESTED_LIBRARY": str(DROP_IN)}
        with (folder / MESSAGES).open("a") as messages:
            self.process = subprocess.Popen(
                [setup.program, str(seed), str(SLOTS if self.is_long else FEW_SLOTS), LIBRARY], bufsize=0,
                env=environment, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=messages)
        self.operator = Operator(self.process.pid, setup, folder, seed, REST_SECONDS * self.is_long)

    def read_counts(self) -> None:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
            raise Fault(f"hang: a round has not ended in {PATIENCE_SECONDS} s")
        line = self.process.stdout.readline().decode()
        if not line:
            raise Fault(f"the program ended early, with {self.process.wait()}")
        self.counts = {name: int(count) for name, count in (word.split("=") for word in line.split())}

    def work(self) -> None:
        assert self.process.stdin
        end = time.monotonic() + self.seconds
        self.read_counts()
        self.operator.start()
        while self.operator.is_alive():
            self.process.stdin.write(b"\n")
            self.read_counts()
            self.samples.append(holdings_of(self.process.pid))
            outputs.consume_files_of_children(self.folder)
            if time.monotonic() >= end:
                self.operator.dismissed.set()
            if not self.setup.collects:
                self.operator.join(NOGC_ROUND_SECONDS)
        if self.operator.fault:
            raise self.operator.fault
        self.process.stdin.close()
        self.read_counts()
        try:
            if self.process.wait(PATIENCE_SECONDS):
                raise Fault(f"the program ended with {self.process.returncode}")
        except subprocess.TimeoutExpired:
            raise Fault("hang: the program does not exit") from None

    def judge(self) -> None:
        for name, count in self.counts.items():
            if not count and (self.setup.collects or name not in NEED_COLLECTION):
                raise Fault(f"the run had no {name}")
        for file in outputs.NAMES.values():
            if self.setup.collects or (self.folder / file).stat().st_size:
                outputs.check_file(self.folder / file, is_finished=True)
        if self.is_long and (grown := growth(*early_and_late(self.samples))):
            raise Fault(", ".join(grown))

    def leave_evidence(self) -> None:
        with (self.folder / "holdings.csv").open("w") as file:
            csv.writer(file).writerows([Holdings._fields, *self.samples])
        for line in (self.folder / MESSAGES).read_text().splitlines():
            if not line.endswith("this process is a forked child"):
                print(line, flush=True)

    def run(self) -> None:
        with self.process:
            try:
                self.work()
            finally:
                self.operator.dismissed.set()
                self.process.kill()
                self.leave_evidence()
        self.judge()
