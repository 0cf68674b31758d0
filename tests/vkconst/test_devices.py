"""What a shader needs of a device, and what a driver may get wrong without a word."""

import json

from support import fault

from .case import FAULTS
from .test_render import HEAD, RenderCase

GREEN = bytes([0, 255, 0])
LOOPS = """layout(constant_id = 0) const int N = 1;
int rounds() {
    int count = 0;
    for (int i = 0; i < N; ++i) for (int j = 0; j < N; ++j) count += uv.x >= 0.0 ? 1 : 2;
    return count;
}
vec4 green() { if (rounds() != N * N) discard; return vec4(0, 1, 0, 1); }"""


class Needs(RenderCase):
    def right_or_refused(self, shader, color, need):
        if self.renders(shader):
            self.assertEqual(self.picture().at(0, 0), bytes(color))
        else:
            self.assertRegex(self.said, rf"lacks {need}, which .*{shader.name} needs")

    def test_a_need_is_met_or_named(self):
        self.right_or_refused(
            FAULTS / "subgroup_clustered.comp", [128] * 3, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"
        )
        self.right_or_refused(
            FAULTS / "uniform_control_flow.frag", [255] * 3, "shaderSubgroupUniformControlFlow"
        )

    def test_a_device_with_fewer_subgroup_operations_or_stages(self):
        shader = self.fragment(
            "#extension GL_KHR_shader_subgroup_vote : require", "vec4(subgroupAny(uv.x > 0))"
        )
        self.assertEqual(self.render(shader).at(0, 0), b"\xff" * 3)
        for lie, need in (("basic", "VOTE_BIT"), ("compute", "subgroupSupportedStages.fragment")):
            self.assertIn(need, self.render(shader, status=1, env=fault(f"{lie}-subgroups")))

    def test_an_extension_that_the_device_has_is_turned_on(self):
        shader = self.fragment(
            "#extension GL_ARB_shader_clock : require\nuvec2 t = clock2x32ARB();", "vec4(1)"
        )
        self.assertEqual(self.render(shader, self.lavapipe()).at(0, 0), b"\xff" * 3)

    def test_an_image_without_a_format_can_be_read(self):
        self.assertEqual(self.render(FAULTS / "read_without_format.comp").at(0, 0), b"\x80\0\0")

    def test_shared_memory_is_counted_with_padding(self):
        said = self.render(
            FAULTS / "shared_vec3_padding.comp", self.lavapipe(), "--spec N=2700", status=1
        )
        self.assertIn("would share 43200 bytes", said)

    def test_printf_prints_under_validation(self):
        self.render(FAULTS / "debug_printf.frag", "--push level=0.5")
        self.assertRegex(self.said, r"(?s)shader: .*level is 0\.5")


class Loops(RenderCase):
    def test_loops_run_whole_or_are_refused(self):
        compute = self.write(
            "s.comp",
            "#version 460\nlayout(binding = 0, rgba8) uniform image2D picture;\n"
            "#define uv vec2(gl_GlobalInvocationID)\n#define discard return vec4(0)\n"
            f"{LOOPS}\nvoid main() {{ imageStore(picture, ivec2(uv), green()); }}",
        )
        discarding = self.fragment(LOOPS, "green()")
        self.run_program("glslc --target-env=vulkan1.0", discarding, "-o old.spv")
        for shader in (FAULTS / "nested_loops.frag", discarding, "old.spv", compute):
            with self.subTest(shader):
                self.assertEqual(
                    self.render(shader, self.lavapipe(), "--spec N=254").at(0, 0), GREEN
                )
                if self.renders(shader, self.lavapipe(), "--spec N=256"):
                    self.assertEqual(self.picture().at(0, 0), GREEN)
                else:
                    self.assertIn("lavapipe cuts them short", self.said)

    def test_a_discard_or_return_inside_a_loop_costs_no_rounds(self):
        for leave in ("discard", "return"):
            shader = self.write(
                "s.frag",
                f"""{HEAD}layout(push_constant) uniform P {{ int count; }};
                void main() {{
                    for (int i = 0; i < count; ++i) if (uv.x < -float(i)) {leave};
                    pixel = vec4(0, 1, 0, 1);
                }}""",
            )
            self.assertEqual(
                self.render(shader, self.lavapipe(), "--push count=65000").at(0, 0), GREEN
            )


class Timing(RenderCase):
    def sweep(self, env):
        flags = "--spec N=1,2 --size 8x8 --validate --json"
        with (self.folder / "stdout").open("w+") as stdout:
            shader = FAULTS / "nested_loops.frag"
            self.said = self.vkconst(
                "sweep", shader, self.cpu_device(), flags, env=env, stdout=stdout
            )
            stdout.seek(0)
            return json.load(stdout)["variants"]

    def test_a_gpu_that_has_idled_is_woken_first(self):
        for variant in self.sweep(fault("sleepy-gpu", result=1 << 27)):
            self.assertEqual([variant["gpu_ms"], *variant["gpu_ms_quartiles"]], [1, 1, 1])

    def test_work_that_is_too_short_is_said_to_be(self):
        self.sweep(fault("instant"))
        self.assertIn("too short to time", self.said)

    def test_the_drivers_disk_cache_is_off(self):
        self.sweep(fault("trace") | {"MESA_SHADER_CACHE_DISABLE": "false"})
        self.assertIn("MESA_SHADER_CACHE_DISABLE=true", self.said)
