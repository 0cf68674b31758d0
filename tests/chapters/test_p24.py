import re

from support import ChapterCase


class Spirv(ChapterCase):
    def test_the_annotated_module(self):
        output = self.render()
        for instruction in [
            "OpMemberDecorate %Glow 0 ColMajor",
            "OpMemberDecorate %Glow 0 MatrixStride 8",
            "OpMemberDecorate %Glow 2 Offset 32",
            "OpDecorate %Glow Block",
            "%Glow = OpTypeStruct",
            "OpTypePointer PushConstant %Glow",
            "%glow = OpVariable",
            "OpAccessChain %_ptr_PushConstant_v3float %glow %int_2",
            "OpLoad %v3float",
            "OpDecorate %RINGS SpecId 3",
            "%GAIN = OpSpecConstant %float 0.25",
        ]:
            self.assertIn(instruction, output)

    def test_freezing_removes_the_branch_and_only_a_dead_body(self):
        for flags, body_goes in (("", True), ("--rings", False)):
            output = self.render(flags)
            before, after = map(int, re.search(r"instructions: (\d+) -> (\d+)", output).groups())
            self.assertLess(after, before)
            self.assertIn("conditional branches: 1 -> 0", output)
            self.assertEqual("Fract" in output, body_goes)

    def test_each_mistake_is_caught(self):
        for mistake, message in {
            "padding": "NaiveGlow.inner is at byte 20 in C++ and at byte 32 in the shader",
            "id": "no constant with id 5",
            "type": "cannot set GAIN: its type is float, and 1 is an integer",
        }.items():
            self.assertIn(message, self.render("--mistake", mistake, status=1))
