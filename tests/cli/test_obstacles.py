"""The command warns exactly when the probe, by its own account, runs without our library."""

import os
import re
import shutil
import struct
import unittest
from pathlib import Path

from command_case import COMMAND, LIBRARY, CommandCase, Result

NOBODY = 65534
MACHINE_FIELD_OFFSET = 18


class ObstacleCase(CommandCase):
    def assert_warned(self, result: Result, reason: str) -> None:
        self.assertEqual(result.returncode, 0, result)
        self.assertNotIn("lib/lucidgc", result.stdout)
        self.assertRegex(result.stderr, f"^lucidgc: .*/probe will not use lucidgc: .*{reason}.*\n$")

    def assert_uses_library(self, *program: str | Path, **variables: str) -> None:
        result = self.attempt(COMMAND, "run", "--", *program, **variables)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, f"{LIBRARY}\n", ""))


class Linkage(ObstacleCase):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "private").mkdir()
        shutil.copy(self.system_library(), self.folder / "private/libgc.so.1")

    def test_ordinary_programs_and_scripts_start_in_silence(self) -> None:
        probe = self.probe("-lgc")
        self.assert_uses_library(probe)
        self.assert_uses_library(self.script("wrapper", f"#!/usr/bin/env sh\nexec {probe}\n"))
        (loader,) = re.findall(r"interpreter: (.*)\]", self.output("readelf", "--segments", probe))
        self.assert_uses_library(loader, probe)

    def test_a_static_program_is_reported(self) -> None:
        for flag in ("-static", "-static-pie"):
            probe = self.probe(flag, "-s", "-lgc")
            self.assert_warned(self.attempt(COMMAND, "run", probe), "statically linked")

    def test_a_collector_linked_into_a_dynamic_program_is_reported(self) -> None:
        probe = self.probe(self.system_library("libgc.a"))
        self.assert_warned(self.attempt(COMMAND, "run", probe), "statically linked with its collector")

    def test_a_program_that_holds_lucidgc_takes_the_flags_in_silence(self) -> None:
        result = self.attempt(COMMAND, "run", "--log", "gc.log", self.probe(LIBRARY.with_name("libgc.a")))
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertNotEqual((self.folder / "gc.log").read_text(), "")

    def test_scripts_are_followed_to_their_interpreter(self) -> None:
        probe = self.probe("-static", "-lgc")
        direct = self.script("direct", f"#! {probe} argument\n")
        for script in (direct, self.script("nested", f"#!{direct}\n"),
                       self.script("searched", "#!/usr/bin/env -S NAME=value probe -x\n")):
            self.assert_warned(self.attempt(COMMAND, "run", script, PATH=str(self.folder)), "statically")

    def test_a_script_that_names_itself_is_refused(self) -> None:
        self.assert_stops(self.attempt(COMMAND, "run", self.script("loop", "#!./loop\n")), 126, "Too many")

    def test_an_rpath_that_wins_is_reported_and_the_advice_works(self) -> None:
        for rpath in (f"{self.folder}/private", "/missing:$ORIGIN/private", "${ORIGIN}/private"):
            probe = self.probe("-lgc", f"-Wl,--disable-new-dtags,-rpath,{rpath}")
            self.assert_warned(self.attempt(COMMAND, "run", probe), "RPATH leads to .*/private/libgc.so.1")
            self.assert_uses_library(probe, LD_PRELOAD=str(LIBRARY))

    def test_a_search_path_that_does_no_harm_is_not_reported(self) -> None:
        for flags in ("--enable-new-dtags,-rpath,$ORIGIN/private", "--disable-new-dtags,-rpath,$ORIGIN",
                      f"--disable-new-dtags,-rpath,{LIBRARY.parent}:$ORIGIN/private"):
            self.assert_uses_library(self.probe("-lgc", f"-Wl,{flags}"))

    def test_another_architecture_is_reported(self) -> None:
        probe = self.probe("-lgc")
        with probe.open("r+b") as file:
            file.seek(MACHINE_FIELD_OFFSET)
            file.write(b"\xff\xff")
        self.assert_stops(self.attempt(COMMAND, "run", probe), 126, "another architecture")

    def test_a_truncated_program_is_left_to_the_kernel(self) -> None:
        probe = self.probe("-lgc")
        for length in (100, 64, 20):
            os.truncate(probe, length)
            result = self.attempt(COMMAND, "run", probe)
            self.assert_stops(result, 126, str(probe))
            self.assertNotIn("will not use", result.stderr)


class Privileges(ObstacleCase):
    def setUp(self) -> None:
        super().setUp()
        if os.getuid() != 0:
            self.skipTest("only root can give a file another owner")
        if (os.statvfs(self.folder).f_flag & os.ST_NOSUID
                or "NoNewPrivs:\t1" in Path("/proc/self/status").read_text()):
            self.skipTest("programs cannot gain privileges here")
        self.program = self.probe("-lgc")

    def test_setuid_and_setgid_are_reported(self) -> None:
        os.chown(self.program, NOBODY, NOBODY)
        for mode, reason in ((0o4755, "is setuid"), (0o2755, "is setgid")):
            self.program.chmod(mode)
            self.assert_warned(self.attempt(COMMAND, "run", self.program), reason)

    def test_bits_that_change_no_identity_are_not_reported(self) -> None:
        self.program.chmod(0o6755)
        self.assert_uses_library(self.program)

    def test_file_capabilities_are_reported_to_an_ordinary_user(self) -> None:
        revision_2_effective, bind_low_ports = 0x02000001, 1 << 10
        try:
            os.setxattr(self.program, "security.capability",
                        struct.pack("<5I", revision_2_effective, bind_low_ports, 0, 0, 0))
        except OSError:
            self.skipTest("files cannot have capabilities here")
        self.assert_uses_library(self.program)
        shutil.copytree(COMMAND.parent, self.folder / "bin")
        shutil.copytree(LIBRARY.parent, self.folder / "lib/lucidgc")
        self.output("chmod", "-R", "a+rX", self.folder)
        self.assert_warned(self.attempt("setpriv", f"--reuid={NOBODY}", "bin/lucidgc", "run", self.program),
                           "has file capabilities")


if __name__ == "__main__":
    unittest.main()
