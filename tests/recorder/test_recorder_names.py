"""Which process gets which file."""

import shlex
import unittest

from recorded.case import BOEHM, DOORS, LIBRARIES, Outcome, RecorderCase, Running, only, rising_from, under
from recorded.jdk import JDK
from recorded.verbose import VerboseLog

OPTIONS = "jfr=run.jfr,verbose-gc=run.xml"


class NameCase(RecorderCase):
    def assert_files(self, *expected: tuple[str, int, list[int]]) -> None:
        """Each stem has both files, by that process and with those cycles, and there are no others."""
        self.assertEqual(self.names(), {f"{stem}.{end}" for stem, _, _ in expected for end in ("jfr", "xml")})
        for stem, pid, cycles in expected:
            recording, log = JDK.read(self.folder / f"{stem}.jfr"), VerboseLog(self.folder / f"{stem}.xml")
            self.assertEqual([(recording.pid(), recording.ids()), (log.pid(), log.ids())],
                             [(pid, cycles)] * 2)

    @property
    def client(self) -> str:
        return shlex.quote(str(self.setup.client))


class Children(NameCase):
    @under(*DOORS)
    def test_percent_p_is_the_id_of_each_process(self) -> None:
        outcome = self.record("jfr=run-%p.jfr,verbose-gc=run-%p.xml", "collect 1 fork collect 2 join")
        child = only(outcome.numbers("child", "pid"))
        self.assert_files((f"run-{outcome.pid}", outcome.pid, [1]), (f"run-{child}", child, [2, 3]))

    @under(*DOORS)
    def test_a_forked_child_gets_its_id_inserted_and_leaves_the_parents_file_alone(self) -> None:
        outcome = self.record(OPTIONS, "collect 2 fork collect 3 join fork collect 1 join collect 2")
        first, second = outcome.numbers("child", "pid")
        self.assert_files(("run", outcome.pid, [1, 2, 3, 4]), (f"run.{first}", first, [3, 4, 5]),
                          (f"run.{second}", second, [3]))

    @under(*DOORS)
    def test_a_child_that_never_collects_leaves_no_file(self) -> None:
        outcome = self.record(OPTIONS, "collect 1 fork join fork exec true join system true collect 1")
        self.assert_files(("run", outcome.pid, [1, 2]))

    @under(*DOORS)
    def test_a_program_that_the_first_starts_gets_its_id_inserted(self) -> None:
        outcome = self.record(OPTIONS, shlex.join(["collect", "1", "system", f"{self.client} collect 3",
                                                   "collect", "1"]))
        parent, child = outcome.numbers("started", "pid")
        self.assert_files(("run", parent, [1, 2]), (f"run.{child}", child, [1, 2, 3]))

    @under(*DOORS)
    def test_a_program_that_replaces_itself_keeps_its_earlier_recording(self) -> None:
        successor = f"exec {self.client} collect 3"
        outcome = self.record("jfr=run.jfr", shlex.join(["collect", "2", "exec", successor]))
        self.assertEqual({name: JDK.read(self.folder / name).ids() for name in self.names()},
                         {"run.jfr": [1, 2], f"run.{outcome.pid}.jfr": [1, 2, 3]})


class Siblings(NameCase):
    def shell(self, script: str) -> Running:
        return self.launch(OPTIONS, ["sh", "-c", f"{script}; true"])

    def run_shell(self, script: str) -> list[int]:
        return self.succeed(self.shell(script)).numbers("started", "pid")

    @under(*DOORS)
    def test_of_siblings_in_turn_the_first_gets_the_name(self) -> None:
        script = "; ".join(f"{self.client} collect {count}" for count in (1, 2, 3))
        first, second, third = self.run_shell(script)
        self.assert_files(("run", first, [1]), (f"run.{second}", second, [1, 2]),
                          (f"run.{third}", third, [1, 2, 3]))

    @under(*DOORS)
    def test_of_siblings_at_once_exactly_one_gets_the_name(self) -> None:
        pids = self.run_shell(f"{self.client} collect 20 & " * 6 + "wait")
        winner = JDK.read(self.folder / "run.jfr").pid()
        xml_winner = VerboseLog(self.folder / "run.xml").pid()
        self.assertEqual(len(self.names()), 12)
        for pid in pids:
            recording = JDK.read(self.folder / ("run.jfr" if pid == winner else f"run.{pid}.jfr"))
            log = VerboseLog(self.folder / ("run.xml" if pid == xml_winner else f"run.{pid}.xml"))
            self.assertEqual([(recording.pid(), recording.ids()), (log.pid(), log.ids())],
                             [(pid, rising_from(1, 20))] * 2)

    @under(*DOORS)
    def test_a_second_script_replaces_the_first_ones_file(self) -> None:
        self.run_shell(f"{self.client} collect 30")
        self.assert_files(("run", only(self.run_shell(f"{self.client} collect 1")), [1]))


class SiblingsWithoutTheCommand(Siblings):
    def shell(self, script: str) -> Running:
        return self.spawn(["sh", "-c", f"{script}; true"], LUCIDGC_OPTIONS=OPTIONS,
                          LD_LIBRARY_PATH=str(LIBRARIES))


class Runs(NameCase):
    @under(*DOORS)
    def test_a_second_run_replaces_the_first_ones_file(self) -> None:
        self.record(OPTIONS, "collect 300")
        self.assert_files(("run", self.record(OPTIONS, "collect 1").pid, [1]))

    @under(*DOORS)
    def test_a_second_run_replaces_the_file_of_one_that_was_killed(self) -> None:
        self.start(OPTIONS, "collect 3 die").finish()
        self.assert_files(("run", self.record(OPTIONS, "collect 1").pid, [1]))

    @under(*DOORS)
    def test_a_second_run_never_touches_a_file_that_is_being_written(self) -> None:
        running = self.start(OPTIONS, "collect 2 wait collect 2")
        running.read_until()
        second = self.record(OPTIONS, "collect 1").pid
        self.assert_files(("run", self.succeed(running).pid, [1, 2, 3, 4]), (f"run.{second}", second, [1]))


class Folders(NameCase):
    def assert_stays_in(self, name: str, outcome: Outcome) -> None:
        child = only(outcome.numbers("child", "pid"))
        self.assert_files((f"{name}run", outcome.pid, [1, 2]), (f"{name}run.{child}", child, [2]))

    @under(*DOORS)
    def test_the_files_stay_where_they_were_named_when_the_program_changes_folder(self) -> None:
        (self.folder / "elsewhere").mkdir()
        outcome = self.record(OPTIONS, "collect 1 chdir elsewhere fork collect 1 join collect 1")
        self.assert_stays_in("", outcome)

    @under(BOEHM)
    def test_under_the_command_they_stay_there_when_a_script_changes_folder(self) -> None:
        (self.folder / "elsewhere").mkdir()
        outcome = self.succeed(self.launch(OPTIONS, ["sh", "-c", f"cd elsewhere; {self.client} collect 1"]))
        self.assert_files(("run", outcome.pid, [1]))

    @under(*DOORS)
    def test_the_current_folder_may_have_any_name(self) -> None:
        for name in ("two words", "100%p %seq %%", "a,b=c", "v1.2"):
            with self.subTest(name):
                self.setUp()
                self.folder /= name
                self.folder.mkdir()
                self.assert_stays_in("", self.record(OPTIONS, "collect 1 fork collect 1 join collect 1"))

    @under(*DOORS)
    def test_a_named_folder_may_have_spaces_and_a_doubled_percent_sign(self) -> None:
        (self.folder / "my %p.d").mkdir()
        outcome = self.record('jfr="my %%p.d/run.jfr",verbose-gc="my %%p.d/run.xml"',
                              "collect 1 fork collect 1 join collect 1")
        self.assert_stays_in("my %p.d/", outcome)

    @under(*DOORS)
    def test_a_name_without_an_extension_gets_the_id_at_its_end(self) -> None:
        outcome = self.record("jfr=recording", "fork collect 1 join")
        self.assertEqual(self.names(), {"recording", f"recording.{only(outcome.numbers('child', 'pid'))}"})


if __name__ == "__main__":
    unittest.main()
