import os
import struct
from itertools import pairwise

from .case import SHADERS, VkconstCase

CLEAN = (SHADERS / "vec3_alignment.frag").read_text()
OPENING = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
"""
CLOSING = """%pointer = OpTypePointer PushConstant %block
%push = OpVariable %pointer PushConstant
%void = OpTypeVoid
%function = OpTypeFunction %void
%main = OpFunction %void None %function
%label = OpLabel
OpReturn
OpFunctionEnd
"""


class AsEditorsSaveIt(VkconstCase):
    def test_same_result_as_a_clean_file(self):
        clean = self.reflect(SHADERS / "vec3_alignment.frag")
        continued = CLEAN.replace("float gain", "float \\\n gain")
        for name, content in {
            "crlf.frag": continued.replace("\n", "\r\n").encode(),
            "cr.frag": CLEAN.replace("\n", "\r").encode(),
            "pasted.frag": CLEAN.replace("    ", "\u00a0\u200b ").encode(),
            "bom.frag": CLEAN.encode("utf-8-sig"),
            "latin1.frag": f"// café\n{CLEAN}".encode("latin-1"),
            "é ü/my shader.FRAG": f"{CLEAN}// naïve, no newline".encode(),
            "short.fs": CLEAN.encode(),
            "told.glsl": CLEAN.replace("450\n", "450\n#pragma shader_stage(fragment)\n").encode(),
            "double.frag.glsl": CLEAN.rstrip().encode(),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.reflect(self.write(name, content)), clean)
                self.write("é ü/body.glsl", content.replace(b"#version 450", b""))
                including = self.write("main.frag", '#version 450\n#include "é ü/body.glsl"')
                self.assertEqual(self.reflect(including), clean)


class Refusals(VkconstCase):
    def test_files_that_are_no_shader(self):
        for name, content, cause in [
            ("wide.frag", CLEAN.encode("utf-16"), "UTF-16"),
            ("wide-no-mark.frag", CLEAN.encode("utf-16-be"), "UTF-16"),
            ("nothing.frag", b"", "is empty"),
            ("nothing.spv", b"", "is empty"),
            ("text.spv", CLEAN, "wrong magic number"),
            (
                "lost.frag",
                '#version 460\n#include "gone.glsl"',
                "cannot find the include gone.glsl",
            ),
            ("self.frag", '#include "self.frag"', "include cycle"),
            ("twice.frag", '#include "twice.frag"\n' * 2, "include cycle"),
            ("a.hlsl", "float4 main() : SV_Target { return 1; }", "dxc -spirv"),
            ("a.slang", "void main() {}", "slangc"),
            ("bare.frag", "void main() { gl_FragColor = vec4(1); }", "no #version"),
            ("typo.frag", CLEAN.replace("glow.gain", "glow.gian"), "typo.frag:10: error"),
        ]:
            with self.subTest(name):
                self.assertIn(cause, self.refusal(self.write(name, content)))
        (self.folder / "dir.frag").mkdir()
        for command in ("reflect", "render"):
            self.assertIn("is a folder", self.vkconst(command, "dir.frag", status=1))
        self.assertIn("No such file", self.refusal("absent.frag"))

    def test_files_past_the_size_limits(self):
        for name, mebibytes in (("big.spv", 64), ("big.frag", 4)):
            os.truncate(self.write(name, ""), (mebibytes << 20) + 4)
            self.assertIn(f"limit of {mebibytes} MiB", self.refusal(name))
            (self.folder / name).unlink()

    def test_every_truncation_of_a_module(self):
        self.run_program("glslc", SHADERS / "per_stage_range.frag", "-o m.spv")
        whole = (self.folder / "m.spv").read_bytes()
        for length in [*range(4, len(whole), 4), len(whole) - 1]:
            self.assertIn("damaged SPIR-V", self.refusal(self.write("cut.spv", whole[:length])))
        zero_length = whole[:20] + struct.pack("<I", 17) + whole[24:]
        self.assertIn("is empty or cut short", self.refusal(self.write("zero.spv", zero_length)))

    def nested_structs(self, levels, members):
        names = ["%float", *(f"%s{i}" for i in range(levels - 1)), "%block"]
        text = OPENING
        for level, name in enumerate(names[1:]):
            for index in range(members):
                text += f"OpMemberDecorate {name} {index} Offset {index * 4 * members**level}\n"
        text += "%float = OpTypeFloat 32\n"
        for inner, name in pairwise(names):
            text += f"{name} = OpTypeStruct {f'{inner} ' * members}\n"
        return self.assemble(text + CLOSING)

    def test_nesting_up_to_the_limit_and_past_it(self):
        self.reflect(self.nested_structs(64, 1))
        self.assertIn("limit of 64 levels", self.refusal(self.nested_structs(65, 1)))

    def test_a_small_module_that_describes_a_billion_members(self):
        self.assertIn("limit of 65536 members", self.refusal(self.nested_structs(30, 2)))

    def test_an_array_of_four_billion(self):
        text = OPENING + "OpDecorate %array ArrayStride 4\nOpMemberDecorate %block 0 Offset 0\n"
        text += "%uint = OpTypeInt 32 0\n%length = OpConstant %uint 4000000000\n"
        text += "%array = OpTypeArray %uint %length\n%block = OpTypeStruct %array\n"
        self.assertIn("limit of 16 MiB", self.refusal(self.assemble(text + CLOSING)))

    def test_glsl_nested_or_chained_past_any_use(self):
        for body in ("(" * 200_000 + "1" + ")" * 200_000, "x" + "+x" * 500_000):
            source = f"#version 460\nvoid main() {{ int x = 1; x = {body}; }}"
            self.assertRegex(
                self.refusal(self.write("deep.frag", source)), "limit|does not compile"
            )
