"""HotSpot's censuses and samples, from the JDK on PATH, against the JDK's own reading of them."""

import json
import unittest
from collections import Counter

from top_case import HERE, TopCase

SETTINGS = ("filename=jvm.jfr,settings=profile,jdk.ObjectCountAfterGC#enabled=true,"
            "jdk.ObjectCount#enabled=true")


class HotSpot(TopCase):
    tools = ""

    def test_reads_censuses_and_samples(self) -> None:
        self.output(self.tools + "javac", "-J-XX:TieredStopAtLevel=1", "-d", ".", HERE / "Leak.java")
        self.output(self.tools + "java", "-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                    "-XX:TLABSize=16k", "-XX:-ResizeTLAB", f"-XX:StartFlightRecording={SETTINGS}", "Leak")
        path = self.folder / "jvm.jfr"
        printed = self.output(self.tools + "jfr", "-J-XX:TieredStopAtLevel=1", "print", "--json", "--events",
                              "jdk.ObjectCountAfterGC,jdk.ObjectAllocationSample", "--stack-depth", "1", path)
        events = [event["values"] for event in json.loads(printed)["recording"]["events"]]
        last = max(event.get("gcId", 0) for event in events)
        top = self.top(path, "--by=growth")
        self.assertEqual(Counter((row["objects"], row["bytes"]) for row in top["types"] if row["objects"]),
                         Counter((event["count"], event["totalSize"])
                                 for event in events if event.get("gcId") == last))
        self.assertEqual((top["types"][0]["name"], top["types"][0]["objects"]), ("Leak$Session", 300000))
        self.assertEqual(self.column(path, "bytes")[0][0], "long[]")

        sites = self.top(path, "--sites")
        weights: Counter[tuple[str, int | None]] = Counter()
        for event in (event for event in events if "weight" in event and event["stackTrace"]):
            for frame in event["stackTrace"]["frames"][:1]:
                method = frame["method"]
                if method["type"]["name"] == "Leak":
                    weights[f"Leak.{method['name']}", frame["lineNumber"]] += event["weight"]
        self.assertTrue(weights)
        self.assertEqual(Counter({(site["function"], site["line"]): site["allocated_bytes"]
                                  for site in sites["sites"] if site["module"] == "Leak"}), weights)
        self.assertEqual((sites["live_source"], sites["sites"][0]["module"]), ("samples", "Leak"))


if __name__ == "__main__":
    unittest.main()
