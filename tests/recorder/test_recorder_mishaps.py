"""What may befall the files. It costs one warning each, and the client checks that errno stays as it was."""

import os
import shlex
import shutil
import unittest
from collections.abc import Callable

from recorded.case import (BOEHM, COMMAND, DOORS, KIB, LIBRARIES, Outcome, RecorderCase, Running, only,
                           rising_from, under)
from recorded.jdk import JDK
from recorded.verbose import VerboseLog

FILES = {"jfr": "run.jfr", "verbose-gc": "run.xml", "tgc": "run.tgc"}
OPTIONS = ",".join(f"{option}=out/{name}" for option, name in FILES.items())


class Mishaps(RecorderCase):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out"
        self.out.mkdir()

    def begin(self, steps: str, options: str = "") -> Running:
        return self.start(f"{OPTIONS},initial-heap=8m,{options}", f"keep 500 64 collect 3 {steps} count-kept")

    def assert_ran_on(self, outcome: Outcome, *names: str) -> None:
        """With one warning for each of the files."""
        self.assertEqual((outcome.status, outcome.numbers("kept", "count")), (0, [500]), outcome.errors)
        warnings = outcome.errors.splitlines()
        names = names or tuple(FILES.values())
        self.assertEqual([sum(line.startswith(f"lucidgc: {self.out / name}") for line in warnings)
                          for name in names], [1] * len(names), outcome.errors)
        self.assertEqual(len(warnings), len(names), outcome.errors)

    def meddle(self, action: Callable[[], object], options: str = "") -> Outcome:
        running = self.begin("wait collect 1000 mark after it", options)
        running.read_until()
        action()
        return running.finish()

    @under(*DOORS)
    def test_a_full_disk_leaves_the_files_whole(self) -> None:
        self.assert_ran_on(self.begin(f"limit-files {100 * KIB + 77} collect 1000").finish())
        cycles = JDK.outline(self.out / "run.jfr").cycles
        self.assertEqual(cycles, rising_from(1, len(cycles)))
        self.assertGreater(len(cycles), 20)
        text = (self.out / "run.xml").read_text()
        (self.out / "run.xml").write_text(text if "</verbosegc>" in text else f"{text}</verbosegc>")
        self.assertGreater(len(VerboseLog(self.out / "run.xml").ids()), 20)

    @under(*DOORS)
    def test_recording_goes_on_when_the_disk_has_room_again(self) -> None:
        running = self.begin(f"limit-files {100 * KIB} collect 1000 limit-files 0 collect 50")
        self.assert_ran_on(running.finish())
        for cycles in (JDK.outline(self.out / "run.jfr").cycles, VerboseLog(self.out / "run.xml").ids()):
            self.assertEqual((cycles[:3], cycles[-50:]), ([1, 2, 3], rising_from(1004, 50)))

    @under(*DOORS)
    def test_a_full_disk_does_no_harm_to_rotation_and_trimming(self) -> None:
        outcome = self.begin(f"limit-files {20 * KIB} collect 500 limit-files 0 collect 1000",
                             "jfr-max-size=256k,verbose-gc-files=3,verbose-gc-cycles=50").finish()
        self.assert_ran_on(outcome)
        self.assertEqual(JDK.outline(self.out / "run.jfr").cycles[-60:], rising_from(1444, 60))
        self.assertEqual(VerboseLog(self.out / "run.xml.001").ids(), [1501, 1502, 1503])

    @under(*DOORS)
    def test_after_a_closed_descriptor_nothing_is_missing(self) -> None:
        self.assert_ran_on(self.begin("close-descriptors collect 3 close-descriptors collect 3").finish())
        self.assertEqual(JDK.outline(self.out / "run.jfr").cycles, rising_from(1, 9))
        self.assertEqual(VerboseLog(self.out / "run.xml").ids(), rising_from(1, 9))

    @under(*DOORS)
    def test_the_programs_file_under_a_reused_descriptor_is_left_alone(self) -> None:
        (self.folder / "own").write_text("precious")
        outcome = self.begin("collect 250 reuse-descriptors own collect 1000", "jfr-max-size=256k").finish()
        self.assert_ran_on(outcome)
        self.assertEqual((self.folder / "own").read_text(), "precious")
        self.assertEqual(JDK.outline(self.out / "run.jfr").cycles[-60:], rising_from(1194, 60))

    @under(*DOORS)
    def test_a_deleted_folder_is_not_made_again(self) -> None:
        self.assert_ran_on(self.meddle(lambda: shutil.rmtree(self.out)))
        self.assertFalse(self.out.exists())

    @under(*DOORS)
    def test_a_deleted_folder_costs_a_rotation_one_warning_too(self) -> None:
        self.assert_ran_on(self.meddle(lambda: shutil.rmtree(self.out),
                                       "jfr-max-size=256k,verbose-gc-files=3,verbose-gc-cycles=2"))

    @under(*DOORS)
    def test_a_truncated_jfr_file_is_given_up(self) -> None:
        self.assert_ran_on(self.meddle(lambda: os.truncate(self.out / "run.jfr", 0)), "run.jfr")
        self.assertEqual((self.out / "run.jfr").stat().st_size, 0)

    @under(*DOORS)
    def test_a_truncated_log_goes_on_from_its_start_as_logrotate_expects(self) -> None:
        outcome = self.meddle(lambda: os.truncate(self.out / "run.xml", 0))
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        text = (self.out / "run.xml").read_text()
        self.assertEqual((text.count("\0"), text.count("<cycle-start")), (0, 1000))

    @under(*DOORS)
    def test_a_file_that_is_put_in_its_place_is_left_alone(self) -> None:
        def replace() -> None:
            (self.out / "run.jfr").rename(self.out / "moved.jfr")
            (self.out / "run.jfr").write_text("precious")

        self.assertEqual(self.meddle(replace, "jfr-max-size=256k").status, 0)
        self.assertEqual((self.out / "run.jfr").read_text(), "precious")
        self.assertEqual(JDK.outline(self.out / "moved.jfr").cycles[-1], 1003)

    @under(*DOORS)
    def test_a_pipe_without_a_reader_does_not_kill_the_program(self) -> None:
        os.mkfifo(self.out / "run.xml")
        reader = os.open(self.out / "run.xml", os.O_RDONLY | os.O_NONBLOCK)
        self.assert_ran_on(self.meddle(lambda: os.close(reader)), "run.xml")


class Refusals(RecorderCase):
    """Of paths that not even root can write."""

    def each_wrong_path(self) -> list[tuple[str, str]]:
        (self.folder / "folder").mkdir(exist_ok=True)
        (self.folder / "file").touch()
        paths = ("missing/x", "folder", "file/x", "x" * 300)
        return [*((option, path) for option in FILES for path in paths), ("jfr", "/dev/null"), ("jfr", "-")]

    def assert_refused(self, running: Running, option: str, path: str) -> None:
        outcome = running.finish()
        self.assertGreater(outcome.status, 0)
        self.assertEqual(outcome.output, "")
        self.assertRegex(only(outcome.errors.splitlines()),
                         f"^lucidgc: cannot write the {option} .*{path[:99]}")
        self.assertEqual(self.names(), {"file"})

    def test_the_command_refuses_before_it_runs_the_program(self) -> None:
        for option, path in self.each_wrong_path():
            with self.subTest(option=option, path=path):
                self.assert_refused(self.spawn([COMMAND, "run", f"--{option}", path, "--", "echo", "ran"]),
                                    option, path)

    @under(*DOORS)
    def test_the_library_alone_refuses_to_start(self) -> None:
        for option, path in self.each_wrong_path():
            with self.subTest(option=option, path=path):
                self.assert_refused(self.spawn([self.setup.client], LUCIDGC_OPTIONS=f"{option}={path}",
                                               LD_LIBRARY_PATH=str(LIBRARIES)), option, path)

    @under(BOEHM)
    def test_a_program_that_starts_after_the_folder_has_gone_runs_on(self) -> None:
        (self.folder / "out").mkdir()
        script = f"rm -r out; {shlex.quote(str(self.setup.client))} collect 2 count-kept; true"
        outcome = self.launch("jfr=out/run.jfr", ["sh", "-c", script]).finish()
        self.assertEqual(outcome.numbers("kept", "count"), [0])
        self.assertIn("out/run.jfr", only(outcome.errors.splitlines()))


if __name__ == "__main__":
    unittest.main()
