import json
import struct

from .case import SHADERS, VkconstCase, block_of, rows

EXPECTED = json.loads((SHADERS / "expected.json").read_text())
MEMBER = ("name", "type", "offset", "size")


def cut_to(shape, value):
    """`value` without the keys that `shape` does not have."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return {key: cut_to(shape[key], value[key]) for key in shape}
    if isinstance(shape, list) and isinstance(value, list) and len(shape) == len(value):
        return [cut_to(s, v) for s, v in zip(shape, value, strict=True)]
    return value


def without_names(value):
    if isinstance(value, dict):
        return {k: None if k == "name" else without_names(v) for k, v in value.items()}
    return [without_names(item) for item in value] if isinstance(value, list) else value


class Reflect(VkconstCase):
    def expect(self, file, expected):
        reflection = self.reflect(file)
        (entry,) = reflection["entry_points"]
        self.assertEqual(cut_to(expected, {**reflection, **entry}), expected)

    def test_known_traps_from_glsl(self):
        for name, expected in EXPECTED.items():
            with self.subTest(name):
                self.expect(SHADERS / name, expected)

    def test_known_traps_in_every_spirv_version_and_stripped(self):
        for minor, vulkan in enumerate(["1.0", "1.1", "1.1", "1.1", "1.2", "1.2", "1.3"]):
            for name, expected in EXPECTED.items():
                with self.subTest(name=name, version=f"1.{minor}"):
                    target = f"--target-env=vulkan{vulkan} --target-spv=spv1.{minor}"
                    self.run_program("glslc", target, SHADERS / name, "-o m.spv")
                    self.expect("m.spv", expected)
                    self.run_program("spirv-opt --skip-validation --strip-debug m.spv -o bare.spv")
                    self.expect("bare.spv", without_names(expected))

    def test_nesting_row_major_and_a_cyclic_reference(self):
        members = block_of(self.reflect(SHADERS / "nested.comp"))["members"]
        self.assertEqual(
            rows(members, *MEMBER),
            [
                ("head", "Node", 0, 8),
                ("lights", "Light[2]", 16, 64),
                ("skew", "mat2x3", 80, 24),
                ("grid", "int[2][3]", 104, 24),
            ],
        )
        self.assertEqual(rows(members[1]["members"], *MEMBER)[2], ("cone", "vec2", 32, 8))
        self.assertEqual(rows(members[2:3], "row_major", "matrix_stride"), [(True, 8)])

    def test_lengths_are_evaluated_and_every_width_has_its_default(self):
        reflection = self.reflect(SHADERS / "derived_sizes.comp")
        self.assertEqual(
            [member["type"] for member in block_of(reflection)["members"]],
            ["float[5]", "float[3]", "float[5]", "float[4]", "float[2]"],
        )
        self.assertEqual(
            rows(reflection["spec_constants"], "type", "default")[3:],
            [("int8_t", -3), ("uint64_t", 2**64 - 1), ("double", 1e-300), ("float16_t", 0.5)],
        )
        self.assertEqual(reflection["entry_points"][0]["workgroup_size_ids"], [0, None, None])

    def test_an_overlap_that_the_compiler_made_is_reported(self):
        source = (SHADERS / "derived_sizes.comp").read_text().replace("offset = 20", "offset = 4")
        shader = self.write("overlap.comp", source)
        self.assertIn("'taps' would end at byte 20", self.reflect(shader)["layout_problem"])
        self.assertIn("with the defaults, 'taps'", self.vkconst("reflect", shader))
        self.assertIn("no struct can match", self.vkconst("header", shader, status=1))

    def test_modules_in_the_styles_of_dxc_and_slang(self):
        dxc = self.reflect(self.assemble((SHADERS / "dxc_style.spvasm").read_text()))
        self.assertEqual(
            rows(block_of(dxc)["members"], *MEMBER),
            [("world", "mat3x4", 0, 64), ("gain", "float", 64, 4)],
        )
        self.assertEqual(rows(dxc["spec_constants"], "id", "name", "default"), [(2, "steps", 8)])

        module = self.assemble((SHADERS / "slang_style.spvasm").read_text())
        data = module.read_bytes()
        op_source = struct.pack("<II", 3 << 16 | 3, 0)
        self.assertIn(op_source, data)
        module.write_bytes(data.replace(op_source, struct.pack("<II", 3 << 16 | 3, 11)))
        slang = self.reflect(module)
        self.assertEqual(
            rows(block_of(slang)["members"], "name", "offset", "size"),
            [("world", 0, 64), ("next", 64, 8)],
        )
        self.assertEqual(slang["entry_points"][0]["workgroup_size"], [32, 1, 1])

    def test_each_entry_point_gets_the_block_that_it_reaches(self):
        module = self.assemble((SHADERS / "two_entry_points.spvasm").read_text())
        entries = self.reflect(module)["entry_points"]
        self.assertEqual(
            rows(entries, "name", "stage", "workgroup_size"),
            [
                ("first", "compute", [2, 3, 4]),
                ("second", "compute", [5, 1, 1]),
                ("third", "vertex", None),
            ],
        )
        blocks = [entry["push_constants"] for entry in entries]
        self.assertEqual([block and block["offset"] for block in blocks], [200, 0, None])
        self.assertIn("ends at byte 204, past the 128", self.vkconst("reflect", module))

    def test_unknown_instructions_and_the_other_byte_order(self):
        self.run_program("glslc", SHADERS / "vec3_alignment.frag", "-o m.spv")
        data = (self.folder / "m.spv").read_bytes()
        words = list(struct.unpack(f"<{len(data) // 4}I", data))
        words[5:5] = [3 << 16 | 60000, 1, 2]
        for order in "<>":
            changed = self.write("no-ending", struct.pack(f"{order}{len(words)}I", *words))
            self.assertEqual(self.reflect(changed), self.reflect("m.spv"))

    def test_the_table_marks_padding(self):
        table = self.vkconst("reflect", SHADERS / "vec3_alignment.frag")
        self.assertRegex(table, r"0 +4 +float gain\n +4 +12 +-- padding --\n +16 +12 +vec3 warm")
        self.assertNotIn("128", table)

    def test_stage_includes_and_macros(self):
        self.write("lib/type.glsl", "#define TYPE vec3")
        source = "#version 460\n#include <type.glsl>\n"
        source += "layout(push_constant) uniform P { TYPE a[N]; float b[ONE]; };\nvoid main() {}"
        self.write("shader.txt", source)
        members = block_of(self.reflect("--stage vert -Ilib -DN=2 -D ONE shader.txt"))["members"]
        self.assertEqual(rows(members, "type"), [("vec3[2]",), ("float[1]",)])
        self.assertIn("--stage", self.vkconst("reflect shader.txt", status=2))
