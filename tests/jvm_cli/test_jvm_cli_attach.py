"""lucidgc jvm --attach, on processes that the test starts."""

import os
import shutil
import signal
import sys
import unittest
from pathlib import Path

from agent_recordings import FAILED, USAGE
from hotspot.case import each_jdk, under
from hotspot.jvm import Jvm, run, wait_until
from shop_case import AWKWARD, SHOP, ShopCase

NOBODY = 65534
UNSHARE = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


class Attaching(ShopCase):
    def shop(self, *command: str | Path) -> Jvm:
        jvm = super().shop(*command)
        # A JVM that is killed would leave its socket.
        self.addCleanup(jvm.finish)
        return jvm

    def assert_undisturbed(self, jvm: Jvm) -> None:
        self.assertEqual(jvm.do(0), "0")
        self.assertEqual(jvm.output, "", "SIGQUIT has made it print")
        self.assertFalse(Path(f"/tmp/.attach_pid{jvm.pid}").exists())

    @under(each_jdk())
    def test_the_agent_is_loaded_and_a_second_time_takes_options(self) -> None:
        jvm = self.shop("env", "--chdir=/", *self.java())
        self.assertIn(f"lucidgc jvm --attach {jvm.pid}", self.attempt("stat", jvm.pid).errors)
        self.assertIn("has the agent now",
                      self.output("jvm", "--sites", "off", "--attach", jvm.pid, "--jfr", AWKWARD))
        self.assert_undisturbed(jvm)
        jvm.do(77)
        self.assertEqual(self.orders(jvm.pid), 77)
        self.assertIn("has taken the options", self.output("jvm", "--attach", jvm.pid, "--alert-heap=70"))
        self.assertEqual([self.config(jvm)[key] for key in ("sites", "alert-heap")], ["off", "70"])
        jvm.finish()
        self.assertEqual(self.orders(AWKWARD), 77)

    @under(each_jdk())
    def test_a_jvm_that_forbids_it_is_named_and_runs_on(self) -> None:
        for flags in (["-XX:+DisableAttachMechanism"], ["-XX:-UsePerfData", "-XX:+DisableAttachMechanism"],
                      ["-XX:-EnableDynamicAgentLoading"]):
            jvm = self.shop(*self.java(*flags))
            self.assert_refuses(self.attempt("jvm", "--attach", jvm.pid), FAILED, f"runs with {flags[-1]};")
            self.assert_undisturbed(jvm)

    @under(each_jdk())
    def test_a_library_that_cannot_be_loaded_is_reported_in_the_jvms_words(self) -> None:
        command = self.install("broken")
        (self.folder / "broken/lib/liblucidgc-jvm.so").write_text("no library")
        jvm = self.shop(*self.java())
        self.assert_refuses(self.attempt("jvm", "--attach", jvm.pid, command=command), FAILED, "too short")

    def test_a_jvm_that_does_not_handle_signals_gets_none(self) -> None:
        jvm = self.shop(*self.java("-Xrs"))
        self.output("jvm", "--attach", jvm.pid)
        self.assert_undisturbed(jvm)

    def test_a_process_that_is_no_jvm_gets_no_signal_even_if_it_would_catch_it(self) -> None:
        program = ("import signal, sys; signal.signal(signal.SIGQUIT, lambda *_: print('quit'));"
                   "print('=> ready'); [print('=>', line.strip()) for line in sys.stdin]")
        other = self.shop(sys.executable, "-u", "-c", program)
        self.assert_refuses(self.attempt("jvm", "--attach", other.pid), FAILED, "is not a HotSpot JVM")
        self.assert_undisturbed(other)

    def test_mistakes_and_a_stopped_jvm_are_refused_without_a_signal(self) -> None:
        jvm = self.shop(*self.java())
        for flags, status, message in [(["--include", "x" * 1017], USAGE, "1025 bytes"),
                                       (["--jfr", "missing/a.jfr"], FAILED, "cannot write the jfr file")]:
            self.assert_refuses(self.attempt("jvm", "--attach", jvm.pid, *flags), status, message)
        jvm.process.send_signal(signal.SIGSTOP)
        wait_until(lambda: "State:\tT" in Path(f"/proc/{jvm.pid}/status").read_text(), "the stop")
        outcome = self.attempt("jvm", "--attach", jvm.pid)
        jvm.process.send_signal(signal.SIGCONT)
        self.assert_refuses(outcome, FAILED, "is stopped")
        self.assert_undisturbed(jvm)
        self.assertFalse(Path(f"/tmp/.java_pid{jvm.pid}").exists())
        self.output("jvm", "--attach", jvm.pid, "--include", "x" * 1016)
        self.assertEqual(self.config(jvm)["include"], "x" * 1016)

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_root_attaches_as_the_jvms_user(self) -> None:
        command = self.install("public")
        classes = Path(shutil.copytree(SHOP, self.folder / "classes"))
        self.folder.chmod(0o755)
        jvm = self.shop("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups",
                        *self.java("-XX:-UsePerfData", classes=classes))
        if not os.access(f"/proc/{jvm.pid}/root", os.R_OK):
            self.skipTest("root lacks CAP_SYS_PTRACE")
        self.assert_refuses(self.attempt("jvm", "--attach", jvm.pid, "--jfr", "roots.jfr", command=command),
                            FAILED, "Permission denied")
        self.assertEqual(self.attempt("jvm", "--attach", jvm.pid, command=command).status, 0)
        self.assert_undisturbed(jvm)
        self.assertEqual(self.json("stat", jvm.pid)["door"], "jvm")

    def test_a_jvm_in_a_container_needs_the_library_in_its_own_files(self) -> None:
        if run([*UNSHARE, "true"]).status != 0:
            self.skipTest("cannot make namespaces")
        command = self.install("host")
        library = self.folder / "host/lib/liblucidgc-jvm.so"
        outer = self.shop(*UNSHARE, "sh", "-c", 'mount -t tmpfs none host/lib && exec "$@"', "sh",
                          *self.java("-XX:-UsePerfData"))
        pid = int(Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text())
        inside = f"/proc/{pid}/root{library}"
        self.assert_refuses(self.attempt("jvm", "--attach", pid, command=command), FAILED, inside)
        shutil.copy(library, inside)
        self.assertEqual(self.attempt("jvm", "--attach", pid, command=command).status, 0)
        outer.do(5)
        self.assertEqual(self.orders(pid), 5)


if __name__ == "__main__":
    unittest.main()
