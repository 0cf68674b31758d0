"""No "ok" without evidence: all that a shader writes is compared, as it wrote it."""

import math
import struct

from . import npy
from .case import FAULTS, VkconstCase, statuses
from .test_inputs import floats

OK_WRONG = ["ok", "wrong"]
RESULT = "layout(binding = 1) writeonly buffer B { float b[]; };"


class Precision(VkconstCase):
    def test_values_past_white_differ(self):
        for shader in ("bright.frag", "bright.comp"):
            flags = (FAULTS / shader, "--spec LIGHTS=32,8,1 --size 32x32")
            self.assertEqual(self.verdicts(*flags), ["ok", "wrong", "wrong"])
            variants = self.report("sweep", *flags)["variants"]
            self.assertEqual([variant["same_as"] for variant in variants], [None] * 3)

    def test_they_are_saved_as_they_were_written(self):
        flags = (FAULTS / "bright.frag", "--spec LIGHTS=1 --size 1x3")
        self.run_once(*flags, "--save radiance=r.npy")
        kind, shape, values = npy.decode(self.folder / "r.npy")
        self.assertEqual((kind, shape), ("<f4", (3, 1, 4)))
        self.assertAlmostEqual(values[4], 1.5 + 0.5 * math.sin(0.5), 3)
        self.run_once(*flags, "--expect radiance=r.npy")
        self.assertIn("r.png is clipped", self.run_once(*flags, "--save radiance=r.png"))
        # All of that picture is white, so it cannot be the only witness.
        flags = "--spec LIGHTS=1,8 --size 1x3 --expect radiance=r.png"
        self.assertEqual(self.verdicts(FAULTS / "bright.frag", flags), OK_WRONG)

    def test_every_output_and_the_depth_are_compared(self):
        shader = FAULTS / "second_output.frag"
        self.assertEqual(self.verdicts(shader, "--spec CHEAP=false,true --size 8x8"), OK_WRONG)
        for declared, output in [
            ("", "gl_FragDepth"),
            ("layout(location = 3) out float more;", "more"),
            ("layout(location = 1) out uvec2 more[2];", "more[1].y"),
            ("layout(location = 0, index = 1) out vec4 more;", "more.a"),
        ]:
            with self.subTest(declared):
                value = "uint(gl_FragCoord.x) + K" if "uvec" in declared else "0.5 * K"
                source = f"""#version 460
                    layout(constant_id = 0) const int K = 0;
                    layout(location = 0) out vec4 pixel; {declared}
                    void main() {{ pixel = gl_FragCoord; {output} = {value}; }}"""
                shader = self.write("s.frag", source)
                self.assertEqual(self.verdicts(shader, "--spec K=0,1 --size 4x4"), OK_WRONG)

    def test_writes_through_an_integer_address_are_compared(self):
        report = self.report("tune", FAULTS / "integer_address.comp", "--spec K=2,3")
        self.assertEqual(statuses(report), OK_WRONG)
        self.assertIn("byte 4 has 3, not 2", report["variants"][1]["reason"])

    def test_one_large_value_does_not_excuse_the_small_ones(self):
        shader = self.kernel(RESULT, "b[i] = i == 0 ? 0.44 : 1e-6 * (1 + i % 7) * (K + 1);")
        self.assertEqual(self.verdicts(shader, "--spec K=0,1"), OK_WRONG)

    def test_the_default_tolerance_suits_the_type(self):
        terms = struct.unpack("64e", struct.pack("64e", *(i / 16 - 2 for i in range(64))))
        self.write("a.npy", npy.encode(terms, "<f2"))
        job = (FAULTS / "half_floats.comp", "--spec 0=16 --buffer a=a.npy --expect b=b.npy")
        for error, status in [(1.001, 0), (1.01, 1)]:
            self.write("b.npy", npy.encode([math.exp(x) * error for x in terms], "<f2"))
            self.verdicts(*job, status=status)
        doubles = "layout(binding = 0) writeonly buffer B { double b[]; };"
        shader = self.kernel(doubles, "b[i] = i + K * 1e-7lf;")
        self.assertEqual(self.verdicts(shader, "--spec K=0,1"), OK_WRONG)

    def test_an_image_matches_the_picture_that_was_saved_of_it(self):
        for layout in ("rgba16f", "rgba16", "r11f_g11f_b10f", "rgb10_a2", "r8"):
            with self.subTest(layout):
                shader = self.kernel(
                    f"layout(binding = 0, {layout}) writeonly uniform image2D picture;",
                    "imageStore(picture, ivec2(i, 0), vec4(i / 71.0, 0.3, K / 9.0, 1) + K / 9.0);",
                )
                said = self.run_once(shader, "--size 64x1 --save picture=p.png", status=(0, 1))
                if "has no such image" not in said:
                    flags = "--size 64x1 --expect picture=p.png --spec K=0,1"
                    self.assertEqual(self.verdicts(shader, flags), OK_WRONG)

    def test_a_buffer_is_compared_by_the_view_that_was_named(self):
        self.write("a.bin", floats(i / 64 + 1 for i in range(64)))
        job = (
            FAULTS / "two_views.comp",
            "--spec WIDE=false,true --invocations 16 --buffer a=a.bin",
        )
        self.write("d.bin", floats(math.exp(i / 64 + 1) * 1.00001 for i in range(64)))
        self.assertEqual(self.verdicts(*job, "--expect d=d.bin"), ["ok", "ok"])
        report = self.report("tune", *job, "--expect dw=d.bin", status=1)
        self.assertRegex(report["variants"][0]["reason"], r"has \d{10}, not \d{10}")


class Unwritten(VkconstCase):
    def test_it_is_wrong_even_where_the_answer_is_zero(self):
        terms = [(-1) ** i * (i + 1) / 7 for i in range(128)]
        self.write("x.bin", floats(terms))
        self.write("y.bin", floats(max(x, 0) for x in terms))
        job = (FAULTS / "relu.comp", "--spec SKIP=false,true")
        for flags in ("--buffer x=x.bin --expect y=y.bin", "--buffer x=x.bin", ""):
            self.assertEqual(self.verdicts(*job, flags), OK_WRONG)
        self.write("zeros.bin", bytes(512))
        flags = "--buffer x=x.bin --buffer y=zeros.bin --expect y=y.bin"
        self.assertEqual(self.verdicts(*job, flags), ["ok", "ok"])

    def test_it_is_wrong_even_where_the_answer_is_tiny(self):
        self.write("a.bin", floats([10.85, *(i % 5 / 9 for i in range(65535))]))
        flags = "--spec SKIP=false,true --push total=117000 --buffer a=a.bin"
        self.assertEqual(self.verdicts(FAULTS / "softmax.comp", flags), OK_WRONG)

    def test_in_an_image_and_in_a_buffer_that_is_read_back(self):
        image = "layout(binding = 0, r32f) writeonly uniform image2D picture;"
        shader = self.kernel(image, "if (i >= K) imageStore(picture, ivec2(i, 0), vec4(i));")
        self.assertEqual(self.verdicts(shader, "--spec K=0,1 --size 64x1"), OK_WRONG)
        scratch = "layout(binding = 0) buffer B { float b[]; };"
        shader = self.kernel(scratch, "if (i >= K) { b[i] = i; b[i] *= 2; }")
        flags = "--spec K=0,1 --buffer-size b=256 --invocations 64"
        self.assertEqual(self.verdicts(shader, flags), OK_WRONG)

    def test_a_buffer_that_is_added_into_starts_at_zero(self):
        self.write("b.bin", struct.pack("4I", 0, 1, 2, 0))
        for body in ("atomicAdd(b[i], i);", "b[i] += i;", "b[i] = max(b[i], i);"):
            shader = self.kernel(
                "layout(binding = 0) buffer B { uint b[]; };", f"if (i < 3) {body}"
            )
            self.assertEqual(self.verdicts(shader, "--expect b=b.bin --invocations 4"), ["ok"])

    def test_a_counter_beside_it_changes_nothing(self):
        self.write("b.bin", struct.pack("5I", 4, 0, 1, 2, 3))
        declared = "layout(binding = 0) buffer B { uint count; uint b[]; };"
        shader = self.kernel(declared, "if (i < 4) { atomicAdd(count, 1); if (i >= K) b[i] = i; }")
        self.assertEqual(self.verdicts(shader, "--spec K=0,1 --expect B=b.bin"), OK_WRONG)

    def test_a_counter_starts_at_zero_without_a_size(self):
        shader = self.kernel(
            "layout(binding = 0) buffer B { uint b[2]; };", "atomicAdd(b[i % 2], 1);"
        )
        self.run_once(shader, "--invocations 64 --save b=b.npy")
        self.assertEqual(npy.decode(self.folder / "b.npy")[2], [32, 32])

    def test_a_reference_that_wrote_less_crowns_nothing(self):
        shader = self.kernel(RESULT, "if (i < K) b[i] = i;")
        report = self.report("tune", shader, "--spec K=10,4096", status=1)
        self.assertEqual((report["best"], statuses(report)), (None, ["wrong"]))
        self.assertIn("writes what the reference leaves unwritten", self.said)
        flags = "--spec PER=1,4 --invocations 1024"
        self.assertIn(
            "leaves unwritten",
            self.vkconst("tune", FAULTS / "several_for_each.comp", flags, status=1),
        )


class NoEvidence(VkconstCase):
    def test_tune_names_the_likely_input(self):
        for shader, flags, why, note in [
            ("writes_nothing.comp", "", "(?s)writes nothing.*--push: n", "not given, so zero: n"),
            ("all_nan.comp", "--push scale=1", "(?s)NaN.*made up.*: A", "made up: A"),
        ]:
            report = self.report("tune", FAULTS / shader, "--spec TERMS=64,8,1", flags, status=1)
            self.assertEqual((report["best"], report["variants"]), (None, []))
            self.assertRegex(self.said, why)
            self.assertIn(note, report["notes"])

    def test_zeros_and_one_value_everywhere(self):
        for value, why in [("gain * i", "only zeros"), ("1 + gain * i", "same value everywhere")]:
            pushed = "layout(push_constant) uniform P { float gain; };"
            shader = self.kernel(pushed + RESULT, f"b[i] = {value};")
            self.assertIn(why, self.vkconst("tune", shader, "--spec K=0,1", status=1))
            for flags in ("--allow-flat", "--push gain=1"):
                self.assertEqual(self.verdicts(shader, "--spec K=0,1", flags), ["ok", "ok"])

    def test_sweep(self):
        job = ("sweep", FAULTS / "writes_nothing.comp", "--spec TERMS=64,8")
        self.assertRegex(self.vkconst(*job, status=1), "(?s)writes nothing.*--push: n")
        self.assertFalse((self.folder / "sweep.png").exists())
        self.assertEqual(self.report(*job, "--push n=64")["notes"][0], "made up: A")

    def test_nan_is_not_drawn_as_black(self):
        job = (FAULTS / "nan.frag", self.cpu_device())  # a GPU's driver may take x / x for 1
        self.assertRegex(self.run_once(*job, status=1), "(?s)NaN.*roughness")
        self.assertIn("are NaN", self.run_once(*job, "--allow-flat"))
        self.assertNotIn("NaN", self.run_once(*job, "--push roughness=1"))

    def test_a_flat_picture_is_no_test(self):
        for job in [(FAULTS / "nan.frag", "--push roughness=1"), (FAULTS / "bright.frag",)]:
            self.assertIn("--allow-flat", self.run_once(*job, "--prove", status=1))
            self.run_once(*job, "--prove --allow-flat")

    def test_a_cpus_times_give_no_ratio(self):
        job = ("sweep", FAULTS / "cheap_branch.frag", "--spec HEAVY=false,true", self.cpu_device())
        self.assertIsNone(self.report(*job)["run_time"]["over_specialized"])
        said = self.vkconst(*job)
        self.assertNotIn("times as long", said)
        self.assertIn("say nothing about a GPU", said)


class MadeUpInputs(VkconstCase):
    def test_buffers_differ_and_do_not_repeat(self):
        shader = FAULTS / "wrong_index.comp"
        self.assertEqual(self.verdicts(shader, "--spec FAST=false,true"), OK_WRONG)
        self.run_once(shader, "--save a=a.npy --save b=b.npy")
        a, b = (npy.decode(self.folder / name)[2] for name in ("a.npy", "b.npy"))
        self.assertGreater(len({*a, *b}), 0.99 * 2 * 4096)

    def test_so_do_members_images_layers_and_fragment_inputs(self):
        for declared, right, wrong in [
            ("layout(binding = 0) uniform U { float x, y; };", "vec4(x)", "vec4(y)"),
            ("layout(binding = 0) uniform U { mat4 m; };", "m[0]", "transpose(m)[0]"),
            (
                "layout(binding = 0) uniform sampler2D t[2];",
                "texture(t[0], uv)",
                "texture(t[1], uv)",
            ),
            (
                "layout(binding = 0) uniform sampler2DArray t;",
                "texture(t, vec3(uv, 0))",
                "texture(t, vec3(uv, 3))",
            ),
            ("layout(location = 1) in vec2 other;", "uv.xyxy", "other.xyxy"),
        ]:
            with self.subTest(declared):
                source = f"""#version 460
                    layout(constant_id = 0) const bool WRONG = false; {declared}
                    layout(location = 0) in vec2 uv; layout(location = 0) out vec4 pixel;
                    void main() {{ pixel = uv.x * (WRONG ? {wrong} : {right}); }}"""
                shader = self.write("s.frag", source)
                self.assertEqual(self.verdicts(shader, "--spec 0=false,true --size 8x8"), OK_WRONG)

    def test_what_is_changed_in_place_is_not_left_at_zero(self):
        for declared, body, flags in [
            (
                "layout(binding = 0) buffer A { float a[]; };",
                "a[i] = a[i] * K + i;",
                "--buffer-size a=256",
            ),
            (
                "layout(binding = 0, r32f) uniform image2D a;",
                "imageStore(a, ivec2(i, 0), imageLoad(a, ivec2(i, 0)) * K + i);",
                "--size 64x1",
            ),
        ]:
            shader = self.kernel(declared, body)
            self.assertEqual(self.verdicts(shader, "--spec K=2,3", flags), OK_WRONG)
            self.assertIn("start as zeros", self.run_once(shader, flags))

    def test_tame_matrices_differ_too(self):
        source = "layout(binding = 0) readonly buffer A { mat2 a[]; };"
        shader = self.kernel(source + RESULT, "b[i] = sqrt(a[K == 0 ? i : 0][0][1]) + i;")
        self.assertEqual(self.verdicts(shader, "--spec K=0,1"), OK_WRONG)

    def test_a_shader_that_needs_positive_numbers_gets_them(self):
        source = "layout(binding = 0) readonly buffer A { float a[]; };"
        shader = self.kernel(source + RESULT, "b[i] = sqrt(a[i]) + K;")
        self.assertEqual(self.verdicts(shader, "--spec K=0,1"), OK_WRONG)

    def test_invocations_past_the_end_leave_the_last_element_alone(self):
        flags = "--spec 0=64 --invocations 5000 --save b=b.npy"
        self.run_once(FAULTS / "rounded_up.comp", flags)
        self.assertEqual(npy.decode(self.folder / "b.npy")[2], list(range(5000)))


class TheJob(VkconstCase):
    def test_it_covers_the_data(self):
        self.write("a.bin", floats(range(100000)))
        self.run_once(FAULTS / "doubles_in_place.comp", "--buffer a=a.bin --save a=out.bin")
        self.assertEqual((self.folder / "out.bin").read_bytes(), floats(range(0, 200000, 2)))
        flags = "--spec PER=1,4,32 --buffer a=a.bin"
        self.assertEqual(self.verdicts(FAULTS / "several_for_each.comp", flags), ["ok"] * 3)

    def test_or_its_size_is_asked_for(self):
        self.write("a.bin", floats(range(8192)))
        in_place = "layout(binding = 0) buffer A { float a[]; };"
        shader = self.kernel(in_place, "if (i % 4 == 0) a[i / 4] *= 2;")
        for command in ("render --headless out.ppm", "sweep", "tune"):
            said = self.vkconst(command, shader, "--buffer a=a.bin", status=1)
            self.assertIn("give --invocations", said)
            self.vkconst(command, shader, "--buffer a=a.bin --invocations 32768")

    def test_also_for_fixed_arrays_rows_and_longer_results(self):
        self.write("a.bin", floats(range(1, 8193)))
        job = "--buffer a=a.bin --save b=b.npy"
        source = "layout(binding = 0) readonly buffer A { float a[8192]; };" + RESULT
        self.run_once(self.kernel(source, "b[i] = a[i];"), job)
        self.assertEqual(npy.decode(self.folder / "b.npy")[2], list(range(1, 8193)))
        for body, flag in [
            (
                "uint at = gl_GlobalInvocationID.y * 64 + i; if (i < 64) b[at] = a[at];",
                "--invocations",
            ),
            ("b[2 * i] = b[2 * i + 1] = a[i];", "--buffer-size"),
        ]:
            self.assertIn(f"give {flag}", self.run_once(self.kernel(source, body), job, status=1))

    def test_the_order_of_atomics_is_not_taken_for_a_short_job(self):
        self.write("a.bin", floats(range(1 << 18)))
        declared = """layout(binding = 0) readonly buffer A { float a[]; };
            layout(binding = 2) buffer C { uint count; };"""
        body = "if (i < a.length() && i % 2 == 1) b[atomicAdd(count, 1)] = a[i];"
        self.run_once(self.kernel(declared + RESULT, body), "--buffer a=a.bin --save count=c.npy")
        self.assertEqual(npy.decode(self.folder / "c.npy")[2][0], 1 << 17)

    def test_frames_go_on_from_each_other(self):
        self.write("a.bin", floats([1, 2]))
        flags = "--buffer a=a.bin --frames 3 --save a=out.bin"
        self.run_once(FAULTS / "doubles_in_place.comp", flags)
        self.assertEqual((self.folder / "out.bin").read_bytes(), floats([8, 16]))
