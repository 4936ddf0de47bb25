"""Runs programs with options for the collector."""

import os
import subprocess
from pathlib import Path
from typing import Union

BUILD = Path(os.environ["BUILD_DIRECTORY"])
SCHEME = BUILD / "examples/scheme"


def run(*command: Union[str, Path], options: str = "") -> "subprocess.CompletedProcess[str]":
    environment = {**os.environ, "LUCIDGC_OPTIONS": options, "LC_ALL": "C.UTF-8"}
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", timeout=60, check=False)
