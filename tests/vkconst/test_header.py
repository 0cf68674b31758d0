import os
from pathlib import Path

from .case import SHADERS, VkconstCase, block_of
from .test_bad_input import CLOSING, OPENING

NAMES = [
    "class", "", "", "a b", "a_b", "9lives", "NULL", "VK_TRUE", "UINT32_MAX", "Push", "kSize",
    "__x", "std", "padding4", "linux", "é", "x; }; int boom = *0; //\n#error \\", '"*/',
]  # fmt: skip


class HeaderCase(VkconstCase):
    def build_and_run(self, files, body, before=""):
        self.vkconst("header -o shaders.hpp", *files)
        self.write(
            "main.cpp",
            f'{before}#include "shaders.hpp"\n#include <cstdio>\n#include <type_traits>\n'
            f"int main() {{\n{body}}}\n",
        )
        compiler, vulkan = Path(os.environ["VKMINI_CXX"]), Path(os.environ["VKMINI_VULKAN_INCLUDE"])
        flags = "-std=gnu++17 -Wall -Wextra -Wpedantic -Werror main.cpp -o main"
        self.run_program(compiler, "-I", vulkan, flags)
        return self.run_program(self.folder / "main")


class Header(HeaderCase):
    def test_all_the_traps_in_one_header(self):
        files = [*SHADERS.glob("*.frag"), *SHADERS.glob("*.vert"), *SHADERS.glob("*.comp")]
        files += [
            files[0],
            self.assemble((SHADERS / "two_entry_points.spvasm").read_text(), "1 st"),
        ]
        self.build_and_run(
            files,
            """
            using namespace shaders;
            static_assert(offsetof(vec3_alignment_frag::Push, warm) == 16);
            static_assert(sizeof(mat3_column_padding_vert::Push::basis) == 48);
            static_assert(per_stage_range_frag::Push::kOffset == 64);
            static_assert(offsetof(per_stage_range_frag::Push, paint) == 16);
            static_assert(mixed_widths_odd_end_comp::Push::kSize == 36);
            static_assert(n1_st::Push_first::kOffset == 200);
            constexpr spec_bool_sparse_unused_frag::Constants defaults;
            static_assert(defaults.SHIFT == -7 && defaults.NEVER_READ == 4000000000u);
            static_assert(sizeof defaults.STRIPES == 4 && defaults.LEVEL == 0.25f);
            static_assert(spec_bool_sparse_unused_frag::kMapEntries[4].constantID == 1000);
            static_assert(derived_sizes_comp::Constants{}.FINE == 1e-300);
            """,
        )

    def test_a_member_that_starts_in_an_arrays_tail_padding(self):
        text = OPENING + 'OpMemberName %block 0 "a"\nOpMemberName %block 1 "b"\n'
        text += "OpDecorate %array ArrayStride 16\n"
        text += "OpMemberDecorate %block 0 Offset 0\nOpMemberDecorate %block 1 Offset 36\n"
        text += "%uint = OpTypeInt 32 0\n%three = OpConstant %uint 3\n"
        text += "%array = OpTypeArray %uint %three\n%block = OpTypeStruct %array %uint\n"
        self.build_and_run(
            [self.assemble(text + CLOSING)],
            """
            using shaders::module_spv::Push;
            static_assert(offsetof(Push, a_last) == 32 && offsetof(Push, b) == 36);
            """,
        )

    def test_names_stay_text(self):
        quoted = ['"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' for name in NAMES]
        names = decorations = types = ""
        for i, name in enumerate(quoted):
            names += f"OpMemberName %block {i} {name}\nOpName %c{i} {name}\nOpName %s{i} {name}\n"
            decorations += f"OpMemberDecorate %block {i} Offset {i * 8}\n"
            decorations += f"OpDecorate %c{i} SpecId {i}\nOpMemberDecorate %s{i} 0 Offset 0\n"
            types += f"%c{i} = OpSpecConstant %float 0x1p+128\n%s{i} = OpTypeStruct %float\n"
        block = "%block = OpTypeStruct " + " ".join(f"%s{i}" for i in range(len(NAMES))) + "\n"
        text = f"{OPENING}{names}{decorations}%float = OpTypeFloat 32\n{types}{block}{CLOSING}"
        module = self.assemble(text)

        reflection = self.reflect(module)
        self.assertEqual([m["name"] or "" for m in block_of(reflection)["members"]], NAMES)
        self.assertEqual(reflection["spec_constants"][0]["default"], "inf")
        self.assertNotIn("\n#error", self.vkconst("reflect", module))
        not_utf8 = self.write(
            "x\n#error.spv", module.read_bytes().replace("é".encode(), b"\xff\xfe")
        )
        self.reflect(not_utf8)
        self.build_and_run(
            [module, not_utf8], "static_assert(sizeof(shaders::module_spv::Push::class_) == 4);\n"
        )

    def test_an_input_is_never_overwritten(self):
        source = self.write("a.frag", (SHADERS / "vec3_alignment.frag").read_text())
        self.assertIn("also an input", self.vkconst("header a.frag -o ./a.frag", status=2))
        self.assertIn("#version", source.read_text())
