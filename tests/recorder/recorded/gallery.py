"""Runs that between them write every kind of stanza."""

from typing import NamedTuple

from .case import COLLECTING, EVERY_SETUP, GENCON, RecorderCase, Setup
from .verbose import VerboseLog


class Scene(NamedTuple):
    setups: tuple[Setup, ...]
    options: str
    steps: str
    tags: str  # that it must bring about


SCENES = (
    Scene(EVERY_SETUP, "", "", "initialized vmarg"),
    Scene(EVERY_SETUP, "max-heap=8m", "exhaust 4096 drop collect 1", "out-of-memory heap-resize"),
    Scene(COLLECTING, "max-heap=8m", "exhaust 4096", "allocation-satisfied allocation-unsatisfied"),
    Scene(COLLECTING, "", "references weak 9 references final 9 lasting-thread idler 9 32 collect 1",
          "sys-start references finalization trace-info"),
    Scene(COLLECTING, "large-object-area=off", "keep 20000 1024 drop collect 12 checkpoint", "heap-resize"),
    Scene((GENCON,), "max-heap=12m", "exhaust 64", "percolate-collect scavenger-info memory-copied"),
    Scene((GENCON,), "compact=always", "keep 9000 64 references soft 9 scavenge 2 collect-aggressively",
          "compact-info references"),
)


class GalleryCase(RecorderCase):
    def check_every_scene(self) -> None:
        for scene in SCENES:
            for self.setup in scene.setups:
                with self.subTest(steps=scene.steps, **self.setup._asdict()):
                    self.record(f"verbose-gc=run.xml,{scene.options}", scene.steps)
                    log = VerboseLog(self.folder / "run.xml")
                    self.assertEqual([tag for tag in scene.tags.split() if not log.all(tag)], [])
