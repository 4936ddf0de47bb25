"""What makes the agent write an archive, and that the JVM then does what it would have done."""

import time
import unittest
from pathlib import Path

from hotspot.archive import Archive, archives_in
from hotspot.case import RECORDING, JvmCase, each_jdk, oldest_and_newest, only, spread, under
from hotspot.jdks import AGENT, COMMAND, EVERY_JDK, JDK, MIB
from hotspot.jvm import output_of, wait_until
from hotspot.recording import read

PROGRAM = "shop.Failures"
RECEIPT = "shop/Failures$Receipt"
SMALL_HEAP = "-Xmx16m"
EXIT = "-XX:+ExitOnOutOfMemoryError"
# Time for what must not happen to happen: a deadlock takes a second to confirm.
GRACE_S = 1.5


def report_on(archive: Path) -> str:
    return output_of([COMMAND, "report", archive])


class IncidentCase(JvmCase):
    def the_archive(self, kind: str) -> Archive:
        self.assertEqual(archives_in(self.folder), archives_in(self.folder, kind))
        archive = Archive(only(archives_in(self.folder)))
        event = only(archive.recording().of("lucidgc.Incident"))
        self.assertEqual((event["kind"], event["archive"]), (kind, str(archive.path)))
        return archive

    def assert_full_of_receipts(self, archive: Archive) -> None:
        census = [each for each in archive.recording().censuses if each.facts["trigger"] == "incident"][-1]
        self.assertGreater(census.of(RECEIPT).size, 6 * MIB)


class OutOfHeap(IncidentCase):
    @under(spread(("Serial", "G1", "Parallel")))
    def test_the_report_names_the_leaking_class_and_its_holder(self) -> None:
        jvm = self.start(PROGRAM, flags=[SMALL_HEAP])
        jvm.send("leakUntilDeath")
        outcome = jvm.finish()
        self.assertEqual(outcome.status, 1, outcome)
        self.assertIn("OutOfMemoryError", outcome.errors)
        archive = self.the_archive("heap")
        self.assertIn(f"wrote {archive.path}", outcome.errors)
        self.assert_full_of_receipts(archive)
        self.assertRegex(archive.text("census"),
                         r"\n  shop.Failures\$Receipt <- .* <- shop.Failures\$Ledger"
                         r" <- static shop.Failures\n")
        self.assertRegex(archive.text("incident"),
                         r'"main".*\n.*\n(\tat .*\n)*\tat shop.Failures.book\(Failures.java:\d+\)')
        self.assertIn("shop.Failures.leakUntilDeath", archive.text("threads"))
        self.assertRegex(report_on(archive.path),
                         r"the JVM ran out of heap.{0,300}Failures\$Receipt.{0,500}Failures\$Ledger")

    @under(each_jdk("Serial"))
    def test_the_archive_comes_before_the_exit_that_the_flag_asks_for(self) -> None:
        outcomes = []
        for options in (None, ""):
            jvm = self.start(PROGRAM, options, [SMALL_HEAP, EXIT, "-Xlog:jvmti=off"])
            jvm.send("leakUntilDeath")
            outcomes.append(jvm.finish()[:2])
        message = "Terminating due to java.lang.OutOfMemoryError: Java heap space\n"
        self.assertEqual(outcomes, [(3, message)] * 2)
        archive = self.the_archive("heap")
        self.assert_full_of_receipts(archive)
        self.assertIn(f"{EXIT}  # command line", archive.text("flags"))
        self.assertEqual(len(read(self.folder / RECORDING).of("lucidgc.Incident")), 1)

    def test_the_flag_holds_however_the_trigger_is_switched(self) -> None:
        for switches, archives in ((["off on-oom"], 0), (["off"], 0), (["off", "on"], 1)):
            with self.subTest(switches=switches):
                jvm = self.start(PROGRAM, flags=[SMALL_HEAP, EXIT])
                for words in switches:
                    jvm.ctl(*words.split())
                jvm.send("askTooMuch")
                self.assertEqual((jvm.finish().status, len(archives_in(self.folder))), (3, archives))

    def test_an_attached_agent_comes_before_the_exit_too(self) -> None:
        jvm = self.start(PROGRAM, None, [SMALL_HEAP, EXIT])
        jvm.jcmd("JVMTI.agent_load", AGENT)
        jvm.send("leakUntilDeath")
        self.assertEqual(jvm.finish().status, 3)
        self.assert_full_of_receipts(self.the_archive("heap"))

    @under(oldest_and_newest())
    def test_threads_that_fail_keep_their_objects_for_the_census_and_go_on(self) -> None:
        jvm = self.start(PROGRAM, flags=[SMALL_HEAP, "-Xcheck:jni"])
        jvm.do("leakInThreads", 4)
        self.finish(jvm)
        self.assertNotIn("WARNING", jvm.output)
        self.assert_full_of_receipts(self.the_archive("heap"))

    @under(each_jdk(since=21))
    def test_a_virtual_thread_that_fails_is_shown(self) -> None:
        jvm = self.start(PROGRAM, flags=[SMALL_HEAP])
        jvm.do("leakInVirtualThread")
        archive = self.the_archive("heap")
        self.assert_full_of_receipts(archive)
        self.assertIn("shop.Failures.leakOnStack", archive.text("incident"))

    @under([(jdk, name) for jdk, name in ((JDK, "ZGC"), (EVERY_JDK[-1], "Shenandoah"))
            if name in jdk.collectors])
    def test_other_collectors_have_an_archive_too(self) -> None:
        jvm = self.start(PROGRAM, flags=["-Xmx32m", EXIT])
        jvm.send("leakUntilDeath")
        self.assertEqual(jvm.finish().status, 3)
        archive = self.the_archive("heap")
        self.assert_full_of_receipts(archive)
        self.assertRegex(report_on(archive.path), r"ran out of heap.{0,300}Failures\$Receipt")


class OtherIncidents(IncidentCase):
    @under(each_jdk())
    def test_out_of_metaspace(self) -> None:
        jvm = self.start(PROGRAM, flags=["-XX:MaxMetaspaceSize=12m"])
        self.assertRegex(jvm.do("leakClasses"), "Metaspace|class space")
        self.assertRegex(report_on(self.the_archive("metaspace").path),
                         r"ran out of metaspace.{0,600}Failures\$PluginLoader")

    def test_a_thread_that_fails_while_it_holds_a_lock_of_the_jvm_does_not_hang(self) -> None:
        flags = ["-XX:MaxMetaspaceSize=8m"]
        going_on, exiting = (self.start(PROGRAM, f"census-method=jvmti,jfr={name}", more)
                             for name, more in ((RECORDING, flags), ("off", [*flags, EXIT])))
        exiting.ctl("set", "incidents=other")
        exiting.send("leakArrayClasses")
        self.assertRegex(going_on.do("leakArrayClasses"), "Metaspace|class space")
        self.finish(going_on)
        self.the_archive("metaspace")
        self.assertEqual(exiting.finish().status, 3)

    @under(each_jdk("Serial"))
    def test_a_thread_that_cannot_start_does_not_end_the_jvm(self) -> None:
        jvm = self.start(PROGRAM, flags=[EXIT, "-Xcheck:jni"])
        self.assertIn("unable to create native thread", jvm.do("startTooLargeThread"))
        self.assertIn("shop.Failures.startTooLargeThread", self.the_archive("threads").text("threads"))
        self.finish(jvm)
        self.assertNotIn("WARNING", jvm.output)

    @under(oldest_and_newest("Serial"))
    def test_each_deadlock_has_one_archive(self) -> None:
        jvm = self.start(PROGRAM, "deadlock-interval=20ms,incident-interval=off")
        for count, how in enumerate(("monitors", "locks"), 1):
            jvm.do("cross", how)
            path = wait_until(lambda: archives_in(self.folder, "deadlock")[count - 1:], "an archive")[0]
            self.assertRegex(Archive(path).text("threads"), f'Java-level deadlock(?s:.*)held by "{how} 1"')
        if self.jdk is EVERY_JDK[-1]:
            time.sleep(GRACE_S)
        self.assertEqual(len(self.finish(jvm).of("lucidgc.Incident", kind="deadlock")), 2)

    def test_threads_that_only_wait_are_no_deadlock(self) -> None:
        jvm = self.start(PROGRAM, "deadlock-interval=20ms")
        jvm.do("queueUp", 4)
        time.sleep(GRACE_S)
        self.assertEqual(archives_in(self.folder), [])

    def test_each_trigger_can_be_switched(self) -> None:
        jvm = self.start(PROGRAM, "on-oom=off,on-threads=off,on-deadlock=off,deadlock-interval=20ms")
        jvm.do("cross", "monitors")
        for is_on in (False, True):
            jvm.do("askTooMuch")
            jvm.do("startTooLargeThread")
            if not is_on:
                time.sleep(GRACE_S)
                self.assertEqual(archives_in(self.folder), [])
                jvm.ctl("on", "on-oom", "on-threads", "on-deadlock")
        wait_until(lambda: archives_in(self.folder, "deadlock"), "an archive")
        self.assertEqual(sorted(event["kind"] for event in self.finish(jvm).of("lucidgc.Incident")),
                         ["deadlock", "heap", "threads"])


if __name__ == "__main__":
    unittest.main()
