"""The JDKs and collectors to test with, and where the build put things."""

import functools
import os
import re
import shutil
from pathlib import Path

BUILD = Path(os.environ["BUILD_DIRECTORY"]).resolve()
COMMAND = BUILD / "bin/lucidgc"
AGENT = BUILD / "lib/liblucidgc-jvm.so"
CLASSES = BUILD / "tests/jvm/classes"

KIB = 1024
MIB = 1024 * KIB
# For what should take a moment, on a machine that is very busy.
PATIENCE_S = 60

INHERITED = {name: os.environ[name] for name in os.environ.keys() & {"PATH", "UBSAN_OPTIONS"}}
ENVIRONMENT = {**INHERITED, "LC_ALL": "C.UTF-8"}
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")

WALKED_COLLECTORS = ("Serial", "Parallel", "G1")
COLLECTOR_FLAGS = {
    "Serial": ["-XX:+UseSerialGC"],
    "Parallel": ["-XX:+UseParallelGC"],
    "G1": ["-XX:+UseG1GC"],
    "CMS": ["-XX:+UseConcMarkSweepGC", "-XX:-PrintWarnings"],
    "ZGC": ["-XX:+UnlockExperimentalVMOptions", "-XX:+UseZGC"],
    "Shenandoah": ["-XX:+UnlockExperimentalVMOptions", "-XX:+UseShenandoahGC"],
    "Epsilon": ["-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC"],
}


class Jdk:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.java = home / "bin/java"
        # Not every build has the file "release".
        self.version = int(re.findall(r"version: (\d+)", (home / "include/jvmti.h").read_text())[0])

    def __repr__(self) -> str:
        return f"JDK {self.version}"

    @functools.cached_property
    def collectors(self) -> list[str]:
        """Those that it was built with, each of which has its heap's class in the library."""
        library = (self.home / "lib/server/libjvm.so").read_bytes()
        optional = {"CMS": b"CMSHeap\0", "ZGC": b"ZCollectedHeap\0", "Shenandoah": b"ShenandoahHeap\0",
                    "Epsilon": b"EpsilonHeap\0"}
        return [*WALKED_COLLECTORS, *(name for name, sign in optional.items() if sign in library)]


def find_on_path() -> Jdk:
    tool = shutil.which("javac")
    assert tool, "there is no javac on PATH; install default-jdk-headless"
    return Jdk(Path(tool).resolve().parents[1])


def find_all() -> list[Jdk]:
    lists = (os.environ.get(name, "") for name in ("LUCIDGC_TEST_JDKS", "LUCIDGC_TEST_OLD_JDKS"))
    homes = {JDK.home, *(Path(home).resolve() for homes in lists for home in homes.split(":") if home)}
    return sorted(map(Jdk, homes), key=lambda jdk: jdk.version)


JDK = find_on_path()
EVERY_JDK = find_all()
