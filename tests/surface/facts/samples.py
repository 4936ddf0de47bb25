"""Making one small file of each stored format, and what reads them."""

from pathlib import Path

from .tools import BUILD, COMMAND, SHOP, output

EVERY_OUTPUT = ("--jfr", "collector.jfr", "--dump", "heap.heapsnapshot", "--verbose-gc", "verbose.xml",
                "--log", "cycles.log", "--pprof", "heap.pprof", "--tgc", "statistics.txt", "--census",
                "--census-references", "--sample-interval", "8k")
ARCHIVE = "incident.tar"
# Arguments of the command, whose output is JSON.
READINGS = [
    *(f"{command} {file} --json" for file in ("collector.jfr", ARCHIVE)
      for command in ("summary", "top", "top --sites", "diff")),
    "why heap.heapsnapshot --json",
    "convert collector.jfr --to trace",
]


def run_shop(folder: Path) -> None:
    output(COMMAND, "run", *EVERY_OUTPUT, "--", SHOP, folder=folder)


def run_jvm(folder: Path) -> None:
    """It fills its heap and recovers."""
    java = ("java", "-Xmx8m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
            "-cp", BUILD / "tests/jvm/classes", "Driver", "shop.Failures")
    output(COMMAND, "jvm", "--include", "shop.*:java.util.ArrayList", "--", *java, folder=folder,
           given=b"leakOnStack\n")
    next(folder.glob("lucidgc-incident-*.tar")).rename(folder / ARCHIVE)
