import re
from dataclasses import replace

from display import Display
from support import ChapterCase, fault
from vkcheck import read_ppm, write_ppm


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
        flags = f"--validate {self.cpu_device()} --large-block ubo --frames 2"
        output = self.run_program(self.app, flags, env=Display(self).env | fault("trace"))
        self.assertEqual(len(set(re.findall(r"^offset (\d+)", output, re.MULTILINE))), 4)


class Edges(ChapterCase):
    def test_only_a_device_with_coarse_edges_gets_the_wider_allowance(self):
        # The largest square's corners move by a twenty-fifth of a pixel, and then by most of one.
        for time, bits, status in [(0.0005, 8, 1), (0.0005, 4, 0), (0.01, 4, 1), (0, 3, 1)]:
            with self.subTest(time=time, bits=bits):
                self.render(self.lavapipe(), "--time", time)
                write_ppm(self.picture, replace(read_ppm(self.picture), subpixel_bits=bits))
                self.check(status=status)
