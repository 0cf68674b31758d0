"""What reflect and header say of bindings, inputs and whole programs."""

import shutil

from support import ROOT

from .case import FAULTS, SHADERS, block_of, rows
from .test_header import HeaderCase

CUBE = [ROOT / "docs/examples/cube.vert", ROOT / "docs/examples/cube.frag"]
KINDS = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Body { vec3 at; float16_t mass; };
layout(binding = 0) uniform Camera { mat4 view; } cameras[2];
layout(binding = 1) readonly buffer Bodies { uint count; Body bodies[]; };
layout(set = 2, binding = 0) uniform texture2D pages[];
layout(set = 2, binding = 1) uniform sampler plain;
layout(set = 2, binding = 2) uniform samplerCubeShadow shadow;
layout(set = 2, binding = 3, r32ui) uniform uimage3D counts;
layout(set = 2, binding = 4) uniform samplerBuffer table;
layout(set = 2, binding = 5, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 3) flat in ivec2 cell;
layout(location = 1) out vec4 ink;
void main() { ink = vec4(bodies[cell.x].mass); }
"""


class Reflection(HeaderCase):
    def test_every_kind_of_binding(self):
        reflection = self.reflect(self.write("kinds.frag", KINDS))
        (entry,) = reflection["entry_points"]
        self.assertEqual(
            rows(entry["descriptors"], "name", "set", "binding", "kind", "count"),
            [
                ("cameras", 0, 0, "uniform_buffer", 2),
                (None, 0, 1, "storage_buffer", 1),
                ("pages", 2, 0, "sampled_image", 1),
                ("plain", 2, 1, "sampler", 1),
                ("shadow", 2, 2, "combined_image_sampler", 1),
                ("counts", 2, 3, "storage_image", 1),
                ("table", 2, 4, "uniform_texel_buffer", 1),
                ("earlier", 2, 5, "input_attachment", 1),
            ],
        )
        bodies = entry["descriptors"][1]["block"]["members"][1]
        self.assertEqual(
            (bodies["offset"], bodies["array"]), (16, [{"length": None, "stride": 16}])
        )
        self.assertEqual(rows(entry["inputs"], "name", "type", "location"), [("cell", "ivec2", 3)])
        self.assertEqual(rows(entry["outputs"], "name", "location"), [("ink", 1)])
        self.assertIn("storageBuffer16BitAccess", reflection["needs"])

    def test_a_folder_gives_each_file_its_result(self):
        self.write("all/a.frag", KINDS)
        self.write("all/deeper/b.comp", "#version 460\nvoid main() { typo; }")
        self.write("all/notes.txt", "no shader")
        good, bad = self.report("reflect all", status=1)
        self.assertEqual(good, {"file": "all/a.frag", **self.reflect("all/a.frag")})
        self.assertIn("b.comp:2: error", bad["error"])

    def test_a_scalar_inside_a_matrixs_padding(self):
        module = self.assemble((FAULTS / "scalar_inside_matrix_padding.spvasm").read_text())
        self.assertEqual(rows(block_of(self.reflect(module))["members"], "offset"), [(0,), (44,)])
        self.assertIn("8 bytes of padding", self.vkconst("reflect", module))

    def test_a_workgroup_that_is_computed(self):
        source = FAULTS / "workgroup_from_expression.spvasm"
        self.run_program("spirv-as --target-env vulkan1.3", source, "-o m.spv")
        (entry,) = self.reflect("m.spv")["entry_points"]
        self.assertEqual(entry["workgroup_size"], [8, 4, 1])
        self.assertEqual(entry["workgroup_size_depends_on"], [[3], [3], []])

    def test_both_defaults_of_one_id_are_shown(self):
        (constant,) = self.reflect(FAULTS / "one_id_two_defaults.comp")["spec_constants"]
        self.assertEqual({constant["default"], constant["other_default"]}, {1, 64})


class Structs(HeaderCase):
    def test_blocks_and_run_time_arrays(self):
        names = ("uniform_block", "one_struct_twice", "constant_sizes_push_array")
        self.build_and_run(
            [
                self.write("kinds.frag", KINDS),
                FAULTS / "one_id_two_defaults.comp",
                *(FAULTS / f"{name}.frag" for name in names),
            ],
            """
            using namespace shaders;
            using uniform_block_frag::Camera;
            static_assert(offsetof(Camera, exposure) == 12 && sizeof(Camera::weights) == 64);
            using kinds_frag::Bodies;
            static_assert(Bodies::kBinding == 1 && kinds_frag::counts::kSet == 2);
            static_assert(Bodies::kArrayOffset == 16 && Bodies::kArrayStride == 16);
            static_assert(sizeof(Bodies::ArrayElement) == 16);
            static_assert(offsetof(Bodies::ArrayElement, mass) == 12);
            using Lights = one_struct_twice_frag::Push;
            static_assert(std::is_same_v<decltype(Lights::key), decltype(Lights::fill)>);
            static_assert(constant_sizes_push_array_frag::Constants::N == 2);
            static_assert(constant_sizes_push_array_frag::kMapEntries.empty());
            static_assert(one_id_two_defaults_comp::kMapEntries.empty());
            static_assert(one_id_two_defaults_comp::kAllMapEntries[0].constantID == 2);
            """,
        )

    def test_after_headers_that_define_its_names(self):
        source = (FAULTS / "names_that_are_macros.frag").read_text()
        source = source.replace("int stdin;", "int stdin; float M_SQRT2, far, min, IN, ERROR;")
        windows = "".join(f"#define {name}\n" for name in ("near", "far", "IN", "OUT", "ERROR"))
        self.build_and_run(
            [self.write("a.frag", source)],
            "static_assert(sizeof(shaders::a_frag::Push) == 48 && None == 0 && min(1, 2) == 1);\n",
            before="#include <X11/Xlib.h>\n#include <cmath>\n#include <type_traits>\n"
            f"#include <cstdio>\n#include <limits>\n{windows}#define min(a, b) a\n",
        )


class Programs(HeaderCase):
    def test_ranges_bindings_attributes_and_code(self):
        self.build_and_run(
            [*CUBE, "--program cube --embed --namespace my::game"],
            """
            using namespace my::game::cube;
            static_assert(offsetof(Push, tint) == 64 && Push::kSize == 76);
            static_assert(kPushRanges[1].stageFlags == VK_SHADER_STAGE_FRAGMENT_BIT);
            static_assert(kPushRanges[1].offset == 64 && kPushRanges[1].size == 12);
            static_assert(kSetLayouts[0].bindingCount == 2);
            static_assert(kSet0Bindings[0].stageFlags == VK_SHADER_STAGE_VERTEX_BIT);
            static_assert(kVertexAttributes[2].format == VK_FORMAT_R32G32_SFLOAT);
            static_assert(kVertexAttributes[2].offset == offsetof(Vertex, uv));
            std::FILE* file = std::fopen("embedded.spv", "wb");
            std::fwrite(fragment::kSpirv, 1, sizeof fragment::kSpirv, file);
            std::fclose(file);
            """,
        )
        self.run_program("spirv-val --target-env vulkan1.3 embedded.spv")
        self.assertEqual(self.reflect("embedded.spv"), self.reflect(CUBE[1]))

    def test_stages_that_disagree(self):
        said = self.vkconst("header --program p", *FAULTS.glob("conflicting_blocks.*"), status=1)
        self.assertRegex(said, "(?s)disagree(?=.*mat4 place)(?=.*ivec4 tint)")
        vertex, fragment = (path.read_text() for path in CUBE)
        self.write("a.vert", vertex)
        self.write("a.frag", fragment.replace("binding = 1", "binding = 0"))
        said = self.vkconst("header --program p a.vert a.frag", status=1)
        self.assertRegex(said, "set 0, binding 0 is 'scene'.* and 'paint'")
        self.write("a.frag", fragment.replace("in float light", "flat in int light"))
        said = self.vkconst("header --program p a.vert a.frag", status=1)
        self.assertRegex(said, "disagree about location 1.*float light.*int light")


class Names(HeaderCase):
    def test_a_name_depends_on_its_own_file_alone(self):
        said = self.vkconst("header", *FAULTS.glob("same_file_name/*/shader.frag"), status=2)
        self.assertRegex(said, "would both be shader_frag.*--namespace")
        for name in ("海.frag", "空.frag"):
            shutil.copy(SHADERS / "vec3_alignment.frag", self.folder / name)

        def namespaces(files):
            lines = self.vkconst("header", files).splitlines()
            return [line for line in lines if line.startswith("namespace")]

        apart = namespaces("海.frag") + namespaces("空.frag")
        self.assertEqual(len(set(apart)), 2)
        self.assertEqual(namespaces("空.frag 海.frag"), apart[::-1])
        self.assertIn("C++ name", self.vkconst("header 海.frag --namespace 'a;b'", status=2))

    def test_outputs(self):
        for name in ("a.frag", "b:c.frag"):
            shutil.copy(SHADERS / "vec3_alignment.frag", self.folder / name)
        self.assertIn("is a shader", self.vkconst("header -o a.frag b:c.frag", status=2))
        self.assertIn("#version", (self.folder / "a.frag").read_text())
        self.assertEqual(self.vkconst("header a.frag -o -"), self.vkconst("header a.frag"))
        self.vkconst("header b:c.frag -o out.hpp --depfile out.d")
        self.assertIn(r"b\:c.frag", (self.folder / "out.d").read_text())
