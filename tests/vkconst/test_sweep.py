from support import NO_DRIVER, ROOT
from vkcheck import read_ppm

from .case import FAULTS, VkconstCase, rows

RINGS = ROOT / "docs/examples/rings.frag"
SIX = "--validate --spec RINGS=0,2,4 --spec SQUARE=true,false --push tint=1,0,0 --size 80x20"


class Sweep(VkconstCase):
    def test_each_tile_is_what_render_draws(self):
        variants = self.report("sweep", RINGS, SIX, "--headless s.ppm")["variants"]
        self.assertIn("[6/6] RINGS=4 SQUARE=false", self.said)
        self.assertEqual([v["same_as"] for v in variants], [None, 0, None, None, None, None])
        sheet = read_ppm(self.folder / "s.ppm")
        for index, variant in enumerate(variants):
            rings, square = index // 2 * 2, index % 2 == 0
            self.assertEqual(variant["constants"], {"RINGS": rings, "SQUARE": square})
            self.assertLessEqual({"compile_ms", "gpu_ms"}, set(variant))
            flags = f"--spec RINGS={rings} --spec SQUARE={str(square).lower()} --push tint=1,0,0"
            self.vkconst("render", RINGS, flags, "--size 80x20 --headless t.ppm")
            left, top = 10 + index % 3 * 90, 40 + index // 3 * 60
            tile = b"".join(sheet.at(left + x, top + y) for y in range(20) for x in range(80))
            self.assertEqual(tile, read_ppm(self.folder / "t.ppm").rgb)

    def test_the_table_and_the_default_name(self):
        self.assertIn("RINGS=0 SQUARE=false  (same code as #0)", self.vkconst("sweep", RINGS, SIX))
        (self.folder / "sweep.png").unlink()
        self.vkconst("sweep", RINGS, SIX, "--headless")
        self.assertEqual([file.name for file in self.folder.iterdir()], ["sweep.png"])

    def test_the_same_picture_from_other_code(self):
        said = self.vkconst(
            "sweep", FAULTS / "same_picture_other_code.frag", "--spec FOG=true,false"
        )
        self.assertIn("FOG=false  (same picture as #0, from other code)", said)

    def test_buffers_that_differ_only_in_scale_differ(self):
        source = """#version 460
            layout(local_size_x_id = 0) in;
            layout(constant_id = 1) const int SCALE = 1;
            layout(binding = 0) writeonly buffer B { int x[]; };
            void main() { x[gl_GlobalInvocationID.x] = SCALE * int(gl_GlobalInvocationID.x); }"""
        report = self.report("sweep", self.write("a.comp", source), "--spec SCALE=1,2 --spec 0=4,8")
        self.assertEqual([v["same_as"] for v in report["variants"]], [None, 0, None, 2])
        self.assertEqual((report["fixed"], report["run_time"]["draws_the_same"]), (["0"], True))

    def test_a_variant_that_cannot_run_is_skipped(self):
        flags = "--spec 0=4,64 --spec 1=2,32"
        variants = self.report("sweep", FAULTS / "workgroup_past_limit.comp", flags)["variants"]
        self.assertEqual(rows(variants, "status"), [("ok",)] * 3 + [("skipped",)])
        self.assertIn("64x32x1", variants[3]["reason"])

    def test_refusals_come_before_any_work(self):
        many = "--spec RINGS=" + ",".join(map(str, range(129))) + " --spec SQUARE=true,false"
        for flags, status, cause in [
            (many, 2, "258 combinations are past the limit of 256"),
            ("--spec RINGS=1,2 --size 9000x10", 2, "smaller --size"),
            ("--spec RINGS=1,2,x", 1, "'x' cannot be read"),
            ("--spec RINGS=1 --spec 0=2", 1, "given twice"),
        ]:
            self.assertIn(cause, self.vkconst("sweep", RINGS, flags, status=status, env=NO_DRIVER))
