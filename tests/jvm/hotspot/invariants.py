"""What holds in the heap of programs/Stress.java at every instant, and so in every census of it.

The program makes numbered generations, each with a loader of its own, and keeps the last two. The number
decides the name, size and count of a generation's markers. A seal shows that they are all there.

A census that leaves out eden may also hold what died during its cycle, and one by JVMTI what has died since
its collection, so fewer invariants apply to those.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .jdks import MIB
from .recording import Census, Count, total_of

FIXED, REPLACED, WORKERS, PARKED, TOKENS = 300_000, 50_000, 2, 50, 100
# G1 leaves dead objects in a region that is 95% full, and a humongous object seldom fills its last region.
UNCOUNTED_SHARE, UNCOUNTED_BYTES = 0.05, 2 * MIB


class Knowledge(NamedTuple):
    """What is known of a census from outside it."""
    has_virtual_threads: bool
    has_compressed_references: bool
    # Had died when the collection began.
    dead_generations: int


def markers_of(generation: int) -> Count:
    objects = 100 + generation * 37 % 900
    return Count(objects, objects * (24 + 8 * (generation % 7)))


def generations_in(census: Census, prefix: str) -> Iterator[tuple[int, str, Count]]:
    """The number is that of the loader, or -1 if it has none."""
    for key, count in census.rows:
        if key.name.startswith(prefix):
            number = re.fullmatch(r"generation-(\d+) @[0-9a-f]+", key.loader)
            yield int(number[1]) if number else -1, key.name, count


def sealed_in(census: Census) -> list[int]:
    return sorted(number for number, _, _ in generations_in(census, "stress/Seal"))


def may_hold_dead(census: Census) -> bool:
    return bool(census.facts["leavesOutEden"] or census.facts["method"] == "jvmti")


def faults_of_form(census: Census, known: Knowledge) -> Iterator[str]:
    if len(census.counts) != len(census.rows):
        yield "a class is listed twice"
    if total_of(census.rows) != census.total:
        yield f"the classes sum to {total_of(census.rows)}, and the total is {census.total}"
    sizes = {"Stress$Replaced": 24, "Stress$Parked": 16, "Stress$Token": 16}
    if known.has_compressed_references:
        sizes |= {"Stress$Fixed": 16, "Stress$Litter": 16, "Stress$Ballast": 16, "[LStress$Ballast;": 256}
    for name, size in sizes.items():
        if census.of(name).size != census.of(name).objects * size:
            yield f"{name} has {census.of(name)}, at {size} bytes each"
    for _, name, count in generations_in(census, "stress/Unused"):
        yield f"{name} never had an instance, and has {count}"


def faults_of_total(census: Census) -> Iterator[str]:
    used = census.facts["heapUsed"]
    least = 0 if census.facts["leavesOutEden"] else used * (1 - UNCOUNTED_SHARE) - UNCOUNTED_BYTES
    if census.facts["method"] == "walk" and not least <= census.total.size <= used:
        yield f"it has {census.total.size} bytes, and the heap {used}"


def faults_of_populations(census: Census, known: Knowledge) -> Iterator[str]:
    parked = PARKED if known.has_virtual_threads else 0
    bounds = {"Stress$Fixed": (FIXED, FIXED), "Stress$Parked": (parked, parked)}
    if not may_hold_dead(census):
        ballast = census.of("Stress$Ballast").objects
        bounds |= {"Stress$Replaced": (REPLACED, REPLACED + WORKERS), "Stress$Litter": (0, 2 * WORKERS),
                   "Stress$Token": (0, TOKENS), "[LStress$Ballast;": (ballast - 1, ballast)}
    # The first seal is made when all else is there.
    has_begun = bool(sealed_in(census) or known.dead_generations)
    for name, (least, most) in bounds.items():
        if not (least if has_begun else 0) <= census.of(name).objects <= most:
            yield f"{name} has {census.of(name).objects} objects, not {least} to {most}"


def faults_of_generations(census: Census, known: Knowledge) -> Iterator[str]:
    markers: dict[int, Count] = {}
    for number, name, count in generations_in(census, "stress/Marker"):
        whole = markers_of(number)
        if name != f"stress/Marker{number}" or number in markers:
            yield f"{name} is in the loader of generation {number}"
        if count.objects > whole.objects or count.size * whole.objects != whole.size * count.objects:
            yield f"{name} has {count}, which is no part of {whole}"
        markers[number] = count

    sealed = sealed_in(census)
    present = {*sealed, *markers}
    if present and min(present) < known.dead_generations:
        yield f"generation {min(present)} had died before the collection began"
    if not sealed and known.dead_generations:
        yield "no generation is sealed"
    newest = max(sealed, default=-1)
    alive = {number for number in (newest - 1, newest) if number >= 0}
    for number in alive if may_hold_dead(census) else {*alive, *sealed, *(present - {newest + 1})}:
        if markers.get(number) != markers_of(number) or sealed.count(number) != 1:
            yield f"generation {number} has {markers.get(number)} of {markers_of(number)}, and seals {sealed}"
    if not may_hold_dead(census) and present and max(present) - min(present) > 2:
        yield f"generations {sorted(present)} were never alive together"


def faults_of(census: Census, known: Knowledge) -> list[str]:
    return [*faults_of_form(census, known), *faults_of_total(census), *faults_of_populations(census, known),
            *faults_of_generations(census, known)]
