"""Watches and steers a running process through its live page."""

import json
import random
import threading
from pathlib import Path

from soaking.outputs import check_file, lucidgc
from soaking.setting import PATIENCE_SECONDS, Fault, Setup


class Operator(threading.Thread):
    """Goes through all its commands in a random order, again and again, and at least once."""

    def __init__(self, pid: int, setup: Setup, folder: Path, seed: int, rest_seconds: float) -> None:
        super().__init__(daemon=True)
        self.pid, self.setup, self.folder, self.rest_seconds = pid, setup, folder, rest_seconds
        self.random = random.Random(seed)
        self.dismissed = threading.Event()
        self.fault: Exception | None = None
        self.commands = 0
        self.cycles = 0

    def ctl(self, *words: object) -> str:
        self.commands += 1
        return lucidgc("ctl", "--wait", PATIENCE_SECONDS, self.pid, *words)

    def expect(self, text: str, wanted: str) -> None:
        if wanted not in text:
            raise Fault(f"a reply lacks {wanted!r}: {text}")

    def read_figures(self) -> None:
        figures = json.loads(lucidgc("stat", "--json", self.pid))
        if figures["door"] != self.setup.door or figures["cycles"] < self.cycles:
            raise Fault(f"the live page is wrong: {figures}")
        self.cycles = figures["cycles"]
        self.expect(lucidgc("metrics", self.pid), "lucidgc_heap_used_bytes")
        self.expect(self.ctl("config"), f"policy={self.setup.policy}")

    def dump(self) -> None:
        path = self.folder / "asked.heapsnapshot"
        self.ctl("dump", path)
        check_file(path, is_finished=True)
        path.unlink()

    def restart_recording(self) -> None:
        path = self.folder / "app.jfr"
        self.ctl("jfr", "stop")
        check_file(path, is_finished=True)
        path.unlink()
        self.ctl("jfr", "start", path, "--max-size", "1m")

    def collect(self) -> None:
        self.ctl("gc")

    def take_census(self) -> None:
        self.expect(self.ctl("census", *["--references"] * self.random.randrange(2)), "%")

    def squeeze(self) -> None:
        self.ctl("softmx", self.random.choice(["16m", "64m", "1g"]))
        self.dismissed.wait(self.rest_seconds)
        self.ctl("softmx", "off")

    def run(self) -> None:
        tasks = [self.read_figures, self.dump, self.restart_recording]
        tasks += [self.collect, self.take_census, self.squeeze] * self.setup.collects
        try:
            while not (self.commands and self.dismissed.is_set()):
                for task in self.random.sample(tasks, len(tasks)):
                    task()
                    self.dismissed.wait(self.rest_seconds)
        except Exception as error:
            self.fault = error
