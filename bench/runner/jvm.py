"""The Java ports, on HotSpot's collectors."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from .contender import Contender

SOURCES = Path(__file__).resolve().parents[1] / "java"
MAIN_CLASSES = {"gcbench": "Gcbench", "quads": "Quads"}
COLLECTORS = ("Serial", "Parallel", "G1")


def flags(collector: str, heap_limit: str) -> tuple[str, ...]:
    # lucidgc asks for huge pages too.
    return (f"-XX:+Use{collector}GC", f"-Xms{heap_limit}", f"-Xmx{heap_limit}",
            "-XX:+UseTransparentHugePages")


@dataclass(frozen=True)
class Jvm:
    java: Path
    classes: Path

    def version(self) -> str:
        return Contender("HotSpot", self.java).run("--version").output.splitlines()[0]

    def describe(self) -> str:
        return f"{self.version()}, with {' '.join(flags('{' + ','.join(COLLECTORS) + '}', 'LIMIT'))}"

    def contender(self, title: str, main_class: str, *jvm_flags: str) -> Contender:
        arguments = (*jvm_flags, "-cp", str(self.classes), main_class)
        return Contender(title, self.java, leading_arguments=arguments)

    def contenders(self, name: str, heap_limit_bytes: int) -> list[Contender]:
        return [self.contender(collector, MAIN_CLASSES[name], *flags(collector, str(heap_limit_bytes)))
                for collector in COLLECTORS]


def prepare(build_directory: Path) -> Jvm | None:
    """Compiles the ports. None if there is no JDK."""
    if not (found := shutil.which("javac")):
        return None
    javac = Path(found).resolve()
    classes = build_directory / "bench" / "java"
    Contender("HotSpot", javac).run("-d", str(classes), *map(str, SOURCES.glob("*.java")))
    return Jvm(javac.with_name("java"), classes)
