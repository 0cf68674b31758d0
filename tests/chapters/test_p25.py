import random
import re
import struct
from itertools import accumulate

import pixman
import png_files as png
from display import Display
from support import ChapterCase, fault
from vkcheck import blending, read_ppm

CORNERS = [0, 1, 63, 64, 127, 128, 254, 255]
PIPELINE = re.compile(r"^pipeline (with|destroyed)", re.MULTILINE)


def unit(pixel):
    return [channel / 255 for channel in pixel]


def awkward_pixels():
    """Every pair of corner values in a channel and in alpha, as greys and not; then random ones."""
    generator = random.Random(25)

    def around(value, alpha, grey):
        return (value, *(value if grey else generator.choice(CORNERS) for _ in range(2)), alpha)

    pairs = [
        (around(s, sa, greys & 1), around(b, ba, greys & 2))
        for s in CORNERS
        for b in CORNERS
        for sa, ba in [
            (255, 255),
            (255, 128),
            (128, 255),
            (77, 200),
            (0, 255),
            (255, 0),
            (1, 1),
            (0, 0),
        ]
        for greys in range(4)
    ]
    pairs += [(tuple(generator.randbytes(4)), tuple(generator.randbytes(4))) for _ in range(1024)]
    return zip(*pairs, strict=True)


class OwnPictures(ChapterCase):
    def blend(self, mode, source, backdrop, status=0):
        self.write("source.png", source)
        self.write("backdrop.png", backdrop)
        flags = "--validate --source source.png --backdrop backdrop.png --headless out.png --mode"
        output = self.run_program(self.app, flags, mode, status=status)
        return output if status else png.decode_rgba((self.folder / "out.png").read_bytes())

    def test_every_mode_against_the_w3c_formulas_and_pixman(self):
        source, backdrop = awkward_pixels()
        files = [
            png.encode([p[i : i + 64] for i in range(0, len(p), 64)]) for p in (source, backdrop)
        ]
        source, backdrop = list(map(unit, source)), list(map(unit, backdrop))
        premultiplied = [list(map(blending.premultiply, pixels)) for pixels in (source, backdrop)]
        self.assertEqual(len(blending.MODES), 30)
        for mode in blending.MODES:
            drawn = [blending.premultiply(unit(p)) for row in self.blend(mode, *files) for p in row]
            for oracle, expected in {
                "W3C": [blending.blend(mode, s, b) for s, b in zip(source, backdrop, strict=True)],
                "pixman": pixman.blend(mode, *premultiplied),
            }.items():
                off, index = max(
                    (abs(a - b) * 255, index)
                    for index, pixels in enumerate(zip(drawn, expected, strict=True))
                    for a, b in zip(*pixels, strict=True)
                )
                self.assertLessEqual(
                    off, 2, f"{mode}, {oracle}: {source[index]} on {backdrop[index]}"
                )

    def test_any_ordinary_png_loads_as_stored(self):
        levels = [[(x + y) % 4 for x in range(11)] for y in range(9)]

        def rows(pixel):
            return [[pixel(level) for level in row] for row in levels]

        grey = rows(lambda n: (n * 85, n * 85, n * 85, 255))
        color = rows(lambda n: (n * 85, 10, 200, 255 - n * 80))
        palette = png.chunk(b"PLTE", bytes(c for n in range(4) for c in (n * 85, 10, 200)))
        palette += png.chunk(b"tRNS", bytes(255 - n * 80 for n in range(4)))
        linear = png.chunk(b"gAMA", struct.pack(">I", 100000))
        wide = [[tuple(c * 257 for c in pixel) for pixel in row] for row in color]
        for name, file, expected in [
            ("grey, 2 bits", png.encode(rows(lambda n: (n,)), png.GREY, 2), grey),
            ("grey, 16 bits", png.encode(rows(lambda n: (n * 21845,)), png.GREY, 16), grey),
            ("grey and alpha", png.encode(rows(lambda n: (n * 85, 255)), png.GREY_ALPHA), grey),
            ("RGB", png.encode(rows(lambda n: (n * 85,) * 3), png.RGB), grey),
            ("palette", png.encode(rows(lambda n: (n,)), png.PALETTE, 4, extra=palette), color),
            ("16 bits", png.encode(wide, depth=16), color),
            ("interlaced", png.encode(color, interlaced=True), color),
            ("with a gamma", png.encode(color, extra=linear), color),
        ]:
            with self.subTest(name):
                self.assertEqual(self.blend("source", file, png.encode(grey)), expected)

    def test_the_result_has_the_backdrops_size(self):
        red, blue = (255, 0, 0, 255), (0, 0, 255, 255)
        drawn = self.blend("source-over", png.encode([[red] * 3]), png.encode([[blue] * 2] * 2))
        self.assertEqual(drawn, [[red, red], [blue, blue]])
        self.render("--source source.png --backdrop backdrop.png --mode xor")
        self.assertEqual(read_ppm(self.picture).at(0, 0), bytes([204] * 3))

    def test_a_damaged_or_oversized_png_is_refused(self):
        good = png.encode([[(1, 2, 3, 4)] * 8] * 8)
        for bad, cause in [
            (good[:-20], "cut short"),
            (good[:45] + b"\xff" + good[46:], "damaged"),
            (png.encode([[(0,) * 4]], size=(100_000, 100_000)), "limit of 16384"),
            (png.encode([[(0,) * 4]], size=(2**31 - 1, 1)), "limit of 16384"),
            (png.encode([[(0,) * 4]], size=(16_000, 16_000)), "too short"),
            (b"\xff\xd8\xff\xe0 a JPEG", "neither PNG nor PPM"),
            (b"", "empty"),
        ]:
            self.assertRegex(self.blend("xor", bad, good, status=1), f"source.png: .*{cause}")
        self.assertFalse((self.folder / "out.png").exists())

    def test_wrong_usage(self):
        self.assertIn("give both", self.render("--source a.png", status=2))
        self.assertIn("color-dodge", self.render("--mode dodge", status=2))
        self.write("out.ppm", "mine")
        self.assertIn("also an input", self.render("--source out.ppm --backdrop out.ppm", status=2))


class Reloading(ChapterCase):
    def test_old_pipelines_outlive_their_frames_and_no_longer(self):
        flags = "--validate --reload --mode xor --frames 8", self.cpu_device()
        said = self.run_program(self.app, *flags, env=Display(self).env | fault("trace"))
        alive = list(accumulate(1 if w == "with" else -1 for w in re.findall(PIPELINE, said)))
        self.assertEqual(said.count("pipeline with"), 8)  # none is found again by an old handle
        self.assertEqual((max(alive), alive[-1]), (3, 0))

    def test_the_picture_is_the_same(self):
        self.render("--reload --frames 3")
        self.check()
