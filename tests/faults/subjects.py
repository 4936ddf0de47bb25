"""Runs the subjects, and judges what they leave behind."""

import errno
import json
import os
import re
import signal
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from calls import CALLS, DISK_FILLS, SHORT

BUILD = Path(os.environ.get("BUILD_DIRECTORY", "build")).resolve()
PROGRAMS = BUILD / "tests/faults"
INJECTOR = str(PROGRAMS / "libfault_injector.so")
FOR_EVER = 2**62
HANG_SECONDS = 120
REFUSED_STATUS = 2
MAPPING_CALLS = ("mmap", "mremap", "mprotect")

OUTPUTS = {"log": "gc.log", "jfr": "gc.jfr", "verbose-gc": "gc.xml", "tgc": "gc.tgc", "pprof": "gc.pprof",
           "dump": "gc.heapsnapshot"}


class Setup(NamedTuple):
    door: str
    policy: str

    def program(self, subject: str) -> str:
        return str(PROGRAMS / f"faults_{self.door}_{subject}")


SETUPS = [Setup("boehm", "optthruput"), Setup("boehm", "optavgpause"), Setup("boehm", "gencon"),
          Setup("precise", "gencon"), Setup("precise", "balanced"), Setup("precise", "metronome")]


class Fault(NamedTuple):
    call: str
    first: int
    last: int
    error: int

    def __str__(self) -> str:
        error = {SHORT: "SHORT", DISK_FILLS: "DISK_FILLS"}.get(self.error) or errno.errorcode[self.error]
        return f"{self.call} {self.first}{'+' if self.last == FOR_EVER else ''} {error}"


class Scene(NamedTuple):
    """Some calls are only made in special circumstances."""

    name: str
    calls: tuple[str, ...]
    options: str = ""
    arguments: tuple[str, ...] = ()
    ignores_hints: bool = False
    lasting_fault: Fault | None = None


PLAIN = Scene("plain", tuple(CALLS))
SCENES = [
    PLAIN,
    Scene("reserved", ("mmap", "mprotect", "madvise"), ignores_hints=True),
    Scene("rotating", ("access", "fchmod", "flock", "ftruncate", "linkat", "lstat", "readlink", "rename",
                       "unlink"), "jfr-max-size=256k,verbose-gc-files=2,verbose-gc-cycles=5", ("marks",)),
    Scene("without-mincore", ("msync",), lasting_fault=Fault("mincore", 1, FOR_EVER, errno.ENOSYS)),
    Scene("file-too-large", ("rt_sigtimedwait",), lasting_fault=Fault("write", 1, FOR_EVER, errno.EFBIG)),
]


class Outcome(NamedTuple):
    complaint: str  # empty if all is as it should be
    status: int
    messages: str
    calls: dict[str, int]
    faults: int


def kind_of(outcome: Outcome) -> str:
    if outcome.complaint:
        return "wrong"
    if not outcome.faults:
        return "not reached"
    return "ended with a message" if outcome.status else "ran on"


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(("GC_", "FAULT", "LD_"))}


def read_number(data: bytes, place: int) -> tuple[int, int]:
    end = place
    while data[end] & 0x80:
        end += 1
    return sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[place:end + 1])), end + 1


def is_whole_message(data: bytes) -> bool:
    """In protobuf's encoding, of which a profile uses numbers, and fields with a length."""
    place = 0
    while place < len(data):
        key, place = read_number(data, place)
        number, place = read_number(data, place)
        place += number if key & 7 == 2 else 0
    return place == len(data) > 0


def is_whole(path: Path, suffix: str) -> bool:
    try:
        data = path.read_bytes()
        if suffix == ".jfr":
            reading = subprocess.run([BUILD / "bin/lucidgc", "summary", path], capture_output=True)
            return reading.returncode == 0
        if suffix == ".xml":
            return len(ElementTree.fromstring(data)) > 0
        if suffix == ".heapsnapshot":
            return bool(json.loads(data)["nodes"])
        if suffix == ".pprof":
            return is_whole_message(data)
        if suffix == ".log":
            return re.fullmatch(rb"(\[lucidgc \d+\] [^[\n]*\n)+", data) is not None
        return data.endswith(b"\n")
    except (OSError, IndexError, ValueError, ElementTree.ParseError):
        return False


def names_cause(messages: str, fault: Fault) -> bool:
    error = errno.ENOSPC if fault.error == DISK_FILLS else fault.error
    causes = [os.strerror(error)] if error > 0 else []
    if error == errno.ENOMEM:
        causes += ["out of memory", "no memory", "no addresses left"]
    if fault.call == "sigaction":
        causes.append("cannot be used to stop threads")
    if fault.call == "pthread_create":
        causes.append("cannot start the control thread")
    # The tracker of written pages has words of its own for each kind of error.
    causes.append("falls back to")
    return any(cause.lower() in messages.lower() for cause in causes)


def complaint_about(status: int, output: str, messages: str, folder: Path, faults: list[Fault]) -> str:
    if "subject:" in messages or "verify:" in messages:
        return "damage"
    if "the program has closed" in messages or "something else has changed" in messages:
        return "the program is blamed"
    has_refused = status == REFUSED_STATUS and messages.startswith("lucidgc: ")
    has_given_up = status == -signal.SIGABRT and any(CALLS[fault.call].may_be_fatal for fault in faults)
    if status and not (has_refused or has_given_up):
        return f"status {status}"
    if (status or messages) and not any(names_cause(messages, fault) for fault in faults):
        return "the cause is not named"
    if status:
        return ""
    if int(output) and not any(fault.call in MAPPING_CALLS for fault in faults):
        return "allocations fail needlessly"
    for name in OUTPUTS.values():
        paths = list(folder.glob(f"{name}.[0-9][0-9][0-9]")) or [folder / name]
        if name not in messages and not all(is_whole(path, Path(name).suffix) for path in paths):
            return f"{name} is spoilt without a word"
    return ""


def read_tallies(path: Path) -> tuple[dict[str, int], int]:
    """How often each call was made, and how many failed."""
    tallies = list(struct.iter_unpack("32sqq", path.read_bytes()))
    return ({call.rstrip(b"\0").decode(): count for call, count, _ in tallies},
            sum(failed for _, _, failed in tallies))


def fault_variables(fault: Fault | None, lasting_fault: Fault | None) -> dict[str, str]:
    variables = {"FAULT": " ".join(map(str, fault))} if fault else {}
    if lasting_fault:
        variables["FAULT_ALWAYS"] = f"{lasting_fault.call} {lasting_fault.error}"
    return variables


def run_tour(setup: Setup, scene: Scene = PLAIN, fault: Fault | None = None, launcher: Sequence[str] = (),
             options: str = "gc-threads=2", notice: str = "") -> Outcome:
    """Fallbacks for the reason `notice` are expected."""
    with tempfile.TemporaryDirectory(prefix="lucidgc-faults-") as name:
        folder = Path(name)
        parts = [f"policy={setup.policy},collect-every=512k,off-heap-from=1m,census,control=thread", options,
                 scene.options, "poison" if setup.door == "boehm" else ""]
        parts += [f"{option}={file}" for option, file in OUTPUTS.items()]
        environment = clean_environment() | {"LUCIDGC_OPTIONS": ",".join(filter(None, parts)),
                                             "FAULT_TALLY": str(folder / "tally")}
        environment |= fault_variables(fault, scene.lasting_fault)
        if scene.ignores_hints:
            environment["FAULT_IGNORES_HINTS"] = "1"
        command = [*launcher, "env", f"LD_PRELOAD={INJECTOR}", setup.program("tour"), *scene.arguments]
        try:
            ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True,
                                   errors="replace", timeout=HANG_SECONDS)
        except subprocess.TimeoutExpired as expiry:
            return Outcome("hang", 0, (expiry.stderr or b"").decode(errors="replace"), {}, 1)
        # Every child under gencon says so, and so does every process on an older kernel.
        reasons = "|".join(filter(None, ["forked child", "Linux 6.7", notice]))
        messages = re.sub(rf".*falls back to .*({reasons}).*\n", "", ended.stderr)
        faults = [each for each in (fault, scene.lasting_fault) if each]
        return Outcome(complaint_about(ended.returncode, ended.stdout, messages, folder, faults),
                       ended.returncode, messages, *read_tallies(folder / "tally"))
