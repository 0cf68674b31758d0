from support import ChapterCase


class Transitions(ChapterCase):
    def test_check_counts_three_and_seven(self):
        self.assertIn("left 3, right 7", self.render_and_check({}))
