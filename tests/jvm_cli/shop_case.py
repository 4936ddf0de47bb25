"""Runs programs/shop in real JVMs, and the command beside them."""

import json
import shutil
from pathlib import Path
from typing import Any

from hotspot.case import JvmCase
from hotspot.jdks import AGENT, BUILD, COMMAND
from hotspot.jvm import Jvm, Outcome, output_of, run

SHOP = BUILD / "tests/jvm_cli/classes"
SMALL = ["-Xmx32m", "-XX:TieredStopAtLevel=1"]
AWKWARD = "a b,c=d;'e\"f"


class ShopCase(JvmCase):
    def java(self, *flags: str, classes: Path = SHOP) -> list[str | Path]:
        return [self.jdk.java, *SMALL, f"-XX:+Use{self.collector}GC", *flags, "-cp", classes, "shop.Main"]

    def shop(self, *command: str | Path) -> Jvm:
        jvm = self.spawn(command)
        self.assertEqual(jvm.answer(), "ready")
        return jvm

    def attempt(self, *words: object, command: Path = COMMAND) -> Outcome:
        return run([command, *map(str, words)], self.folder)

    def output(self, *words: object) -> str:
        return output_of([COMMAND, *map(str, words)], self.folder)

    def json(self, *words: object) -> Any:
        return json.loads(self.output(*words, "--json"))

    def config(self, jvm: Jvm) -> dict[str, str]:
        return {key: value for line in jvm.ctl("config").splitlines()
                for key, _, value in [line.partition("=")]}

    def orders(self, subject: object) -> int:
        return int(self.json("top", subject, "--match", "shop.Order")["types"][0]["objects"])

    def assert_refuses(self, outcome: Outcome, status: int, message: str) -> None:
        self.assertEqual((outcome.status, outcome.output), (status, ""), outcome)
        self.assertIn(message, outcome.errors)

    def install(self, name: str) -> Path:
        """Copies the command and the agent to a folder of this name, and returns the command."""
        for source in (COMMAND, AGENT):
            target = self.folder / name / source.relative_to(BUILD)
            target.parent.mkdir(parents=True)
            shutil.copy(source, target)
        return self.folder / name / "bin/lucidgc"
