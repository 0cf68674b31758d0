import os
import struct
from functools import partial

import png_files as png
from display import Display
from support import BUILD, ROOT, VKCONST
from vkcheck import read_ppm

from .case import SHADERS, VkconstCase

HEAD = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
"""
EVERYTHING = """
struct Item { vec3 tint; float x; };
layout(push_constant) uniform P {
    mat2 basis; layout(row_major) mat2 rows; Item items[2]; bool flag; int8_t small;
    float16_t half_; uint64_t big; double fine; int grid[2][2]; MORE
};"""


class RenderCase(VkconstCase):
    def fragment(self, declarations, color):
        return self.write("s.frag", f"{HEAD}{declarations}\nvoid main() {{ pixel = {color}; }}")

    def render(self, *arguments, size="4x1", status=0, env=None):
        flags = f"render --validate --headless out.ppm --size {size}"
        self.said = self.vkconst(flags, *arguments, status=status, env=env)
        return self.said if status else self.picture()

    def renders(self, *arguments):
        """For what depends on the driver: whether it drew, or else refused."""
        (self.folder / "out.ppm").unlink(missing_ok=True)
        self.render(*arguments, status=(0, 1))
        return (self.folder / "out.ppm").exists()

    def picture(self):
        return read_ppm(self.folder / "out.ppm")

    def numbers(self, declarations, expressions, *flags):
        """What the shader sees, as whole numbers from 0 to 255."""
        table = f"float[]({', '.join(f'float({e})' for e in expressions)})"
        shader = self.fragment(declarations, f"vec4({table}[int(gl_FragCoord.x)] / 255.0)")
        return list(self.render(shader, *flags, size=f"{len(expressions)}x1").rgb[::3])


class Values(RenderCase):
    def test_uv_runs_from_the_top_left(self):
        picture = self.render(self.fragment("", "vec4(uv, 0, 1)"), size="2x2")
        self.assertEqual((picture.at(0, 0), picture.at(1, 0)), (b"\x40\x40\0", b"\xbf\x40\0"))

    def test_constants_by_name_and_id(self):
        declared = "".join(
            f"layout(constant_id = {i}) const {kind} C{i} = {kind}(9);"
            for i, kind in enumerate(["int", "float", "bool", "int8_t", "uint64_t", "uint"])
        )
        flags = (
            "--spec C0=-3 --spec 1=2 --spec C2=false --spec C3=-100 --spec C4=18446744073709551615"
        )
        seen = self.numbers(declared, ["-C0", "C1", "C2", "-C3", "C4 >> 56", "C5"], flags)
        self.assertEqual(seen, [3, 2, 0, 100, 255, 9])

    def test_every_kind_of_member_by_push_and_by_buffer(self):
        flags = """--push basis=1,2,3,4 --push rows=5,6,7,8 --push 'items[0]=1, 2, 3, 4'
            --push items[1].x=9 --push items[1].tint.g=10 --push flag=true --push small=-11
            --push half_=12 --push big=13000000000000 --push fine=1.4e1 --push grid[1]=15,16"""
        expected = {
            "basis[0][1]": 2, "rows[0][1]": 6, "rows[1][0]": 7, "items[0].x": 4, "items[1].x": 9,
            "items[1].tint.y": 10, "items[1].tint.x": 0, "flag": 1, "-small": 11, "half_": 12,
            "big / 1000000000000ul": 13, "fine": 14, "grid[1][1]": 16, "grid[0][1]": 0,
        }  # fmt: skip
        for more, by_buffer in (("", False), ("vec4 more[100];", True)):
            seen = self.numbers(EVERYTHING.replace("MORE", more), list(expected), flags)
            self.assertEqual(seen, list(expected.values()))
            self.assertIn("so zero: the rest of items, the rest of grid", self.said)
            self.assertEqual("go by uniform buffer" in self.said, by_buffer)

    def test_a_block_that_starts_late_and_one_that_a_constant_sizes(self):
        flags = "--push phase=0.5 --push paint=0.8,0.4,0,1"
        self.assertEqual(
            self.render(SHADERS / "per_stage_range.frag", flags).at(0, 0), b"\x66\x33\0"
        )
        sized = "layout(constant_id = 0) const int N = 1;"
        sized += "layout(push_constant) uniform P { int a[N]; };"
        self.assertEqual(
            self.numbers(sized, ["a[N - 1]", "N"], "--spec N=3 --push a=5,6,7"), [7, 3]
        )

    def test_mistakes_show_what_the_shader_has(self):
        declared = EVERYTHING.replace("MORE", "") + "layout(constant_id = 4) const int STEPS = 2;"
        shader = self.fragment(declared, "vec4(fine)")
        self.vkconst("render --size 1x1 --headless right.ppm", shader)
        for flags, cause in {
            "--push bases=1": "no such member",
            "--push items[2].x=1": "no such member",
            "--push basis=1,2,3": "takes 4 value",
            "--push small=128": "outside the range",
            "--push small=1.5": "give it an integer",
            "--push big=99999999999999999999": "outside the range",
            "--push half_=true": "real number",
            "--push fine=": "cannot be read as double",
            "--spec STEP=1": "no constant named",
            "--spec 5=1": "no constant with id",
            "--spec STEPS=1,2": "cannot be read as int",
            "--spec STEPS=3000000000": "outside the range",
        }.items():
            has = "Item\\[2\\] items { vec3 tint" if "push" in flags else "int STEPS = 2"
            self.assertRegex(
                self.render(shader, flags, status=1), f"{cause}.*\nThe shader has.*{has}"
            )
        self.assertIn("NAME=VALUE", self.render(shader, "--spec STEPS", status=2))
        self.assertFalse((self.folder / "out.ppm").exists())


class Inputs(RenderCase):
    def test_textures_in_any_set(self):
        self.write("a b.png", png.encode([[(10, 20, 30, 255)]]))
        self.write("c.ppm", b"P3 1 1 255 1 2 3")
        shader = self.fragment(
            "layout(binding = 3) uniform sampler2D a;"
            "layout(set = 2, binding = 1) uniform sampler2D c;",
            "texture(a, uv) + texture(c, uv)",
        )
        picture = self.render(shader, "--texture 'a=a b.png' --texture 1=c.ppm")
        self.assertEqual(tuple(picture.at(0, 0)), (11, 22, 33))
        self.render(shader, "--texture a=c.ppm")
        self.assertIn("made up: c", self.said)
        self.assertIn("a (0:3)", self.render(shader, "--texture b=c.ppm", status=1))

    def test_a_compute_shader_in_each_format(self):
        for layout in ("rgba8", "rgba16f", "rgba32f", "binding = 0"):
            shader = self.write(
                "s.comp",
                f"""#version 460
                layout(local_size_x_id = 0, local_size_y = 4) in;
                layout({layout}, binding = 0) uniform writeonly image2D picture;
                void main() {{
                    ivec2 at = ivec2(gl_GlobalInvocationID);
                    vec4 color = vec4(at, imageSize(picture).x, 255) / 255.0;
                    if (at.x > 0) imageStore(picture, at, color);
                }}""",
            )
            picture = self.render(shader, "--spec 0=8", size="13x7")
            self.assertEqual((tuple(picture.at(12, 6)), picture.at(0, 6)), ((12, 6, 13), bytes(3)))
        self.assertIn("workgroup would be", self.render(shader, "--spec 0=100000", status=1))

    def test_an_array_that_is_empty_only_by_default(self):
        shader = self.write(
            "s.comp",
            """#version 460
            layout(local_size_x_id = 0) in;
            layout(push_constant) uniform P { float level; };
            layout(rgba8, binding = 0) uniform image2D picture;
            shared float cells[gl_WorkGroupSize.x / 2];
            void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(level)); }""",
        )
        self.assertEqual(self.render(shader, "--spec 0=4 --push level=1").at(3, 0), b"\xff" * 3)
        self.assertIn("would have 0 elements", self.render(shader, status=1))
        self.assertIn("float level;", self.vkconst("header", shader))

    def test_an_entry_point_needs_only_its_own_bindings(self):
        self.fragment("", "vec4(1)")
        self.run_program("glslc --target-env=vulkan1.3 s.frag -o a.spv")
        self.fragment("layout(binding = 0) uniform U { vec4 color; };", "color")
        self.run_program("glslc --target-env=vulkan1.3 s.frag -o b.spv")
        other = (self.folder / "b.spv").read_bytes().replace(b"main", b"more")
        self.run_program(
            "spirv-link --target-env vulkan1.3 a.spv", self.write("b.spv", other), "-o both.spv"
        )
        self.assertIn("main (fragment), more (fragment)", self.render("both.spv", status=1))
        self.assertEqual(self.render("both.spv --entry main").at(0, 0), b"\xff" * 3)
        self.assertNotIn("made up", self.said)
        self.render("both.spv --entry more")
        self.assertIn("made up: U", self.said)

    def test_an_output_of_three_channels_is_opaque(self):
        self.write("s.frag", HEAD.replace("vec4", "vec3") + "void main() { pixel = vec3(1); }")
        self.vkconst("render s.frag --validate --size 1x1 --headless out.png")
        self.assertEqual(png.decode_rgba((self.folder / "out.png").read_bytes()), [[(255,) * 4]])

    def test_what_cannot_be_supplied_is_named(self):
        for declared, cause in {
            "float cells[1000000];": "past the limit of 65536",
            "layout(push_constant) uniform P { vec4 huge[500000]; };": "in a uniform buffer",
        }.items():
            self.assertIn(cause, self.render(self.fragment(declared, "vec4(1)"), status=1))
        lone = self.write(
            "s.geom",
            "#version 460\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}",
        )
        self.assertIn("a geometry shader cannot be run", self.render(lone, status=1))

    def test_a_spv_file_is_validated_whatever_its_language(self):
        self.run_program("glslc", self.fragment("", "vec4(1)"), "-o s.spv")
        data = (self.folder / "s.spv").read_bytes()
        glsl, slang = (struct.pack("<III", 3 << 16 | 3, language, 460) for language in (2, 11))
        self.assertIn(glsl, data)
        self.assertEqual(
            self.render(self.write("s.spv", data.replace(glsl, slang))).at(0, 0), b"\xff" * 3
        )
        no_return = data[:-8] + data[-4:]
        self.assertIn("not valid for Vulkan", self.render(self.write("s.spv", no_return), status=1))

    def test_help_has_an_example_and_devices_need_no_file(self):
        for command in (
            "reflect",
            "header",
            "render",
            "sweep",
            "tune",
            "cost",
            "freeze",
            "check",
            "compare",
            "cache",
        ):
            self.assertRegex(self.vkconst(command, "--help"), rf"Example:\s+vkconst {command} ")
        self.assertRegex(self.vkconst("render --list-devices"), "^0: ")
        self.assertRegex(self.vkconst("--version"), r"^vkconst \d+\.\d+")
        self.assertIn("no command", self.vkconst("draw", status=2))


class Watch(RenderCase):
    @staticmethod
    def wait_for_color(window, *color):
        window.wait_for(color, lambda: (s := window.screenshot()) and s.at(9, 9) == bytes(color))

    def test_saves_reload_and_a_broken_edit_keeps_the_picture(self):
        self.write("color.glsl", "#define COLOR vec4(1, 0, 0, 1)")
        shader = self.fragment('#include "color.glsl"', "COLOR")
        flags = f"render --watch --validate {self.cpu_device()} --size 200x100"
        window = Display(self).open(VKCONST, flags, shader)

        shows = partial(self.wait_for_color, window)
        shows(255, 0, 0)
        os.replace(self.write("new", "#define COLOR vec4(0, 1, 0, 1)"), self.folder / "color.glsl")
        shows(0, 255, 0)
        self.fragment('#include "later.glsl"', "COLOR")
        window.wait_for("the error", lambda: "later.glsl" in window.process.log.read_text())
        shows(0, 255, 0)
        self.write("later.glsl", "#define COLOR vec4(0, 0, 1, 1)")
        shows(0, 0, 255)
        window.close()

    def test_it_waits_for_a_broken_shader_and_reloads_a_texture(self):
        self.write("t.ppm", b"P3 1 1 255 1 2 3")
        declared = "layout(binding = 0) uniform sampler2D t;"
        flags = f"render --watch {self.cpu_device()} --size 200x100 --texture t={self.folder}/t.ppm"
        window = Display(self).open(VKCONST, flags, self.fragment(declared, "typo"))
        window.wait_for("the error", lambda: "typo" in window.process.log.read_text())
        self.fragment(declared, "texture(t, uv)")
        self.wait_for_color(window, 1, 2, 3)
        self.write("t.ppm", b"P3 1 1 255 4 5 6")
        self.wait_for_color(window, 4, 5, 6)
        window.close()


class ComputeInWindow(RenderCase):
    def test_the_image_follows_the_window(self):
        shader = self.write(
            "s.comp",
            """#version 460
            layout(local_size_x = 8, local_size_y = 8) in;
            layout(rgba8, binding = 0) uniform image2D picture;
            void main() {
                ivec2 at = ivec2(gl_GlobalInvocationID);
                imageStore(picture, at, vec4(vec2(at) / imageSize(picture), 0, 1));
            }""",
        )
        window = Display(self).open(VKCONST, f"render --validate {self.cpu_device()}", shader)
        window.wait_until_showing(self.render(shader, size="512x512"))
        window.do("windowsize", 600, 100)
        window.wait_until_showing(self.render(shader, size="600x100"))
        window.close()


class Cache(RenderCase):
    def test_ours_anothers_and_a_damaged_one(self):
        self.run_program(BUILD / "p23-pipelinecache/app", "--headless --variants 1 --cache-dir .")
        (ours,) = self.folder.glob("*.vkcache")
        self.assertIn("would load it", self.vkconst("cache", ours))
        said = self.vkconst("cache", ROOT / "tests/stored/format-1.vkcache", status=1)
        self.assertRegex(said, "(?s)10de:2330.*NvidiaProprietary.*would not load it")
        plain = struct.pack("<4I16s", 32, 1, 0x1002, 0x73BF, b"\xab" * 16)
        said = self.vkconst("cache", self.write("plain.bin", plain), status=1)
        self.assertRegex(said, "(?s)1002:73bf.*abababab.*another device")
        ours.write_bytes(ours.read_bytes()[:-1])
        self.assertIn("wrong length", self.vkconst("cache", ours, status=1))
