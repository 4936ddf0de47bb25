"""What the tests of summary and convert share."""

import csv
import io
import json
import os
import subprocess
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from command_case import COMMAND, CommandCase

Json = dict[str, Any]
Row = dict[str, str]


def nanoseconds(milliseconds: str) -> int:
    return int(Decimal(milliseconds) * 10**6)


class ReadingCase(CommandCase):
    def file(self, data: bytes | Path) -> Path:
        if isinstance(data, Path):
            return data
        (self.folder / "in.jfr").write_bytes(data)
        return self.folder / "in.jfr"

    def read(self, data: bytes | Path, command: str, *flags: str, warning: str = "") -> str:
        result = subprocess.run([COMMAND, command, self.file(data), *flags], capture_output=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr.decode(), f"^lucidgc: warning: .*{warning}.*\n$" if warning else "^$")
        return result.stdout.decode()

    def summary(self, data: bytes | Path, warning: str = "") -> Json:
        return dict(json.loads(self.read(data, "summary", "--json", warning=warning)))

    def rows(self, data: bytes | Path, warning: str = "") -> list[Row]:
        text = self.read(data, "convert", "--to", "csv", warning=warning)
        return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))

    def trace(self, data: bytes | Path, warning: str = "") -> list[Json]:
        """Checks that spans nest, and gives each its "parent" and each event its "track"."""
        text = self.read(data, "convert", "--to", "trace", warning=warning)
        events = json.loads(text, parse_float=Decimal)["traceEvents"]
        tracks = {(event["pid"], event["tid"]): event["args"]["name"]
                  for event in events if event["ph"] == "M" and event["name"] == "thread_name"}
        stacks: dict[tuple[int, int], list[Json]] = defaultdict(list)
        for event in sorted(events, key=lambda event: (event["ts"], -event.get("dur", 0))):
            if event["ph"] in "Xibe":
                event["track"] = tracks[event["pid"], event["tid"]]
            if event["ph"] == "X":
                stack = stacks[event["pid"], event["tid"]]
                while stack and stack[-1]["end"] <= event["ts"]:
                    stack.pop()
                event["end"] = event["ts"] + event["dur"]
                event["parent"] = stack[-1] if stack else None
                self.assertTrue(not stack or event["end"] <= stack[-1]["end"], event)
                stack.append(event)
        return [event for event in events if event["ph"] != "M"]

    def pick(self, data: bytes | Path, event: str, *paths: str) -> list[list[Any]]:
        lines = self.output(os.environ["PICK"], self.file(data), event, *paths).split("\n")
        return [json.loads(line) for line in lines if line]

    def assert_refused(self, data: bytes | Path, message: str) -> None:
        path = self.file(data)
        for arguments in (["summary"], ["convert", "--to=csv"], ["convert", "--to=trace"]):
            result = self.attempt("timeout", "20", COMMAND, *arguments, path)
            self.assert_stops(result, 125, f"lucidgc: {path}: ")
            self.assertRegex(result.stderr, f"^.*{message}.*\n$")
