"""vkconst cost with no compiler. test_amd_compiler.py has the rest."""

import re

from support import NO_DRIVER

from .case import FAULTS, SHADERS, VkconstCase


class WithoutCompiler(VkconstCase):
    def test_it_gives_the_spirv_figures_and_says_so(self):
        shader = FAULTS / "same_picture_other_code.frag"
        report = self.report("cost", shader, env=NO_DRIVER)
        self.assertIn("only the SPIR-V is measured", self.said)
        off, on = report["variants"]
        self.assertEqual((off["constants"], off["statistics"]), ({"FOG": False}, {}))
        self.assertLess(off["spirv_bytes"], on["spirv_bytes"])
        self.assertLess(on["spirv_bytes"], report["run_time"]["spirv_bytes"])
        self.assertRegex(report["verdicts"]["FOG"], r"removes \d+% of the SPIR-V at false")
        self.assertIn(
            "is missing", self.vkconst("cost --gpu navi21", shader, env=NO_DRIVER, status=1)
        )

    def test_a_constant_that_changes_nothing(self):
        flags = "--spec NEVER_READ=1,2 --spec STRIPES=true,false"
        report = self.report("cost", SHADERS / "spec_bool_sparse_unused.frag", flags, env=NO_DRIVER)
        self.assertEqual([v["same_code_as"] for v in report["variants"]], [None, None, 0, 1])
        self.assertEqual(report["verdicts"]["NEVER_READ"], "changes nothing")
        self.assertRegex(self.said, "all of this is with .*SHIFT = -7")

    def test_constants_that_must_stay_constants(self):
        shader = self.write(
            "a.comp",
            """#version 460
            #extension GL_KHR_shader_subgroup_clustered : require
            layout(local_size_x_id = 0) in;
            layout(constant_id = 1) const int CELLS = 2;
            layout(constant_id = 2) const uint CLUSTER = 2;
            layout(constant_id = 3) const int OFFSET = 1;
            layout(constant_id = 4) const int GAIN = 1;
            layout(binding = 0) buffer B { float x[]; };
            layout(binding = 1) uniform sampler2D t;
            shared float cells[CELLS * 2];
            void main() {
                cells[int(x[0])] = textureLodOffset(t, vec2(0), 0, ivec2(OFFSET, 0)).x;
                x[1] = subgroupClusteredAdd(cells[1], 8) * GAIN * CLUSTER;
            }""",
        )
        # GLSL allows only a literal there, and SPIR-V any constant.
        text = self.run_program("glslc --target-env=vulkan1.3 -S -o -", shader)
        self.write("a.spvasm", re.sub(r"(ClusteredReduce \S+) \S+", r"\1 %CLUSTER", text))
        self.run_program("spirv-as --target-env vulkan1.3 a.spvasm -o a.spv")
        names = ["0", "CELLS", "CLUSTER", "OFFSET", "GAIN"]
        report = self.report("cost a.spv", *(f"--spec {n}=2,4" for n in names), env=NO_DRIVER)
        self.assertEqual(report["fixed"], names[:-1])
        self.assertIn("must be a constant", report["verdicts"]["CELLS"])

    def test_one_of_several_entry_points(self):
        module = self.assemble((SHADERS / "two_entry_points.spvasm").read_text())
        self.vkconst("cost --entry second", module, env=NO_DRIVER)
        self.assertIn(
            "first (compute), second (compute)",
            self.vkconst("cost", module, env=NO_DRIVER, status=1),
        )
