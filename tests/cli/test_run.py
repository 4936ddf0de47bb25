"""lucidgc run: flags, the environment that it hands on, and how it starts the program."""

import os
import re
import shutil
import signal
import unittest

from command_case import BUILD, COMMAND, LIBRARY, SOURCE, CommandCase


class Flags(CommandCase):
    def options(self, *flags: str, **variables: str) -> str:
        return self.output(COMMAND, "run", *flags, "--", "printenv", "LUCIDGC_OPTIONS", **variables)

    def test_every_form_of_a_flag_reaches_the_program(self) -> None:
        for flags in ("--policy nogc --max-heap 1.5g --gc-threads 2 --log - --verify",
                      "--verify=on --policy=nogc --max_heap=1536M --gc-threads=2 --log=-",
                      "-Xgcpolicy:nogc -Xmx1.5g -Xgcthreads2 --log - --poison off --verify yes"):
            self.assertEqual(self.options(*flags.split()),
                             "policy=nogc,max-heap=1536m,gc-threads=2,log=-,verify=on")

    def test_every_option_reaches_the_program(self) -> None:
        options = ("policy=gencon,min-heap=1m,gc-time-ratio=9,dynamic-threads=on,explicit-gc=off,"
                   "checkpoint-threads=2,single-pool=on,large-object-area=off,nursery=2m,min-nursery=1m,"
                   "max-nursery=3m,new-ratio=4,initial-tenure=5,max-tenure=6,buffers=off,min-buffer=32,"
                   "initial-buffer=1k,buffer-waste=64,off-heap-from=7m,compact=never,continuations=started,"
                   "unload-after=8,excessive-ratio=90")
        self.assertEqual(self.options(*(f"--{option}" for option in options.split(","))), options)
        self.assertEqual(self.options(LUCIDGC_OPTIONS=options), options)

    def test_a_spelling_that_implies_its_value_takes_no_argument(self) -> None:
        self.assertEqual(self.output(COMMAND, "run", "-Xnoloa", "-Xcompactgc", "printenv", "LUCIDGC_OPTIONS"),
                         "large-object-area=off,compact=always")

    def test_openj9_options_can_share_their_prefix(self) -> None:
        self.assertEqual(self.options("-Xgc:scvTenureAge=2,tlhInitialSize=4k"),
                         "initial-tenure=2,initial-buffer=4k")

    def test_flags_join_the_variable_and_win(self) -> None:
        self.assertEqual(self.options("-Xmx4g", "--verify=off", LUCIDGC_OPTIONS="-Xmx1g -Xms2g verify"),
                         "max-heap=4g,initial-heap=2g")

    def test_a_flag_can_turn_off_the_only_option(self) -> None:
        self.assertNotIn("verify", self.output(COMMAND, "run", "--verify=0", "env", LUCIDGC_OPTIONS="verify"))

    def test_a_wrong_flag_stops_the_start(self) -> None:
        for flags, message in (("--max-heap 2x", 'lucidgc: max-heap "2x" is not a size; try 512m or 2g\n'),
                               ("--max-heap=2g,verify", "is not a size"),
                               ("--gc-threads -1", "is negative"),
                               ("--heap 2g", 'flag "--heap" is unknown'),
                               ("--log", "log needs a value"),
                               ("--log --verify", "log needs a value"),
                               ("-Xms2g -Xmx1g", "initial-heap 2g is above max-heap 1g")):
            self.assert_stops(self.attempt(COMMAND, "run", *flags.split(), "--", "echo", "ran"), 2, message)

    def test_a_wrong_variable_stops_the_start(self) -> None:
        self.assert_stops(self.attempt(COMMAND, "run", "echo", "ran", LUCIDGC_OPTIONS="fast"), 2,
                          'in LUCIDGC_OPTIONS: option "fast" is unknown')

    def test_flags_end_at_the_program(self) -> None:
        self.assertEqual(self.output(COMMAND, "run", "--verify", "printf", "[%s]", "--help", "", "--", "a b"),
                         "[--help][][--][a b]")
        self.assertEqual(self.attempt(COMMAND, "run", "--verify", "false").returncode, 1)


class Log(CommandCase):
    def test_a_relative_log_stays_put_when_the_program_moves(self) -> None:
        probe = self.probe("-lgc")
        (self.folder / "elsewhere").mkdir()
        for name in ("gc.log", "a \"b\", 'c'; d.log"):
            self.output(COMMAND, "run", "--log", name, "--", "env", "--chdir=elsewhere", probe)
            self.assertNotEqual((self.folder / name).read_text(), "")
        self.assertEqual(os.listdir(self.folder / "elsewhere"), [])

    def test_an_existing_log_is_kept(self) -> None:
        (self.folder / "gc.log").write_text("earlier\n")
        self.assertEqual(self.output(COMMAND, "run", "--log", "gc.log", "cat", "gc.log"), "earlier")

    def test_a_log_that_cannot_be_opened_stops_the_start(self) -> None:
        for name in ("missing/gc.log", "."):
            self.assert_stops(self.attempt(COMMAND, "run", "--log", name, "echo", "ran"), 125,
                              f"cannot open the log {self.folder}/{name}")

    def test_a_named_pipe_needs_no_reader_yet(self) -> None:
        os.mkfifo(self.folder / "pipe")
        self.assertEqual(self.output(COMMAND, "run", "--log", "pipe", "echo", "ran"), "ran")


class Starting(CommandCase):
    def test_a_boehm_program_loads_our_library(self) -> None:
        probe = self.probe("-lgc")
        self.assertEqual(self.output(probe), str(self.system_library()))
        self.assertEqual(self.output(COMMAND, "run", "--", probe), str(LIBRARY))

    def test_our_folder_leads_the_search_path_without_an_empty_entry(self) -> None:
        command = (str(COMMAND), "run", "printenv", "LD_LIBRARY_PATH")
        self.assertEqual(self.output(*command, LD_LIBRARY_PATH="/a:/b"), f"{LIBRARY.parent}:/a:/b")
        self.assertEqual(self.output(*command, LD_LIBRARY_PATH=""), str(LIBRARY.parent))

    def test_the_program_takes_over_the_process(self) -> None:
        self.assertEqual(self.output(COMMAND, "run", "sh", "-c", "echo $PPID $0"), f"{os.getpid()} sh")
        self.assertEqual(self.attempt(COMMAND, "run", "sh", "-c", "exit 7").returncode, 7)
        self.assertEqual(self.attempt(COMMAND, "run", "sh", "-c", "kill $$").returncode, -signal.SIGTERM)

    def test_what_is_missing_gives_127(self) -> None:
        self.script("orphan", "#!/missing/interpreter\n")
        for program, message in (("no-such-program", "command not found"), ("", "command not found"),
                                 ("./missing", "No such file"), ("./orphan", "interpreter")):
            self.assert_stops(self.attempt(COMMAND, "run", "--", program), 127, message)

    def test_what_cannot_be_executed_gives_126(self) -> None:
        self.script("plain", "echo ran\n").chmod(0o644)
        self.script("binary", "\0\1\2\necho ran\n")
        for program, message in (("./plain", "Permission denied"), ("plain", "Permission denied"),
                                 ("/", "Is a directory"), ("./binary", "Exec format error")):
            self.assert_stops(self.attempt(COMMAND, "run", program, PATH=str(self.folder)), 126, message)

    def test_the_search_passes_over_files_that_cannot_be_executed(self) -> None:
        self.script("first/tool", "#!/bin/sh\necho first\n").chmod(0o644)
        self.script("second/tool", "#!/bin/sh\necho second\n")
        self.assertEqual(self.output(COMMAND, "run", "tool", PATH="first:second"), "second")

    def test_a_script_without_an_interpreter_goes_to_the_shell(self) -> None:
        self.assertEqual(self.output(COMMAND, "run", self.script("bare", "echo $1\n"), "ran"), "ran")

    def test_a_command_without_its_library_stops(self) -> None:
        (self.folder / "bin").mkdir()
        copy = shutil.copy(COMMAND, self.folder / "bin")
        self.assert_stops(self.attempt(copy, "run", "echo", "ran"), 125, "lib/lucidgc/libgc.so.1")


class Help(CommandCase):
    def test_the_version_is_printed(self) -> None:
        self.assertRegex(self.output(COMMAND, "--version"), r"^lucidgc \d+\.\d+\.\d+$")

    def test_an_incomplete_command_shows_the_way(self) -> None:
        for arguments in ("", "guile", "run", "run --verify --"):
            self.assert_stops(self.attempt(COMMAND, *arguments.split()), 2, 'try "lucidgc run -- ')

    def test_the_manuals_cover_every_flag_in_the_help(self) -> None:
        help_text = self.output(COMMAND, "run", "--help")
        flags = re.findall(r"^ +(--[a-z-]+|-X\w+:\w+=|-X[a-z]+)", help_text, re.MULTILINE)
        self.assertIn("--max-heap", flags)
        manual_page = (BUILD / "share/man/man1/lucidgc.1").read_text().replace("\\-", "-")
        for text in (manual_page, (SOURCE / "docs/usage.md").read_text(), self.output(COMMAND, "--help")):
            self.assertEqual([flag for flag in flags if flag not in text], [])


if __name__ == "__main__":
    unittest.main()
