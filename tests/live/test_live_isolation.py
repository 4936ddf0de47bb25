"""Other users, containers and reused process IDs. These need root, and the right to make namespaces."""

import json
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from live_case import (BUILD, COMMAND, FAILED, PATIENTLY, PROGRAMS, SKIPPED, LiveCase, Running, Word,
                       subject_command)

CONTAINER = ("unshare", "--pid", "--mount-proc", "--kill-child")
OWNER, STRANGER = 64_001, 64_002


def as_user(user: int) -> list[str]:
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]


class Users(LiveCase):
    def setUp(self) -> None:
        """The build may be where other users cannot go."""
        super().setUp()
        self.folder.chmod(0o755)
        for path in (COMMAND, BUILD / "lib/lucidgc/libgc.so.1", PROGRAMS / "live_boehm_subject"):
            Path(shutil.copy(path, self.folder)).chmod(0o755)
        self.owned = self.started(*as_user(OWNER), "./live_boehm_subject", LD_LIBRARY_PATH=str(self.folder),
                                  LUCIDGC_OPTIONS="control=thread")

    def test_only_the_owner_and_root_get_in(self) -> None:
        pid = self.owned.pid
        attempts: list[list[Word]] = [["stat", pid], ["metrics", pid], ["ctl", pid, "gc", *PATIENTLY]]
        for user in (OWNER, 0, STRANGER):
            is_refused = user == STRANGER
            before = self.owned.cycles()
            for arguments in attempts:
                result = self.attempt(*as_user(user), "./lucidgc", *arguments)
                self.assertEqual((result.returncode, "no permission" in result.stderr),
                                 (FAILED * is_refused, is_refused), result)
            self.assertEqual(self.owned.cycles(), before + (not is_refused))
            listed = json.loads(self.attempt(*as_user(user), "./lucidgc", "ps", "--json").stdout)
            self.assertEqual([entry["user"] for entry in listed if entry["pid"] == pid],
                             [] if is_refused else [str(OWNER)])

    def test_a_recording_is_opened_with_the_rights_of_the_process(self) -> None:
        self.assert_stops(FAILED, "Permission denied", "ctl", self.owned.pid, "jfr", "start", "a.jfr",
                          *PATIENTLY)


class Containers(LiveCase):
    def test_a_container_is_read_and_steered_from_outside(self) -> None:
        private = self.folder / "private"
        private.mkdir()
        container = self.launch(*CONTAINER, "sh", "-c", 'mount -t tmpfs none private && exec "$@"', "sh",
                                *subject_command("boehm"), LUCIDGC_OPTIONS="control=thread")
        self.assertEqual(container.line(), "1")
        pid = next(pid for pid in self.listed()
                   if f"PPid:\t{container.pid}\n" in self.attempt("cat", f"/proc/{pid}/status").stdout)
        self.lucidgc("ctl", pid, "gc", *PATIENTLY)
        self.assertEqual(self.stat(pid)["cycles"], container.cycles())

        result = self.attempt(COMMAND, "ctl", pid, "jfr", "start", "private/%p.jfr", *PATIENTLY)
        from_here = Path(f"/proc/{pid}/root{private}/1.jfr")
        self.assertIn(f" is {from_here}\n", result.stderr)
        self.lucidgc("ctl", pid, "jfr", "stop", *PATIENTLY)
        self.assertEqual((from_here.read_bytes()[:4], os.listdir(private)), (b"FLR\0", []))


class Reuse(LiveCase):
    def test_a_new_process_with_the_same_id_is_not_watched(self) -> None:
        """It runs again in a namespace of its own, where it can choose the next ID."""
        if "IN_OWN_NAMESPACE" not in os.environ:
            result = self.attempt(*CONTAINER, "env", "IN_OWN_NAMESPACE=1", sys.executable, "-B",
                                  Path(__file__).resolve(), "Reuse")
            self.assertEqual(result.returncode, 0, result.stderr)
            return
        first = self.subject()
        stat = self.launch(COMMAND, "stat", first.pid, "5ms", "--json")
        stat.line()
        watchers: list[Running] = [stat, self.serve(first.pid)[0]]
        for watcher in watchers:
            watcher.process.send_signal(signal.SIGSTOP)
            self.await_state(watcher.pid, "T")
        first.finish()
        Path("/proc/sys/kernel/ns_last_pid").write_text(str(first.pid - 1))
        self.assertEqual(self.subject("precise").pid, first.pid)
        for watcher in watchers:
            watcher.process.send_signal(signal.SIGCONT)
            status, rest, _ = watcher.finish()
            self.assertEqual((status, "precise" in rest), (0, False))


def obstacle() -> str | None:
    if os.geteuid() != 0:
        return "they need root"
    for trial in ([*CONTAINER, "test", "-w", "/proc/sys/kernel/ns_last_pid"], [*as_user(OWNER), "true"]):
        if not shutil.which(trial[0]) or subprocess.run(trial, check=False).returncode != 0:
            return f"\"{' '.join(trial)}\" fails here"
    return None


if __name__ == "__main__":
    if reason := obstacle():
        print(f"Skipped the tests of other users and of containers: {reason}.")
        sys.exit(SKIPPED)
    unittest.main()
