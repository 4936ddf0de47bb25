"""The census of real programs, as the JDK and the log show it."""

import json
import re
import unittest

from command_case import BUILD, COMMAND, CommandCase

GUILE = """(use-modules (srfi srfi-9))
(define-record-type point (make-point x) point? (x point-x))
(define kept '())
(do ((i 0 (+ i 1))) ((= i 20000))
  (set! kept (cons (make-point (vector (* i 1.5) (number->string i))) kept))
  (make-list 200 0))
"""
SCHEME = "(define kept (do ((i 0 (+ i 1)) (all '() (cons (make-vector 3 0) all))) ((= i 20000) all)))"


class Programs(CommandCase):
    def last_census(self) -> dict[str, int]:
        text = self.output("jfr", "print", "--json", "--events", "ObjectCountAfterGC,lucidgc.Census", "r.jfr")
        events = [each["values"] for each in json.loads(text)["recording"]["events"]]
        total = [each for each in events if "types" in each][-1]
        counts = {each["objectClass"]["name"]: each["count"] for each in events
                  if each["gcId"] == total["gcId"] and "count" in each}
        self.assertEqual((len(counts), sum(counts.values())), (total["types"], total["objects"]))
        return counts

    def test_guile_objects_go_by_their_tags_and_growth_is_reported(self) -> None:
        self.output(COMMAND, "run", "--census", "--alert-growth", "3", "--jfr", "r.jfr", "--log", "log", "--",
                    "guile-3.0", "--no-auto-compile", self.script("leak.scm", GUILE))
        counts = self.last_census()
        self.assertEqual(counts["struct point"], 20000)
        for name in "vector", "string", "string buffer", "flonum":
            self.assertTrue(20000 <= counts[name] < 25000, (name, counts))
        log = (self.folder / "log").read_text()
        alert = re.search(r'alert=growth cycle=(\d+) .* growing=3 name="struct point"\n', log)
        assert alert, log
        self.assertRegex(self.output("jfr", "print", "--events", "CensusAlert", "r.jfr"),
                         rf'gcId = {alert[1]}\n *objectClass = struct point .*\n *kind = "growth"')

    def test_precise_objects_go_by_their_types(self) -> None:
        self.output(BUILD / "examples/scheme", self.script("leak.scm", SCHEME),
                    LUCIDGC_OPTIONS="census,jfr=r.jfr")
        self.assertTrue(20000 <= self.last_census()["vector"] < 20100)


if __name__ == "__main__":
    unittest.main()
