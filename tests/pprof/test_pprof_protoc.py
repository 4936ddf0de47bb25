"""Profiles as protoc decodes them."""

import ast
import os
import re
import signal
import subprocess
import unittest
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from pprof_runs import (CXX_LEAKER, HERE, INTERPRETER, INTERVAL_BYTES, LEAK, LEAKED_BYTES, LEAKED_COUNT,
                        ProfileCase, line_of_leak, output_of)

Message = defaultdict[str, list[Any]]


class Frame(NamedTuple):
    function: str
    file: str
    line: int
    module: str


class Sample(NamedTuple):
    frames: list[Frame]
    values: dict[str, int]
    labels: dict[str, str]


def decode(path: Path) -> Message:
    text = subprocess.run(["protoc", "--decode=Profile", "heap_profile.proto"], input=path.read_bytes(),
                          cwd=HERE, stdout=subprocess.PIPE, check=True).stdout.decode()
    open_messages: list[Message] = [defaultdict(list)]
    for line in map(str.strip, text.splitlines()):
        name, _, value = line.partition(": ")
        if value:
            open_messages[-1][name].append(
                ast.literal_eval("b" + value).decode() if value[0] == '"' else value == "true" or int(value))
        elif line == "}":
            open_messages.pop()
        else:
            open_messages.append(defaultdict(list))
            open_messages[-2][line.split()[0]].append(open_messages[-1])
    return open_messages[0]


def number(message: Message, field: str) -> int:
    return int(message[field][0]) if message[field] else 0


def samples_in(path: Path) -> list[Sample]:
    profile = decode(path)
    functions, mappings, locations = ({number(entry, "id"): entry for entry in profile[table]}
                                      for table in ("function", "mapping", "location"))

    def text(message: Message, field: str) -> str:
        return str(profile["text"][number(message, field)])

    def frame(location: Message) -> Frame:
        (line,) = location["line"]
        function = functions[number(line, "function")]
        module = text(mappings[number(location, "mapping")], "path") if location["mapping"] else ""
        return Frame(text(function, "name"), text(function, "file"), number(line, "number"), module)

    frames = {key: frame(location) for key, location in locations.items()}
    names = [text(sample_type, "name") for sample_type in profile["sample_type"]]
    return [Sample([frames[key] for key in sample["location"]],
                   dict(zip(names, sample["value"], strict=True)),
                   {text(label, "key"): text(label, "value") for label in sample["label"]})
            for sample in profile["sample"]]


def totals(path: Path, value: str = "inuse_space") -> Counter[str]:
    sums: Counter[str] = Counter()
    for sample in samples_in(path):
        sums[sample.frames[0].function] += sample.values[value]
    return sums


class Protoc(ProfileCase):
    def largest(self) -> Sample:
        return max(samples_in(self.path), key=lambda sample: sample.values["inuse_space"])

    def test_a_leak_in_c_has_its_function_line_and_figures(self) -> None:
        self.assertEqual(self.record(LEAK, "serve"), "")
        leak = self.largest()
        self.assertEqual(leak.frames[0], ("remember_request", str(HERE / "leak.c"), line_of_leak("leak.c"),
                                          str(LEAK.resolve())))
        self.assertIn("main", [frame.function for frame in leak.frames])
        self.assert_near(leak.values["inuse_space"], LEAKED_BYTES)
        self.assert_near(leak.values["inuse_objects"], LEAKED_COUNT)
        self.assert_near(totals(self.path, "alloc_space")["make_garbage"], 10 * LEAKED_BYTES)
        self.assert_near(totals(self.path, "alloc_objects")["make_garbage"], 10 * LEAKED_COUNT)
        self.assertLess(totals(self.path)["make_garbage"], LEAKED_BYTES / 100)
        profile = decode(self.path)
        self.assertEqual(profile["text"][number(profile, "default_sample_type")], "inuse_space")
        self.assertEqual(profile["period"], [INTERVAL_BYTES])

    def test_a_leak_in_cxx_has_its_name_and_class(self) -> None:
        self.record(self.build_cxx())
        leak = self.largest()
        self.assertEqual(leak.frames[0][:3], (CXX_LEAKER, str(HERE / "leak.cc"), line_of_leak("leak.cc")))
        self.assertEqual(leak.labels, {"type": "shop::Order"})
        self.assert_near(leak.values["inuse_space"], LEAKED_BYTES)

    def test_threads_add_up(self) -> None:
        self.record(LEAK, "threads")
        self.assert_near(totals(self.path)["remember_request"], 2 * LEAKED_BYTES)

    def test_stripped_code_shows_an_offset_for_addr2line(self) -> None:
        output_of("strip", "-o", self.folder / "program", LEAK)
        self.record("./program", "serve")
        (offset,) = re.findall(r"^program\+(0x\w+)$", self.largest().frames[0].function)
        self.assertIn("remember_request", output_of("addr2line", "-fe", LEAK, offset))

    def test_a_runtimes_frames_come_before_the_native_ones(self) -> None:
        self.record(INTERPRETER)
        samples = samples_in(self.path)
        self.assertEqual({sample.frames[0] for sample in samples},
                         {("caf\u00e9\ufffd", "menu.scm", line, "") for line in range(1, 1001)})
        self.assertEqual({(s.frames[1].function, s.frames[2].function, s.labels["type"]) for s in samples},
                         {("toplevel", "main", "cell")})

    def test_a_killed_process_leaves_the_profile_of_a_collection(self) -> None:
        self.record(LEAK, "disable", "serve", "enable", "collect", "kill", status=-signal.SIGKILL)
        self.assert_near(totals(self.path)["remember_request"], LEAKED_BYTES)
        self.assertEqual(os.listdir(self.folder), [self.path.name])

    def test_running_out_of_memory_brings_it_up_to_date(self) -> None:
        self.record(LEAK, "serve", options=("--max-heap", "8m"), status=1)
        self.assertGreater(totals(self.path)["remember_request"], 5 << 20)

    def test_a_reader_keeps_the_whole_profile_that_it_opened(self) -> None:
        self.record(LEAK, "ln heap.pb opened.pb", "serve")
        self.assertEqual(totals(self.folder / "opened.pb")["remember_request"], 0)
        self.assert_near(totals(self.path)["remember_request"], LEAKED_BYTES)

    def test_other_processes_write_their_own(self) -> None:
        for steps in ["fork", "serve"], [f"{LEAK} serve"]:
            with self.subTest(steps):
                self.record(LEAK, *steps)
                self.assertEqual(totals(self.path)["remember_request"], 0)
                (other,) = set(self.folder.iterdir()) - {self.path}
                self.assert_near(totals(other)["remember_request"], LEAKED_BYTES)
                other.unlink()

    def test_a_deleted_file_costs_one_warning(self) -> None:
        self.assertEqual(self.record(LEAK, "rm heap.pb", "serve").count("it has been deleted"), 1)
        self.assertEqual(os.listdir(self.folder), [])


if __name__ == "__main__":
    unittest.main()
