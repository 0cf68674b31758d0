import png_files as png
from vkcheck import read_ppm

from .case import VkconstCase

PIXELS = bytes([10, 13, 32, 35, 9, 255])  # the first five look like white space or a comment
CLEAN = b"P6\n2 1\n255\n" + PIXELS


class Compare(VkconstCase):
    def compare(self, expected, actual, flags="", status=0):
        files = self.write("expected", expected), self.write("actual", actual)
        return self.vkconst("compare", *files, flags, status=status)

    def test_files_from_other_programs(self):
        for other in [
            b"P6 2 1 255 " + PIXELS,
            b"P6\n# a comment\n2\t 1 # another\n255\n" + PIXELS + b"\n",
            b"P6\r\n2 1\r\n255\r\n" + PIXELS,
            b"P6\r2 1\r255\r" + PIXELS,
            b"P6#c\n2#c\n1#c\n255#c\n" + PIXELS,
            b"P6 2 1 65535\n" + bytes(byte for byte in PIXELS for _ in range(2)),
            b"P3\n2 1\n255\n10 13 32 # one\n35 9 255",
            png.encode([[(10, 13, 32, 0), (35, 9, 255, 7)]]),
        ]:
            self.assertIn("largest difference 0", self.compare(CLEAN, other))

    def test_a_difference_names_the_count_and_the_worst_pixel(self):
        other = b"P6\n2 1\n255\n" + bytes([12, 13, 32, 35, 9, 250])
        said = self.compare(CLEAN, other, "--diff d.ppm", status=1)
        self.assertRegex(said, r"2 of 2 pixels.*\(1, 0\), off by 5: expected \(35, 9, 255\)")
        self.assertEqual(read_ppm(self.folder / "d.ppm").rgb[:12], PIXELS + other[-6:])
        self.assertIn("1 of 2", self.compare(CLEAN, other, "--tolerance 4", status=1))
        self.compare(CLEAN, other, "--tolerance 5")
        self.assertIn("is 1x2", self.compare(CLEAN, b"P6 1 2 255 " + PIXELS, status=1))
        self.compare(png.encode([[(0, 0, 0, 0)]]), png.encode([[(0, 0, 0, 9)]]), status=1)

    def test_an_earlier_difference_picture_does_not_stay(self):
        for other in (b"P6 1 2 255 " + PIXELS, b"damaged"):
            self.compare(CLEAN, CLEAN, "--diff d.ppm")
            self.compare(CLEAN, other, "--diff d.ppm", status=1)
            self.assertFalse((self.folder / "d.ppm").exists())

    def test_alpha_that_was_not_compared_is_said(self):
        for alpha, said in ((7, True), (255, False)):
            other = png.encode([[(10, 13, 32, 255), (35, 9, 255, alpha)]])
            self.assertEqual("alpha was not compared" in self.compare(CLEAN, other), said)

    def test_bad_files_name_their_cause(self):
        for bad, cause in [
            (CLEAN[:-1], "cut short"),
            (CLEAN + b"more", "after its pixels"),
            (b"P6 2", "cut short"),
            (b"P6 -2 1 255 ", "where a number belongs"),
            (b"P6 0 0 255 ", "no pixels"),
            (b"P6 99999 99999 255 ", "limit of 16384"),
            (b"P3 1 1 9 1 2 10", "above its maximum"),
            (b"GIF89a", "neither PNG nor PPM"),
        ]:
            self.assertRegex(self.compare(CLEAN, bad, status=1), f"actual: .*{cause}")
