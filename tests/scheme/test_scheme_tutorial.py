"""The code in docs/tutorial.md compiles, and prints what the page says."""

import os
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from running import BUILD, run

SOURCE = Path(__file__).resolve().parents[2]
PAGE = (SOURCE / "docs/tutorial.md").read_text(encoding="utf-8")
CHECKING = "verify,poison,collect-every=1"


def blocks(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)


def with_mistake(difference: str) -> str:
    """The program after a change of one line, given as a diff."""
    right, wrong = (line[1:] for line in difference.splitlines())
    program = "".join(blocks("c"))
    assert program.count(right) == 1, right
    return program.replace(right, wrong)


def without_addresses(message: str) -> str:
    return " ".join(re.sub(r"0x[0-9a-f]+", "ADDRESS", message).split())


class Tutorial(unittest.TestCase):
    def build(self, program: str) -> Path:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        runtime = Path(directory.name, "runtime")
        runtime.with_suffix(".c").write_text(program, encoding="utf-8")
        subprocess.run([os.environ["CC"], "-O2", "-Wall", "-Wextra", "-Werror", f"-I{SOURCE}/include",
                        f"{runtime}.c", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-llucidgc",
                        "-pthread", "-o", runtime], check=True)
        return runtime

    def test_the_program_prints_what_is_quoted(self) -> None:
        runtime = self.build("".join(blocks("c")))
        for options in "", "policy=optthruput", CHECKING:
            with self.subTest(options=options):
                result = run(runtime, options=options)
                self.assertEqual((result.returncode, result.stderr), (0, ""))
                self.assertEqual(result.stdout, blocks("text")[0])

    def test_verify_reports_each_mistake_as_quoted(self) -> None:
        self.assertIn(f"LUCIDGC_OPTIONS={CHECKING} ", PAGE)
        self.assertEqual((len(blocks("diff")), len(blocks("text"))), (2, 3))
        for difference, message in zip(blocks("diff"), blocks("text")[1:]):
            with self.subTest(difference=difference):
                result = run(self.build(with_mistake(difference)), options=CHECKING)
                self.assertEqual(result.returncode, -signal.SIGABRT)
                self.assertEqual(without_addresses(result.stderr), without_addresses(message))


if __name__ == "__main__":
    unittest.main()
