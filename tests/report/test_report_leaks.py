"""One command on an unmodified program that leaks."""

import unittest
from pathlib import Path

from command_case import BUILD, COMMAND
from report_case import HERE, ReportCase, data_of, findings_of


class Leaks(ReportCase):
    def first_finding(self, *program: str | Path) -> str:
        result = self.attempt(COMMAND, "run", "--report", self.page, "--", *program)
        self.assertEqual(result.returncode, 0, result)
        finding = findings_of(data_of(self.page))[0]
        said = result.stderr.replace("lucidgc: ", "").replace("\n", " ").replace('"', "`")
        self.assertEqual(said, f"{finding.partition(': ')[2]} the report is in {self.page} ")
        return finding

    def test_in_c(self) -> None:
        self.assertRegex(self.first_finding(self.leaking_program(), "12"),
                         r"^leak: The type `[^`]*208[^`]*` keeps growing: "
                         r".* allocated by `remember_session` at leak.c:\d+, called from `main`"
                         r".* kept alive by the global `open_sessions")
        data = data_of(self.page)
        self.assertRegex(data["retainers"][0]["root"], "^open_sessions")
        self.assertEqual(data["references"][0]["count"], 12 * 5000 - 1)

    def test_in_cpp(self) -> None:
        self.output("c++", "-O1", "-g", HERE / "leak.cpp", "-o", "shop", "-lgc")
        self.assertRegex(self.first_finding("./shop"),
                         r"^leak: The type `shop::Order` keeps growing: "
                         r".* allocated by `shop::place_order\(\)`"
                         r".* kept alive by the global `shop::pending_orders")

    def test_in_guile(self) -> None:
        self.assertRegex(self.first_finding("guile-3.0", "--no-auto-compile", HERE / "leak.scm"),
                         r"^leak: The type `[^`]*vector` keeps growing: .* kept alive by .* through .*module")

    def test_through_the_precise_door_however_few_global_cycles_it_has(self) -> None:
        program = self.script("keep.scm", """
            (define kept '())
            (define (fill n) (if (> n 0) (begin (set! kept (cons (make-vector 10 n) kept)) (fill (- n 1)))))
            (fill 600000)""")
        self.assertRegex(self.first_finding(BUILD / "examples/scheme", program),
                         r"type (is )?`vector`.* allocated by .* kept alive by the root `constants`")

    def test_garbage_alone_is_no_leak(self) -> None:
        self.assertRegex(self.first_finding(self.leaking_program(), "0"), "^healthy: No leak shows")

    def test_alerts_are_among_the_findings(self) -> None:
        self.output(COMMAND, "run", "--report", self.page, "--alert-growth=3", "--alert-share=20",
                    self.leaking_program(), "6")
        findings = "\n".join(findings_of(data_of(self.page)))
        self.assertRegex(findings, r"Alert at [^`]*`normal 208 B` had grown in \d+ censuses in a row")
        self.assertRegex(findings, r"Alert at [^`]*`normal 208 B` took \d+% of the heap")

    def test_named_files_are_kept_and_give_the_same_findings(self) -> None:
        self.output(COMMAND, "run", f"--report={self.page}", "--jfr=a[1].jfr", "--dump=a.heapsnapshot",
                    self.leaking_program(), "6")
        findings = findings_of(data_of(self.page))
        self.assertIn("open_sessions", findings[0])
        again = self.report((self.folder / "a[1].jfr").read_bytes(), "--dump", "a.heapsnapshot")
        self.assertEqual(findings_of(again), findings)

    def test_of_several_processes_the_largest_is_reported(self) -> None:
        self.leaking_program()
        for flags in ("", "--jfr=a.jfr --dump=a.heapsnapshot", "--jfr=b-%p.jfr", "--dump=c"):
            with self.subTest(flags):
                self.output(COMMAND, "run", "--report", self.page, *flags.split(),
                            "sh", "-c", "./leak; ./leak 6; ./leak")
                findings = findings_of(data_of(self.page))
                self.assertRegex(findings[0], "^leak: .* [56]... MB of it is kept alive by .*open_sessions")
                self.assertRegex(findings[-1], r"Of 3 processes .* leak \(process .*, leak \(process")


if __name__ == "__main__":
    unittest.main()
