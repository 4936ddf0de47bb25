"""What is soaked, and where it is."""

import os
from pathlib import Path
from typing import NamedTuple

BUILD = Path(os.environ.get("BUILD_DIRECTORY", "build")).resolve()
COMMAND = BUILD / "bin/lucidgc"
DROP_IN = BUILD / "lib/lucidgc/libgc.so.1"
LIBRARY = BUILD / "tests/support/libtest_plugin.so"
# Whatever takes longer than this has hung. A round takes well under a second.
PATIENCE_SECONDS = 120
MIB = 1 << 20


class Fault(Exception):
    pass


class Setup(NamedTuple):
    door: str
    policy: str

    @property
    def program(self) -> Path:
        return BUILD / f"tests/soak/soak_{self.door}"

    @property
    def collects(self) -> bool:
        return self.policy != "nogc"


SETUPS = [*(Setup("boehm", policy) for policy in ("optthruput", "optavgpause", "gencon", "nogc")),
          *(Setup("precise", policy)
            for policy in ("gencon", "optthruput", "optavgpause", "balanced", "metronome", "nogc"))]
