"""Guile and the Scheme example, read by the JDK on PATH."""

import unittest

from recorded.case import EVERY_POLICY, under
from recorded.jdk import JDK
from recorded.programs import GUILE, SCHEME, ProgramCase


class Programs(ProgramCase):
    @under(*EVERY_POLICY)
    def test_jfr_print_and_the_xml_show_the_cycles_of_the_log(self) -> None:
        self.run_program(GUILE if self.setup.door == "boehm" else SCHEME)
        self.check_print(JDK)
        self.check_json(JDK)
        self.check_xml()


if __name__ == "__main__":
    unittest.main()
