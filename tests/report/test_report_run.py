"""Under run --report a program behaves as if it had been run directly."""

import os
import pty
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from command_case import COMMAND
from report_case import ReportCase, data_of, findings_of

# Prints each signal that it gets, up to SIGUSR2.
LISTENER = """
import signal
wanted = {signal.SIGINT, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("waiting", flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGUSR2:
    print(signal.Signals(number).name, flush=True)
"""


class Run(ReportCase):
    def setUp(self) -> None:
        super().setUp()
        self.temporary = self.folder / "100%p [tmp]"
        self.temporary.mkdir()
        self.run_command: list[str | Path] = [COMMAND, "run", "--report", self.page, "--"]

    def start(self, *program: str | Path, stdin: int = subprocess.PIPE) -> "subprocess.Popen[str]":
        """In a group of its own, with the default for each signal, and once the program is waiting."""
        leader = ["setsid", "--ctty"] if stdin != subprocess.PIPE else []
        process = subprocess.Popen([*leader, "env", "--default-signal", f"TMPDIR={self.temporary}",
                                    *self.run_command, *program], stdin=stdin, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, text=True, cwd=self.folder,
                                   preexec_fn=None if leader else os.setpgrp)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        self.assertEqual(self.line_of(process), "waiting\n")
        return process

    def line_of(self, process: "subprocess.Popen[str]") -> str:
        assert process.stdout
        return process.stdout.readline()

    def test_input_output_and_status_pass_through(self) -> None:
        process = self.start("sh", "-c", f"{self.leaking_program()}; echo waiting; cat; exit 7")
        self.assertEqual([path.stat().st_mode & 0o777 for path in self.temporary.iterdir()], [0o700])
        output, errors = process.communicate("some input")
        self.assertEqual((process.returncode, output), (7, "some input"))
        self.assertIn(f"the report is in {self.page}\n", errors)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_a_program_that_is_terminated_again_and_again_still_gets_its_report(self) -> None:
        process = self.start(self.leaking_program(), "12", "wait")
        while process.poll() is None:
            process.terminate()
            time.sleep(0.001)
        self.assertEqual(process.returncode, -signal.SIGTERM)
        findings = findings_of(data_of(self.page))
        self.assertRegex(findings[0], "^leak: .*`remember_session`")
        self.assertRegex("\n".join(findings), "ended by signal 15.*\n.*left no dump")
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_signals_reach_the_program_once(self) -> None:
        terminal, device = pty.openpty()
        self.addCleanup(os.close, device)
        process = self.start(sys.executable, "-c", LISTENER, stdin=device)
        # While the command is stopped the program takes Ctrl-C, so a second one could not merge with it.
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        os.write(terminal, b"\3")
        self.assertEqual(self.line_of(process), "SIGINT\n")
        process.send_signal(signal.SIGCONT)
        process.send_signal(signal.SIGUSR1)
        self.assertEqual(self.line_of(process), "SIGUSR1\n")
        os.close(terminal)
        self.assertEqual(self.line_of(process), "SIGHUP\n")
        process.send_signal(signal.SIGUSR2)
        self.assertEqual((process.wait(), self.line_of(process)), (0, ""))

    def test_it_stops_and_continues_with_the_program(self) -> None:
        process = self.start("sh", "-c", "echo waiting; kill -TSTP $$; echo continued")
        self.assertEqual(os.WSTOPSIG(os.waitpid(process.pid, os.WUNTRACED)[1]), signal.SIGTSTP)
        process.send_signal(signal.SIGCONT)
        self.assertEqual((self.line_of(process), process.wait()), ("continued\n", 0))

    def test_the_program_does_not_outlive_the_command(self) -> None:
        process = self.start("sh", "-c", "echo waiting; read line; echo alive")
        process.kill()
        self.assertEqual(self.line_of(process), "")

    def test_a_reader_sees_the_program_close_its_output(self) -> None:
        self.assertEqual(self.line_of(self.start("sh", "-c", "echo waiting; exec >&-; read line")), "")

    def test_ignored_and_blocked_signals_are_inherited(self) -> None:
        before = ["env", "--ignore-signal=CHLD,HUP", "--block-signal=USR1"]
        show = ["grep", "^Sig[IB]", "/proc/self/status"]
        self.assertEqual(self.output(*before, *self.run_command, *show), self.output(*before, *show))

    def test_a_page_that_cannot_be_written_is_refused_before_the_start(self) -> None:
        for page in ("absent/out.html", ".", "-", "/dev/null"):
            self.assert_stops(self.attempt(COMMAND, "run", "--report", page, "echo", "ran"), 125, page)
        self.assert_stops(self.attempt(COMMAND, "run", "--report", "--", "echo", "ran"), 2, "needs a file")
        self.assert_stops(self.attempt(COMMAND, "run", "--report=a", "--jfr=./a", "echo", "ran"),
                          2, "two outputs")

    def test_without_a_recording_of_this_run_the_old_page_stays(self) -> None:
        self.page.write_text("old")
        self.output(COMMAND, "run", "--jfr=old.jfr", self.leaking_program())
        os.utime(self.folder / "old.jfr", (1, 1))
        self.assert_stops(self.attempt(COMMAND, "run", "--report", self.page, "--jfr=old.jfr", "false"), 1,
                          "no process started the collector")
        result = self.attempt(*self.run_command, "./absent", TMPDIR=str(self.temporary))
        self.assertEqual((result.returncode, result.stderr),
                         (127, "lucidgc: ./absent: No such file or directory\n"))
        self.assertEqual((self.page.read_text(), list(self.temporary.iterdir())), ("old", []))


if __name__ == "__main__":
    unittest.main()
