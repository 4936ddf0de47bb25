"""Launchers that give a subject other surroundings than this machine's."""

import contextlib
import functools
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from subjects import INJECTOR

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@functools.cache
def can_mount_privately() -> bool:
    command = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "none", "/proc"]
    return subprocess.run(command, capture_output=True).returncode == 0


def with_folder_replaced(folder: str, root: Path) -> list[str]:
    """The subject finds `folder` below `root`. Without the right to mount, only its collector does."""
    if can_mount_privately():
        return [*PRIVATE_MOUNTS, "sh", "-c", f'mount --bind "$0" {folder} && exec "$@"', f"{root}{folder}"]
    return ["env", f"FAULT_ROOT={root}", f"LD_PRELOAD={INJECTOR}"]


@contextlib.contextmanager
def without_proc() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as name:
        Path(name, "proc").mkdir()
        yield with_folder_replaced("/proc", Path(name))


@contextlib.contextmanager
def made_up_cgroup(limit_bytes: int) -> Iterator[tuple[list[str], Path]]:
    """Nothing enforces it. The file that holds the limit serves both versions of cgroups."""
    with tempfile.TemporaryDirectory() as name:
        Path(name, "proc").symlink_to("/proc")
        groups = Path(name, "sys/fs/cgroup")
        (groups / "memory").mkdir(parents=True)
        (groups / "memory/memory.limit_in_bytes").symlink_to("../memory.max")
        (groups / "memory.max").write_text(f"{limit_bytes}\n")
        yield with_folder_replaced("/sys/fs/cgroup", Path(name)), groups / "memory.max"


def own_memory_cgroup() -> tuple[Path, str, str]:
    """Its folder, and the names of the files for the limit and for swapping."""
    paths = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    if "memory" in paths:
        return Path(f"/sys/fs/cgroup/memory{paths['memory']}"), "memory.limit_in_bytes", "memory.swappiness"
    return Path(f"/sys/fs/cgroup{paths.get('', '/')}"), "memory.max", "memory.swap.max"


@contextlib.contextmanager
def real_cgroup(limit_bytes: int) -> Iterator[list[str] | None]:
    """A new group below this process's own, which only the subject enters. None if the system refuses."""
    parent, limit_name, swap_name = own_memory_cgroup()
    group = parent / f"lucidgc-test-{os.getpid()}"
    with contextlib.ExitStack() as cleanup:
        launcher = None
        with contextlib.suppress(OSError):
            if (parent / "cgroup.procs").exists():
                group.mkdir()
                cleanup.callback(group.rmdir)
                (group / limit_name).write_text(str(limit_bytes))
                if (group / swap_name).exists():
                    (group / swap_name).write_text("0")
                launcher = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(group / "cgroup.procs")]
        is_usable = launcher and subprocess.run([*launcher, "true"], capture_output=True).returncode == 0
        yield launcher if is_usable else None
