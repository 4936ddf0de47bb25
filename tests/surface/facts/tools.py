"""Where things are, and running them."""

import os
import subprocess
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1]
SOURCE = FOLDER.parents[1]
BUILD = Path(os.environ["BUILD_DIRECTORY"]).resolve()
COMMAND = BUILD / "bin/lucidgc"
SHOP = BUILD / "tests/surface/shop"
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C", "TZ": "UTC"}


def output(*command: str | Path, folder: Path | None = None, given: bytes = b"") -> str:
    result = subprocess.run(command, cwd=folder, env=ENVIRONMENT, input=given, capture_output=True,
                            check=False)
    assert result.returncode == 0, result
    return result.stdout.decode()
