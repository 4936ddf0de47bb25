"""The example interpreter ends a faulty program with a message, and never crashes."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from running import SCHEME, run


def run_text(program: str, options: str = "") -> "subprocess.CompletedProcess[str]":
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "program.scm")
        path.write_text(program, encoding="utf-8")
        return run(SCHEME, path, options=options)


class Errors(unittest.TestCase):
    def check(self, message: str, *programs: str, options: str = "") -> None:
        for program in programs:
            with self.subTest(program=program[:80], options=options):
                result = run_text(program, options)
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertIn(message, result.stderr)

    def test_output_is_kept_and_the_line_is_named(self) -> None:
        result = run_text('(display "before")\n\n(error "no good:" "text" 1)\n(display "after")')
        self.assertEqual((result.returncode, result.stdout), (1, "before"))
        self.assertRegex(result.stderr, r'^scheme: .*program.scm:3: error: no good: "text" 1\n$')

    def test_exit_sets_the_status(self) -> None:
        statuses = [run_text(f"(exit {status}) (car 1)").returncode for status in ("", "#f", "7")]
        self.assertEqual(statuses, [0, 1, 7])

    def test_a_file_that_cannot_be_read_is_named(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            for path in Path(directory, "missing.scm"), Path(directory):
                result = run(SCHEME, path)
                self.assertEqual(result.returncode, 1)
                self.assertIn(f"cannot read {path}", result.stderr)

    def test_a_wrong_option_is_named(self) -> None:
        self.check("max-heap", "1", options="max-heap=2x")

    def test_wrong_syntax_is_refused(self) -> None:
        self.check("syntax error", "(display 1", '"open', ")", "(1 . 2 3)", "#(1 . 2)", "#\\nonsense", "#q",
                   "#| open", '"\\q"', "'", "()", "(if)", "(f . 1)", "(let ((1 2)) 3)", "(let (a) a)",
                   "(let loop ())", "(lambda (1) 2)", "(define 1 2)", "(set! 1 2)", "(cond 1)", "(do () ())",
                   "(cond (else 1) (#t 2))", "(case 1 (2 3))", "(if #t (define a 1))")

    def test_deep_source_text_works_or_is_refused(self) -> None:
        for opening in "(list ", "(lambda () ", "(let a () ", "(or #f ":
            self.assertEqual(run_text(opening * 9000 + "1" + ")" * 9000).returncode, 0)
        self.check("nested too deeply", "(" * 100000, "'" * 100000, "#;" * 100000)

    def test_deep_data_is_compared_and_printed(self) -> None:
        result = run_text("(define (nest) (do ((n 0 (+ n 1)) (all 0 (list all))) ((= n 500000) all)))"
                          "(if (equal? (nest) (nest)) (display (nest)))")
        self.assertTrue(result.stdout == "(" * 500000 + "0" + ")" * 500000, result.stderr)

    def test_a_variable_without_a_value_is_named(self) -> None:
        self.check("unbound variable: absent", "(absent)", "(set! absent 1)")
        self.check("before its definition: b", "(letrec ((a b) (b 1)) a)")

    def test_wrong_arguments_are_refused(self) -> None:
        self.check("car: wrong type: not a pair: 5", "(car 5)")
        self.check("wrong type", "(+ 1 'a)", "(1 2)", "(vector-ref '(1) 0)", "(apply + 1)", "(cadr '(1))",
                   "(string-length 'a)", "(define ring (list 1)) (set-cdr! ring ring) (length ring)")
        self.check("wrong number of arguments", "(car)", "((lambda (a) a) 1 2)", "((lambda (a . b) a))")
        self.check("out of range", "(vector-ref (vector 1) 1)", "(vector-set! (vector 1) -1 0)",
                   "(make-vector -1)", '(substring "abc" 2 1)', "(list-ref '(1) 1)",
                   "(vector-copy! (vector 1) 0 (vector 1 2))")

    def test_arithmetic_is_never_silently_wrong(self) -> None:
        self.check("integer overflow", "(+ 2305843009213693951 1)", "(- -2305843009213693952)",
                   "(* 4294967296 4294967296)", "(expt 2 61)", "(ash 1 200)", "2305843009213693952",
                   "(quotient -2305843009213693952 -1)")
        self.check("division by zero", "(/ 1 0)", "(modulo 1 0)")
        self.check("only integers", "(/ 1 2)", "1.5", "(sqrt 2)", "(expt 2 -1)")

    def test_running_out_of_memory_is_reported(self) -> None:
        for policy in "gencon", "optthruput", "optavgpause", "balanced", "metronome", "nogc":
            self.check("out of memory", "(let grow ((all '())) (grow (cons 1 all)))",
                       "(let dive () (+ 1 (dive)))", "(make-vector 100000000)", "(make-vector (expt 2 60))",
                       "(make-vector 2305843009213693951)", options=f"policy={policy},max-heap=16m")

    def test_a_full_heap_is_reported_however_long_collections_may_take(self) -> None:
        self.check("out of memory", "(let grow ((all '())) (grow (cons 1 all)))",
                   options="max-heap=16m,excessive-ratio=100")

    def test_endless_recursion_stops_before_memory_is_gone(self) -> None:
        self.check("stack overflow", "(let dive () (list " + "0 " * 200 + "(dive)))", options="max-heap=2g")


if __name__ == "__main__":
    unittest.main()
