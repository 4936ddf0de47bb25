"""lucidgc jvm -- PROGRAM, and what a leak under it leaves."""

import unittest
from pathlib import Path

from agent_recordings import FAILED, USAGE, findings_in
from hotspot.case import only
from hotspot.jdks import AGENT, BUILD, COMMAND
from shop_case import AWKWARD, ShopCase


class Starting(ShopCase):
    def printer(self, name: str) -> Path:
        path = self.folder / name
        path.write_text('#!/bin/sh\nprintf "%s\\n" "$JAVA_TOOL_OPTIONS" "$@"\n')
        path.chmod(0o755)
        return path

    def test_java_gets_only_the_given_options_as_its_first_argument(self) -> None:
        java = self.printer("java")
        self.assertEqual(self.output("jvm", java, "-jar", "a b").splitlines(),
                         ["", f"-agentpath:{AGENT}", "-jar", "a b"])
        printed = self.output("jvm", "--include", "a.*", "--sites", "off", "--include=byte[]", "--jfr",
                              "%p.jfr", "--exclude", "b", "--exclude", "off", "--", java)
        self.assertEqual(printed.strip(), f"-agentpath:{AGENT}=jfr={self.folder}/%p.jfr,"
                                          "include=a.*:byte[],exclude=off,sites=off")

    def test_mistakes_are_refused_before_anything_starts(self) -> None:
        java = self.printer("java")
        for flags, status, message in [
            (["--max-heap=1g"], USAGE, '"lucidgc jvm --help" lists'),
            (["--alert-heap", "101"], USAGE, "from 1 to 100"),
            (["--census-method=guess"], USAGE, "try auto or jvmti"),
            (["--jfr-max-size=1g", "--disk-limit=1g"], USAGE, "above a third of disk-limit"),
            (["--jfr", "-"], USAGE, "cannot be a stream"),
            (["--jfr", "missing/a.jfr"], FAILED, "cannot write the jfr file"),
            (["--incidents", "java"], FAILED, "Not a directory"),
            (["--attach", "2147483647"], USAGE, "takes no program"),
            (["--attach"], USAGE, "needs a process ID"),
        ]:
            self.assert_refuses(self.attempt("jvm", *flags, "--", java), status, message)
        self.assert_refuses(self.attempt("jvm", "--sites"), USAGE, "no program given")
        self.assert_refuses(self.attempt("jvm", "no-such-java"), 127, "command not found")
        self.assert_refuses(self.attempt("jvm", java, command=self.install("a=b")), FAILED, 'without "="')
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a=b", "java"])

    def test_the_help_and_the_manual_page_have_the_agents_options(self) -> None:
        page = (BUILD / "share/man/man1/lucidgc.1").read_text().replace("\\-", "-")
        facts = {"policy", "max-heap", "method"}
        keys = self.config(self.shop(COMMAND, "jvm", *self.java())).keys() - facts
        self.assertIn("alert-heap", keys)
        for text in (self.output("jvm", "--help"), page):
            self.assertEqual([key for key in keys if f"--{key}" not in text], [])

    def test_awkward_paths_reach_the_agent_directly_and_through_a_script(self) -> None:
        command = self.install(AWKWARD.replace("=", ""))
        for number, wrapper in enumerate([(), ("sh", "-c", 'cd /; exec "$@"', "sh")]):
            name = f"{AWKWARD}{number}.jfr"
            jvm = self.shop(command, "jvm", "--jfr", name, "--", *wrapper, *self.java())
            self.assertEqual(jvm.do(123), "123")
            jvm.ctl("census")
            self.assertEqual(jvm.finish().status, 0)
            self.assertEqual(self.orders(name), 123)

    def test_a_script_keeps_the_variables_other_options(self) -> None:
        jvm = self.spawn([COMMAND, "jvm", "env", *self.java(), "flags"], JAVA_TOOL_OPTIONS="-Dkept=1")
        self.assertEqual(jvm.finish().output.splitlines()[:2], ["-Dkept=1", f"-agentpath:{AGENT}"])

    def test_a_tool_of_the_jdk_gets_the_agent_without_the_variable(self) -> None:
        outcome = self.attempt("jvm", "--jfr", "tool.jfr", "--", "javac", "-J-Xmx32m", "-version")
        self.assertEqual(outcome.status, 0, outcome)
        self.assertNotIn("JAVA_TOOL_OPTIONS", outcome.errors)
        self.assertIn("javac", self.json("summary", "tool.jfr")["process"]["program"])

    def test_the_report_of_a_fatal_leak_names_the_class_and_its_holder(self) -> None:
        outcome = self.attempt("jvm", "--", *self.java("-XX:+ExitOnOutOfMemoryError"), "leak")
        self.assertEqual(outcome.status, 3, outcome)
        kind, text = findings_in(self.output("report", only(self.folder.glob("*.tar"))))[0]
        self.assertEqual(kind, "incident")
        self.assertIn("byte[] in shop.Order, held by java.lang.Object[] in java.util.ArrayList, "
                      "in a static field of shop.Main", text)


if __name__ == "__main__":
    unittest.main()
