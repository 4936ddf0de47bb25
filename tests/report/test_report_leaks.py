"""One command on an unmodified program that leaks."""

import json
import unittest
from pathlib import Path

from command_case import BUILD, COMMAND
from report_case import HERE, PRECISE_FLAGS, ReportCase, data_of, findings_of

LEAK = "leak: The type"
THREADS_LEAK_BYTES = 4 * 40000 * 208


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

    def assert_all_name_the_leak(self, program: Path, type_name: str, verdict: str, *flags: str) -> None:
        self.output(COMMAND, "run", "--report", self.page, "--jfr=a.jfr", "--dump=a.heapsnapshot", *flags,
                    "--", program)
        self.assertRegex(findings_of(data_of(self.page))[0],
                         rf"^{verdict} `{type_name}`.* allocated by `remember_session`"
                         r".* kept alive by the (global|root) `open_sessions")
        top = json.loads(self.output(COMMAND, "top", "a.jfr", "--by=growth", "--json"))
        self.assertEqual(top["types"][0]["name"], type_name)
        site = json.loads(self.output(COMMAND, "top", "a.jfr", "--sites", "--json"))["sites"][0]
        self.assertEqual(site["function"], "remember_session")
        self.assertAlmostEqual(site["live_bytes"], THREADS_LEAK_BYTES, delta=0.15 * THREADS_LEAK_BYTES)
        self.assertIn("open_sessions", self.output(COMMAND, "why", "a.heapsnapshot", type_name))

    def test_in_threads(self) -> None:
        self.assert_all_name_the_leak(self.compile("leak_threads.c", "-lgc"), "normal 208 B", LEAK)

    def test_in_threads_of_a_precise_runtime(self) -> None:
        program = self.compile("leak_precise.c", *PRECISE_FLAGS)
        # So short a run has too few global cycles for a verdict under gencon.
        for policy, verdict in (("gencon", f"({LEAK}|note: .* largest type is)"), ("optthruput", LEAK)):
            with self.subTest(policy):
                self.assert_all_name_the_leak(program, "session", verdict, f"--policy={policy}")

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
