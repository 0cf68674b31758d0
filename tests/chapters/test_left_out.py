"""Stands in for the tests of a chapter that could not be built here."""

import os

from support import BUILD, Case


class LeftOut(Case):
    def test_the_whole_chapter(self):
        self.lacks((BUILD / "left-out" / os.environ["VKMINI_CHAPTER"]).read_text())
