"""The functions of recording.h."""

import unittest

from recorded.case import DOORS, KIB, MIB, Outcome, RecorderCase, only, rising_from, under
from recorded.jdk import CONFIGURATION_EVENTS, JDK
from recorded.verbose import VerboseLog


class Api(RecorderCase):
    def steer(self, options: str, steps: str) -> Outcome:
        outcome = self.record(options, steps)
        self.assertEqual(self.refusals(outcome), [])
        return outcome

    def refusals(self, outcome: Outcome) -> list[str]:
        return [line["message"] for line in outcome.said("answer") if line["done"] == "0"]

    def assert_files(self, expected: dict[str, list[int]]) -> None:
        self.assertEqual({path.name: JDK.read(path).ids() if path.suffix == ".jfr" else VerboseLog(path).ids()
                          for path in self.folder.iterdir()}, expected)

    @under(*DOORS)
    def test_a_file_has_the_cycles_between_its_start_and_its_stop(self) -> None:
        self.steer("", "collect 2 start jfr a.jfr collect 1 start verbose-gc a.xml collect 2 stop jfr "
                   "collect 1 stop verbose-gc collect 1 stop jfr")
        self.assert_files({"a.jfr": [3, 4, 5], "a.xml": [4, 5, 6]})
        self.assertLessEqual(set(CONFIGURATION_EVENTS), set(JDK.outline(self.folder / "a.jfr").counts))

    @under(*DOORS)
    def test_a_log_that_starts_late_counts_only_the_allocation_since_the_last_cycle(self) -> None:
        self.steer("", "garbage 20000 1024 collect 1 start verbose-gc a.xml garbage 100 1024 collect 1")
        log = VerboseLog(self.folder / "a.xml")
        self.assertAlmostEqual(only(log.numbers("allocation-stats", "totalBytes")), 100 * KIB, delta=64 * KIB)

    @under(*DOORS)
    def test_starting_another_file_finishes_the_one_before(self) -> None:
        self.steer("jfr=a.jfr,verbose-gc=a.xml", "collect 1 start jfr b.jfr start verbose-gc b.xml collect 1")
        self.assert_files({"a.jfr": [1], "a.xml": [1], "b.jfr": [2], "b.xml": [2]})

    @under(*DOORS)
    def test_starting_the_same_file_again_replaces_it(self) -> None:
        self.steer("jfr=a.jfr,verbose-gc=a.xml", "collect 9 start jfr a.jfr stop verbose-gc "
                   "start verbose-gc a.xml collect 1")
        self.assert_files({"a.jfr": [10], "a.xml": [10]})

    @under(*DOORS)
    def test_a_file_that_another_process_is_writing_is_left_alone(self) -> None:
        running = self.start("jfr=a.jfr", "collect 2 wait")
        running.read_until()
        outcome = self.steer("", "start jfr a.jfr collect 1 path jfr 4096")
        self.succeed(running)
        self.assert_files({"a.jfr": [1, 2], f"a.{outcome.pid}.jfr": [1]})
        self.assertEqual(only(outcome.said("path"))["text"], str(self.folder / f"a.{outcome.pid}.jfr"))

    @under(*DOORS)
    def test_the_path_is_stored_as_by_snprintf(self) -> None:
        outcome = self.steer("", "path tgc 99 start tgc %p.txt path tgc 4096 path tgc 5 path tgc 0 "
                             "path jfr 99 stop tgc path tgc 99")
        path = str(self.folder / f"{outcome.pid}.txt")
        self.assertEqual([(int(line["length"]), line["text"]) for line in outcome.said("path")],
                         [(0, ""), (len(path), path), (len(path), path[:4]), (len(path), "untouched"),
                          (0, ""), (0, "")])

    @under(*DOORS)
    def test_options_start_files_with_their_limits(self) -> None:
        self.steer("", "set jfr=a.jfr,jfr-max-size=256k set verbose-gc-files=2,verbose-gc-cycles=600 "
                   "start verbose-gc a.xml collect 1000")
        self.assertLessEqual((self.folder / "a.jfr").stat().st_size, 256 * KIB)
        self.assertEqual(JDK.outline(self.folder / "a.jfr").cycles[-1], 1000)
        self.assertEqual(VerboseLog(self.folder / "a.xml.002").ids(), rising_from(601, 400))

    @under(*DOORS)
    def test_options_that_name_no_file_leave_the_present_ones_as_they_are(self) -> None:
        self.steer("jfr=a.jfr,verbose-gc=a.xml",
                   "collect 1 set jfr-max-size=256k,verbose-gc-cycles=5 collect 599")
        self.assert_files({"a.jfr": rising_from(1, 600), "a.xml": rising_from(1, 600)})

    @under(*DOORS)
    def test_a_refusal_names_its_cause_and_the_present_file_goes_on(self) -> None:
        calls = {"start jfr missing/b.jfr": "missing/b.jfr.*No such file",
                 "start jfr /dev/null": "regular file",
                 "start jfr ''": "name",
                 "start 7 b.jfr": "7",
                 "stop 7": "7",
                 "set max-heap=1g": "max-heap",
                 "set nonsense=1": "nonsense",
                 "set jfr-max-size=2x": "2x",
                 "set jfr-max-size=1": "jfr-max-size",
                 "set jfr=missing/b.jfr": "missing/b.jfr"}
        outcome = self.record("jfr=a.jfr", f"collect 1 {' '.join(calls)} collect 1")
        for message, pattern in zip(self.refusals(outcome), calls.values(), strict=True):
            self.assertRegex(message, pattern)
        self.assert_files({"a.jfr": [1, 2]})

    @under(*DOORS)
    def test_a_list_that_is_refused_halfway_does_not_end_the_present_recording(self) -> None:
        outcome = self.record("jfr=a.jfr", "collect 1 set jfr=b.jfr,verbose-gc=missing/b.xml collect 1")
        self.assertIn("missing/b.xml", only(self.refusals(outcome)))
        self.assertEqual(JDK.read(self.folder / "a.jfr").ids(), [1, 2])

    @under(*DOORS)
    def test_a_hook_is_refused(self) -> None:
        outcome = self.record("jfr=a.jfr", "steer-in-hook collect 1")
        self.assertEqual(["hook" in message for message in self.refusals(outcome)], [True] * 3)
        self.assert_files({"a.jfr": [1]})

    @under(*DOORS)
    def test_a_checkpoint_finishes_the_files_and_restoring_starts_new_ones(self) -> None:
        running = self.start("jfr=a.jfr,verbose-gc=a.xml",
                             "collect 1 checkpoint wait collect 1 restore '' collect 2")
        running.read_until()
        before = {"a.jfr": [1, 2], "a.xml": [1, 2]}
        self.assert_files(before)
        outcome = self.succeed(running)
        self.assert_files({**before, f"a.{outcome.pid}.jfr": [4, 5], f"a.{outcome.pid}.xml": [4, 5]})

    @under(*DOORS)
    def test_restoring_can_start_a_recording_which_has_the_new_configuration(self) -> None:
        self.steer("max-heap=64m", "checkpoint restore jfr=late.jfr,max-heap=32m collect 1")
        self.assert_files({"late.jfr": [2]})
        self.assertEqual(JDK.read(self.folder / "late.jfr").of("jdk.GCHeapConfiguration")[-1]["maxSize"],
                         32 * MIB)

    @under(*DOORS)
    def test_a_restore_that_is_refused_for_its_file_can_be_tried_again(self) -> None:
        outcome = self.record("", "checkpoint restore jfr=missing/a.jfr restore jfr=a.jfr collect 1")
        self.assertIn("missing/a.jfr", only(self.refusals(outcome)))
        self.assert_files({"a.jfr": [2]})


if __name__ == "__main__":
    unittest.main()
