from support import ChapterCase


class WholeQuilt(ChapterCase):
    def test_all_64_materials_in_all_16_states(self):
        self.assertIn("OK", self.render_and_check({}))
