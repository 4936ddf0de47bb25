"""Whether what a process holds stays level."""

import os
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from soaking.setting import MIB


class Holdings(NamedTuple):
    resident_bytes: int
    descriptors: int
    threads: int
    mappings: int


# A command may have a file open, helpers come and go, and libc keeps some stacks and arenas.
SLACK = Holdings(resident_bytes=4 * MIB, descriptors=2, threads=3, mappings=24)
# The heap breathes with the timing of concurrent cycles.
RESIDENT_SLACK_SHARE = 0.15


def holdings_of(pid: int) -> Holdings:
    process = Path(f"/proc/{pid}")
    resident_pages = int((process / "statm").read_text().split()[1])
    return Holdings(resident_pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir(process / "fd")),
                    len(os.listdir(process / "task")), (process / "maps").read_text().count("\n"))


def early_and_late(samples: list[Holdings]) -> tuple[Holdings, Holdings]:
    """The medians of the second quarter and the last. The first is for warming up."""
    quarter = max(len(samples) // 4, 1)
    early, late = (Holdings._make(median_low(column) for column in zip(*part))
                   for part in (samples[quarter:2 * quarter] or samples, samples[-quarter:]))
    return early, late


def growth(early: Holdings, late: Holdings) -> list[str]:
    share_bytes = int(early.resident_bytes * RESIDENT_SLACK_SHARE)
    slack = SLACK._replace(resident_bytes=SLACK.resident_bytes + share_bytes)
    return [f"{name} grew from {before} to {after}"
            for name, before, after, allowed in zip(Holdings._fields, early, late, slack)
            if after > before + allowed]
