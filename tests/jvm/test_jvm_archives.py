"""What an archive holds and leaves out, where it goes, and how many there may be."""

import re
import shutil
import stat
import unittest
from pathlib import Path

from hotspot.archive import MEMBERS, Archive, archives_in
from hotspot.case import RECORDING, JvmCase, each_jdk, only, under
from hotspot.jdks import COMMAND, MIB
from hotspot.jvm import Jvm, java_command, output_of, run

PROGRAM = "shop.Failures"


def request(jvm: Jvm) -> Path:
    return Path(only(re.findall(r"^wrote (.*)\n", jvm.ctl("incident"))))


class Content(JvmCase):
    @under(each_jdk())
    def test_a_request_gives_every_part(self) -> None:
        flags = ["-XX:MaxTenuringThreshold=7", "-XX:-OmitStackTraceInFastThrow", "-XX:ErrorFile=a b.log",
                 "-XX:MaxRAMPercentage=12.5", "-XX:ActiveProcessorCount=3", "-XX:SoftRefLRUPolicyMSPerMB=99"]
        jvm = self.start("shop.Shop", flags=flags)
        jvm.do("orders", 1234)
        archive = Archive(request(jvm))
        self.assertEqual(output_of(["tar", "tf", archive.path]).split(), MEMBERS)
        self.assertEqual(archive.recording().censuses[-1].of("shop/Order").objects, 1234)
        self.assertRegex(archive.text("census"), r" 1234 +0   shop.Order \(app\)\n")
        self.assertRegex(archive.text("threads"), r'"main" (?s:.*)at Driver.serve(?s:.*)')
        self.assertGreater(archive.recording().of("lucidgc.Resources")[-1]["threads"], 5)
        self.assertIn("- locked <", archive.text("threads"))
        for flag in (*flags, f"-XX:MaxHeapSize={64 * MIB}"):
            self.assertIn(f"{flag}  # command line\n", archive.text("flags"))
        self.assertNotIn("PrintGCDetails", archive.text("flags"))
        self.assertIn(f"\nPid:\t{jvm.pid}\n", archive.text("system"))
        self.assertRegex(archive.text("incident"), f"Kind +request\n(?s:.*)Process +{jvm.pid}, Driver\n")

    def test_it_is_private_and_holds_no_secret(self) -> None:
        flags = ["-Dpassword=hunter2", "-XX:OnOutOfMemoryError=echo hunter2"]
        java = java_command(self.jdk, "G1", "alert-command='echo hunter2'", flags)
        jvm = self.spawn(["sh", "-c", 'umask 0; exec "$@"', "-", *java, "Driver", PROGRAM, "hunter2"],
                         TOKEN="hunter2=" * 3000, JAVA_TOOL_OPTIONS="-Dkey=hunter2 -XX:OnError=hunter2")
        jvm.answer()
        path = request(jvm)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        self.assertNotIn(b"hunter2", path.read_bytes())
        self.assertIn("\nTOKEN\n", Archive(path).text("system"))

    def test_a_jvm_without_the_management_modules_has_a_thread_dump(self) -> None:
        jvm = self.start(PROGRAM, flags=["--limit-modules=java.base"])
        self.assertRegex(Archive(request(jvm)).text("threads"),
                         r'"main" (?s:.*)at Driver.serve\(Driver.java:\d+\)')

    def test_the_recording_holds_the_history_even_without_a_file(self) -> None:
        jvm = self.spawn([*java_command(self.jdk, "G1", ""), "Driver", "shop.Shop"])
        jvm.answer()
        for count in (100, 200, 300):
            jvm.do("orders", count)
            jvm.ctl("census")
        censuses = Archive(request(jvm)).recording().censuses
        self.assertEqual([census.of("shop/Order").objects for census in censuses], [100, 200, 300, 300])

    def test_a_lost_recording_leaves_the_last_censuses(self) -> None:
        jvm = self.start("shop.Shop")
        jvm.do("orders", 100)
        (self.folder / RECORDING).unlink()
        recording = Archive(request(jvm)).recording()
        self.assertEqual(only(recording.censuses).of("shop/Order").objects, 100)
        self.assertEqual(only(recording.of("lucidgc.Incident"))["kind"], "request")


class Places(JvmCase):
    def test_it_goes_beside_the_recording_or_where_it_is_told(self) -> None:
        (self.folder / "logs").mkdir()
        jvm = self.start(PROGRAM, "jfr=logs/app.jfr")
        self.assertEqual(request(jvm).parent, self.folder / "logs")
        jvm.ctl("set", "incidents=of %p")
        self.assertEqual(request(jvm).parent, self.folder / f"of {jvm.pid}")

    def test_a_failure_to_write_is_told_and_harms_nothing(self) -> None:
        (self.folder / "gone").mkdir()
        jvm = self.start(PROGRAM, "incidents=gone/deeper")
        shutil.rmtree(self.folder / "gone")
        outcome = run([COMMAND, "ctl", str(jvm.pid), "incident"])
        self.assertEqual(outcome.status, 125)
        self.assertRegex(outcome.errors, "cannot write .*/gone/deeper/.*No such file")
        self.assertEqual(jvm.do("askTooMuch"), "Java heap space")
        self.assertIn("there is no archive: cannot write", jvm.errors)
        self.finish(jvm)


class Limits(JvmCase):
    def test_a_kind_has_one_archive_in_an_interval(self) -> None:
        jvm = self.start(PROGRAM)
        for _ in range(4):
            jvm.do("askTooMuch")
        jvm.do("startTooLargeThread")
        self.assertEqual([len(archives_in(self.folder, kind)) for kind in ("heap", "threads")], [1, 1])
        jvm.ctl("set", "incident-interval=1ms")
        jvm.do("askTooMuch")
        self.assertIn("Passed over 3 of this kind",
                      Archive(archives_in(self.folder, "heap")[1]).text("incident"))

    def test_the_oldest_archives_give_way(self) -> None:
        earlier = self.folder / "lucidgc-incident-20200101T000000Z-7-heap.tar"
        kept = self.folder / "lucidgc-incident-to-keep.tar"
        for path in (earlier, kept):
            path.write_bytes(bytes(MIB // 2))
        jvm = self.start(PROGRAM, "disk-limit=1m")
        paths = []
        for _ in range(12):
            paths.append(request(jvm))
            used = sum(path.stat().st_size for path in self.folder.iterdir() if path != kept)
            self.assertLessEqual(used, MIB)
        left = [path for path in paths if path.exists()]
        self.assertEqual((len(set(paths)), earlier.exists(), kept.exists()), (12, False, True))
        self.assertEqual(left, paths[-len(left):])
        self.assertIn(len(left), range(2, 12))
        self.assertIn(f"deleted {earlier}", jvm.errors)

    def test_a_long_thread_dump_is_cut_to_fit(self) -> None:
        jvm = self.start(PROGRAM, "disk-limit=1m")
        jvm.do("queueUp", 300)
        self.assertRegex(Archive(request(jvm)).text("threads"), r"\n\[The rest is left out.*\]\n$")


if __name__ == "__main__":
    unittest.main()
