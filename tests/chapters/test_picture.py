"""Every chapter: render with validation, and check."""

from support import ChapterCase


class Picture(ChapterCase):
    def test_default_picture(self):
        self.assertIn("OK", self.render_and_check({}))

    def test_other_flags(self):
        for case in self.plan["right"]:
            with self.subTest(case):
                self.assertIn("OK", self.render_and_check(case))
