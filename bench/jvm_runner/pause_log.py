"""The parts of a full collection's pause in which a census can fall, from the JVM's own log.

Marking and moving vary by far more than the agent adds, so they are left out. What remains:
- The edges: the safepoint before the first phase, and after the heap's summary. JVMTI's callbacks are there.
  Under G1 from 17 on they are inside the logged pause, so the safepoint less that pause would miss them.
- The end of marking, after its last other step. JFR counts there; from 17 on it is logged as a phase.
- Other safepoints, until the next full collection.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from runner.contender import BenchmarkError

SELECTION = "gc,gc+heap,gc+phases=debug,gc+phases+start=debug,safepoint"
LINE = re.compile(r"\[(\d+)ns\]\[([\w,]+) *\] (.*)")
MARKING = re.compile(r"(Mark live objects|Marking Phase) [\d.]+ms")


@dataclass
class Pause:
    whole_ms: float
    edges_ms: float
    counting_ms: float
    others_ms: float = 0


def flag(path: Path) -> str:
    return f"-Xlog:{SELECTION}:file={path}:uptimenanos,tags:filecount=0"


def stopped_ms(text: str) -> float | None:
    """Without the time that threads took to stop."""
    if found := re.search(r"Reaching safepoint: (\d+) ns.*Total: (\d+) ns", text):
        return (int(found[2]) - int(found[1])) / 1e6
    if found := re.search(r"were stopped: ([\d.]+) seconds, Stopping threads took: ([\d.]+)", text):
        return (float(found[1]) - float(found[2])) * 1e3
    return None


def dissect(lines: list[tuple[float, str, str]], whole_ms: float) -> Pause:
    phases = [(ms, text) for ms, tags, text in lines
              if "phases" in tags and "Report Object Count" not in text]
    summaries = [ms for ms, tags, _ in lines if tags == "gc,heap"]
    counting = [ms - before for (before, _), (ms, text) in zip(phases, phases[1:]) if MARKING.search(text)]
    if not summaries or len(counting) != 1:
        raise BenchmarkError("this JVM logs its full collections in an unknown way")
    return Pause(whole_ms, whole_ms - (summaries[-1] - phases[0][0]), counting[0])


def read(path: Path) -> list[Pause]:
    """Those of System.gc()."""
    pauses: list[Pause] = []
    lines: list[tuple[float, str, str]] = []
    for nanoseconds, tags, text in LINE.findall(path.read_text()):
        lines.append((int(nanoseconds) / 1e6, tags, text))
        if (whole_ms := stopped_ms(text)) is None:
            continue
        if any("Pause Full (System.gc())" in text for _, _, text in lines):
            pauses.append(dissect(lines, whole_ms))
        elif pauses:
            pauses[-1].others_ms += whole_ms
        lines = []
    return pauses
