import re

from display import Display
from support import ChapterCase, fault


class LargeBlock(ChapterCase):
    def test_the_limit_decides_and_both_ways_draw_the_same(self):
        said = self.render("--frames 5")
        automatic = self.picture.read_bytes()
        has_room = int(re.search(r"the push limit is (\d+)", said)[1]) >= 192
        self.assertIn("by push constants" if has_room else "by uniform buffer", said)

        self.assertIn("by uniform buffer", self.render("--frames 5 --large-block ubo"))
        self.assertEqual(self.picture.read_bytes(), automatic)
        if has_room:
            self.assertEqual(self.pixels("--frames 5 --large-block push"), automatic)
        else:
            self.assertIn("use --large-block ubo", self.render("--large-block push", status=1))

    def test_frames_in_flight_use_different_slices(self):
        flags = "--validate --device llvmpipe --large-block ubo --frames 2"
        output = self.run_program(self.app, flags, env=Display(self).env | fault("trace"))
        self.assertEqual(len(set(re.findall(r"^offset (\d+)", output, re.MULTILINE))), 4)
