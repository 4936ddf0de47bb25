"""HotSpot's own recordings, from the JDK on PATH."""

import subprocess
import time
import unittest
from pathlib import Path

from command_case import COMMAND
from jdk_case import JdkCase


class HotSpot(JdkCase):
    def java(self, collector: str, rounds: int, *flags: str) -> list[str]:
        self.output(self.tools + "javac", "-J-XX:TieredStopAtLevel=1", "-d", ".",
                    Path(__file__).with_name("Churn.java"))
        return [self.tools + "java", "-Xmx64m", f"-XX:+Use{collector}GC", *flags, "Churn", str(rounds)]

    def record(self, collector: str) -> Path:
        self.output(*self.java(collector, 6, "-XX:StartFlightRecording=filename=jvm.jfr,settings=profile"))
        return self.folder / "jvm.jfr"

    def check(self, collector: str) -> None:
        path = self.record(collector)
        events = self.printed(path, "jdk.SystemGC", "jdk.JVMInformation")
        self.assert_agrees(path, events)
        summary = self.summary(path)
        self.assertEqual((summary["process"]["pid"], summary["heap"]["maximum_bytes"], summary["runs"]),
                         (events["jdk.JVMInformation"][0]["pid"], 64 * 2**20, 1))
        (call,) = events["jdk.SystemGC"]
        frames = call["stackTrace"]["frames"]
        (picked,) = self.pick(path, "jdk.SystemGC", "eventThread.javaName", "stackTrace.frames.lineNumber",
                              "stackTrace.frames.method.type.name")
        self.assertEqual(picked[2:], ["main", [frame["lineNumber"] for frame in frames],
                                      [frame["method"]["type"]["name"] for frame in frames]])
        twice = self.summary(path.read_bytes() * 2)
        self.assertEqual((twice["runs"], twice["cycles"]), (2, 2 * summary["cycles"]))

    def test_serial(self) -> None:
        self.check("Serial")

    def test_parallel(self) -> None:
        self.check("Parallel")

    def test_g1(self) -> None:
        self.check("G1")

    def test_zgc(self) -> None:
        self.check("Z")

    def test_the_chunk_of_a_jvm_that_is_running_or_killed(self) -> None:
        command = self.java("Serial", 10**6, "-XX:StartFlightRecording",
                            "-XX:FlightRecorderOptions=repository=.")
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as jvm:
            try:
                deadline = time.monotonic() + 60
                while not any("DefNew" in self.attempt(COMMAND, "summary", path).stdout
                              for path in self.folder.glob("*/*.jfr")):
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.1)
            finally:
                jvm.kill()
        (path,) = self.folder.glob("*/*.jfr")
        rows = self.rows(path, "unfinished")
        self.assertGreater(len(rows), 3)
        self.assertLessEqual({row["collector"] for row in rows}, {"DefNew", "SerialOld"})


if __name__ == "__main__":
    unittest.main()
