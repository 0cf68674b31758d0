"""Shaders that were written for some other program: made-up inputs, and given ones."""

import array

import png_files as png

from .case import FAULTS
from .test_render import HEAD, RenderCase

SCALE = """#version 460
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int EACH = 1;
layout(binding = 0) uniform Settings { float gain; } settings;
layout(binding = 1) readonly buffer Source { float source[]; };
layout(set = 1, binding = 0) writeonly buffer Result { float result[]; };
void main() {
    for (uint i = gl_GlobalInvocationID.x * EACH, n = 0; n < EACH && i < source.length(); ++i, ++n)
        result[i] = source[i] * settings.gain;
}"""


def floats(values):
    return array.array("f", values).tobytes()


class MadeUp(RenderCase):
    def test_every_kind_of_texture_is_visible(self):
        for declared, color in {
            "uniform sampler1D t": "texture(t, uv.x)",
            "uniform sampler2D t[3]": "texture(t[2], uv)",
            "uniform sampler2D t[]": "texture(t[nonuniformEXT(int(uv.x * 900))], uv)",
            "uniform sampler2DArray t": "texture(t, vec3(uv, 1))",
            "uniform sampler3D t": "texture(t, uv.xyx)",
            "uniform samplerCube t": "texture(t, vec3(uv - 0.5, 1))",
            "uniform sampler2DShadow t": "vec4(texture(t, vec3(uv, 0.5)))",
            "uniform usampler2D t": "vec4(texture(t, uv)) / 3.0",
            "uniform samplerBuffer t": "texelFetch(t, int(uv.x * 900))",
            "uniform texture2D t; layout(set = 3, binding = 0) uniform sampler s": (
                "texture(sampler2D(t, s), uv)"
            ),
            "layout(input_attachment_index = 0) uniform subpassInput t": "subpassLoad(t)",
            "layout(rgba16f) readonly uniform image2D t": "imageLoad(t, ivec2(gl_FragCoord))",
            "readonly buffer B { vec4 t[]; }": "t[int(uv.x * 900)]",
        }.items():
            with self.subTest(declared):
                extension = "#extension GL_EXT_nonuniform_qualifier : require\n"
                shader = self.fragment(f"{extension}layout(binding = 0) {declared};", color)
                if "t[]" in declared and "buffer" not in declared and not self.renders(shader):
                    self.assertIn("lacks", self.said)
                    continue
                picture = self.render(shader, size="16x16")
                self.assertGreater(len(set(picture.rgb[::3])), 1)
                self.assertIn("made up", self.said)

    def test_every_kind_of_fragment_input(self):
        declared = """layout(location = 0, component = 2) in vec2 more;
            layout(location = 1) in vec3 normal; layout(location = 2) flat in ivec2 cell;
            layout(location = 3) in mat2 basis; layout(location = 5) in float list[2];
            layout(location = 8) in Extra { vec4 tint; } extra;"""
        seen = ["more.x * 14", "length(normal) > 0.5", "cell.y", "list[1] * 14", "extra.tint.w"]
        self.assertEqual(self.numbers(declared, [*seen, "0", "0"])[:5], [1, 1, 0, 7, 1])

    def test_an_input_that_a_constant_sizes(self):
        declared = "layout(constant_id = 0) const int N = 1; layout(location = 1) in vec4 c[N];"
        self.assertEqual(self.numbers(declared, ["c[N - 1].w"], "--spec N=4"), [1])

    def test_blocks_are_harmless_and_can_be_given_in_part(self):
        declared = "layout(binding = 2) uniform Camera { mat4 view; float gain; int count; } eye;"
        seen = ["eye.view[1][1]", "eye.view[1][0]", "eye.gain", "eye.count"]
        self.assertEqual(self.numbers(declared, seen), [1, 0, 1, 4])
        for name in ("gain", "eye.gain", "Camera.gain", "0:2.gain"):
            self.assertEqual(self.numbers(declared, seen, f"--uniform {name}=9"), [1, 0, 9, 4])
            self.assertIn("made up: the rest of", self.said)
        self.assertIn("float gain", self.render("s.frag --uniform gian=1", status=1))

    def test_indices_far_out_of_range_do_no_harm(self):
        shader = self.write(
            "wild.comp",
            """#version 460
            layout(binding = 0) buffer B { uint cells[]; };
            shared uint near[4];
            void main() {
                uint far = (cells[0] + 1) * 400000000;
                near[far] = 1;
                cells[far] = cells[far + 1] + near[0];
            }""",
        )
        self.render(shader)
        self.assertIn("made up: B", self.said)

    def test_a_run_ends_at_its_time_limit(self):
        shader = self.write(
            "slow.comp",
            """#version 460
            layout(binding = 0) buffer B { float x; };
            void main() { for (int i = 0; i < 60000; ++i) x = sin(x + i); }""",
        )
        flags = f"{self.cpu_device()} --invocations 60000,60000 --time-limit 0.5"
        self.assertIn("past the limit of 0.5 s", self.render(shader, flags, status=1))

    def test_a_refusal_lists_every_obstacle(self):
        declared = """layout(set = 40, binding = 0) uniform sampler2D far;
            layout(binding = 0) uniform Huge { vec4 cells[100000000]; };"""
        said = self.render(self.fragment(declared, "cells[1] + texture(far, uv)"), status=1)
        self.assertRegex(said, "(?s)\n- it uses set 40.*\n- 'Huge' takes 1600000000 bytes")

    def test_another_output(self):
        more = (
            "layout(location = 1) out vec4 glow; void main() { pixel = vec4(0); glow = vec4(1); }"
        )
        shader = self.write("s.frag", HEAD + more)
        self.assertEqual(self.render(shader).at(0, 0), bytes(3))
        self.assertEqual(self.render(shader, "--location 1").at(0, 0), b"\xff" * 3)


class Given(RenderCase):
    def setUp(self):
        super().setUp()
        self.write("scale.comp", SCALE)
        self.write("in.bin", floats(range(100)))
        self.job = "scale.comp --spec 0=8 --uniform gain=2 --buffer source=in.bin"

    def test_buffers_in_and_out(self):
        for name in ("result", "Result", "1:0"):
            flags = f"--buffer-size {name}=400 --save {name}=out.bin"
            self.render(self.job, flags, "--spec EACH=4 --invocations '100 / EACH'")
            self.assertEqual((self.folder / "out.bin").read_bytes(), floats(range(0, 200, 2)))
            self.assertNotIn("made up", self.said)
        self.render(self.job, flags, "--invocations 9")
        self.assertEqual(
            (self.folder / "out.bin").read_bytes(), floats([*range(0, 32, 2), *[0] * 84])
        )

    def test_a_written_buffer_is_shown(self):
        picture = self.render(self.job, "--buffer-size result=400", size="10x10")
        self.assertEqual((picture.at(0, 0), picture.at(9, 9)), (bytes(3), b"\xff" * 3))

    def test_an_expected_buffer(self):
        self.write("right.bin", floats(range(0, 200, 2)))
        self.write("wrong.bin", floats([0, 2, 4.5, *range(6, 200, 2)]))
        self.render(self.job, "--expect result=right.bin")
        said = self.render(self.job, "--expect result=wrong.bin", status=1)
        self.assertIn("wrong in 1 of 100 numbers; byte 8 has 4, not 4.5", said)
        self.render(self.job, "--expect result=wrong.bin --tolerance 0.2")

    def test_a_buffer_reference_and_a_saved_image(self):
        declared = """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) readonly buffer Colors { vec4 all[]; };
            layout(push_constant) uniform P { Colors colors; };"""
        shader = self.fragment(declared, "colors.all[1]")
        self.write("colors.bin", floats([0, 0, 0, 0, 1, 0.2, 0, 1]))
        self.render(shader, "--buffer colors=colors.bin --save pixel=saved.png", size="1x1")
        self.assertEqual(
            png.decode_rgba((self.folder / "saved.png").read_bytes()), [[(255, 51, 0, 255)]]
        )

    def test_mistakes_name_their_cause(self):
        self.write("odd.bin", bytes(401))
        for flags, status, cause in [
            ("--buffer result=odd.bin", 1, "whole number of elements of 4 bytes"),
            ("--buffer result=absent.bin", 1, "No such file"),
            ("--buffer reslut=in.bin", 1, "The shader has: settings (0:0), Source"),
            ("--buffer-size source=8", 1, "400 bytes by in.bin, and 8 by --buffer-size"),
            ("--buffer-size result=many", 2, "NAME=BYTES"),
            ("--expect source=in.bin", 1, "only reads"),
            ("--save result=in.bin", 2, "also an input"),
            ("--invocations 'EAHC * 2'", 2, "EAHC"),
            ("--invocations 0", 1, "0 invocations in x"),
        ]:
            with self.subTest(flags):
                self.assertIn(cause, self.render(self.job, flags, status=status))

    def test_numbers_as_glsl_spells_them(self):
        shader = FAULTS / "number_spellings.frag"
        flags = "--spec I=+3 --spec U=0xFFu --spec F=7.0f --spec Bo=True"
        self.assertEqual(tuple(self.render(shader, flags).at(0, 0)), (3, 255, 7))
        self.assertIn("octal", self.render(shader, "--spec I=010", status=1))
