"""The verbose GC log against OMR's schema, which VerboseLog applies whenever it is there."""

import unittest

from recorded.case import EVERY_POLICY, skip_entry, under
from recorded.gallery import GalleryCase
from recorded.programs import GUILE, SCHEME, ProgramCase
from recorded.verbose import SCHEMA, lint


class Schema(GalleryCase, ProgramCase):
    def test_every_kind_of_stanza_is_valid(self) -> None:
        self.check_every_scene()

    @under(*EVERY_POLICY)
    def test_the_logs_of_real_programs_are_valid(self) -> None:
        self.run_program(GUILE if self.setup.door == "boehm" else SCHEME)
        self.check_xml()

    def test_a_foreign_attribute_would_be_noticed(self) -> None:
        self.record("verbose-gc=run.xml", "collect 1")
        path = self.folder / "run.xml"
        path.write_text(path.read_text().replace("<cycle-end ", '<cycle-end foreign="1" '))
        self.assertRaisesRegex(AssertionError, "foreign", lint, path)


if __name__ == "__main__":
    if not SCHEMA:
        skip_entry("LUCIDGC_TEST_VERBOSEGC_SCHEMA does not name OMR's schema for verbose GC logs")
    unittest.main()
