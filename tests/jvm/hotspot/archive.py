"""Incident archives, read by Python's tarfile and the JDK's parser."""

import tarfile
import tempfile
from pathlib import Path

from .recording import Recording, read

MEMBERS = ["recording.jfr", "incident.txt", "census.txt", "threads.txt", "flags.txt", "system.txt"]


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.members: dict[str, bytes] = {}
        with tarfile.open(path, "r:") as archive:
            for member in archive:
                file = archive.extractfile(member)
                assert file and member.mode == 0o600, member
                self.members[member.name] = file.read()
        assert list(self.members) == MEMBERS, list(self.members)

    def text(self, name: str) -> str:
        return self.members[f"{name}.txt"].decode()

    def recording(self) -> Recording:
        with tempfile.NamedTemporaryFile(suffix=".jfr") as copy:
            Path(copy.name).write_bytes(self.members["recording.jfr"])
            return read(Path(copy.name))


def archives_in(folder: Path, kind: str = "*") -> list[Path]:
    return sorted(folder.glob(f"lucidgc-incident-*-{kind}.tar"), key=lambda path: path.stat().st_mtime_ns)
