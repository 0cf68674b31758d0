"""A frozen module computes what the specialized one does, and has no dead code."""

import random
import struct

from .case import FAULTS, VkconstCase
from .random_constants import NUMBERS, RandomShader

DECAL = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const {kind} N = {kind}(1);
layout(constant_id = 1) const bool OPEN = true;
layout(binding = 0) uniform sampler2D decal;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
bool isOn({kind} n) {{ if (n == {kind}(0)) return false; return true; }}
void main() {{ color = vec4(uv, 0, 1); {use} color *= texture(decal, uv); }}
"""

# GLSL has no switch on other than 32 bits.
SWITCH = """
OpCapability Shader
OpCapability Int{bits}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %selector SpecId 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%narrow = OpTypeInt {bits} 1
%uint = OpTypeInt 32 0
%workgroup = OpConstant %uint 2
%none = OpConstant %uint 0
%selector = OpSpecConstant %narrow 0
%main = OpFunction %void None %function
%start = OpLabel
OpSelectionMerge %end None
OpSwitch %selector %end 1 %end {case} %taken
%taken = OpLabel
OpControlBarrier %workgroup %workgroup %none
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
"""

COOPERATIVE = """#version 450
#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const int N = 8;
layout(binding = 0) buffer Kept { float kept[]; };
layout(binding = 1) buffer Dead { float dead[]; };
#define Matrix fcoopmatNV<32, gl_ScopeSubgroup, N, N>
void main() {
    Matrix m = Matrix(kept[0]) + Matrix(1.0);
    if (N < 16) dead[0] = m[0];
    coopMatStoreNV(m, kept, 0, N, false);
}
"""

COUNTER = """#version 460
layout(local_size_x = 1) in;
layout(constant_id = 0) const int STEP = 1;
layout(binding = 0) writeonly buffer B { int b[]; };
int total;
int add(bool resets) { if (resets) total = 0; total += STEP; return total; }
void main() { b[0] = add(true); b[1] = add(false); }
"""

OP_EXTENSION, OP_CAPABILITY = 10, 17
AFTER_FIRST_CAPABILITY = 28


def spec_flags(values):
    return " ".join(f"--spec {name}={value}" for name, value in values.items())


class FreezeCase(VkconstCase):
    def freeze(self, shader, flags):
        """A note would mean that the optimizer was given up on."""
        self.assertEqual(self.vkconst("freeze", shader, flags, "-o frozen.spv"), "")
        self.run_program("spirv-val --target-env vulkan1.3 frozen.spv")
        return self.folder / "frozen.spv"

    def written(self, shader, buffer, size, flags=""):
        saving = f"--buffer-size {buffer}={size} --save {buffer}=saved.bin"
        self.vkconst("render", shader, flags, saving, "--invocations 1 --headless out.ppm")
        return (self.folder / "saved.bin").read_bytes()

    def listing(self, module):
        return self.run_program("spirv-dis", module)

    def bindings(self, shader, flags):
        return self.listing(self.freeze(shader, flags)).count(" Binding ")


class Results(FreezeCase):
    def test_a_negated_quotient(self):
        frozen = self.freeze(FAULTS / "negated_quotient.comp", "--spec TILE=3")
        written = self.written(frozen, "b", 12, "--push size=17")
        self.assertEqual(struct.unpack("<3i", written), (-5, -8, -5))

    def test_narrow_numbers_packed_into_a_word(self):
        flags = "--spec A=-2 --spec B=5 --spec C=-1"
        frozen = self.freeze(FAULTS / "narrow_bitcast.comp", flags)
        self.assertEqual(struct.unpack("<2I", self.written(frozen, "y", 8)), (0x5FFFE, 0x40302FF))
        self.vkconst("cost", FAULTS / "narrow_bitcast.comp", flags)

    def test_a_global_outlives_a_call_that_is_not_inlined(self):
        self.run_program("glslc", self.write("a.comp", COUNTER), "-o a.spv")
        text = self.listing("a.spv").replace("OpFunction %int None", "OpFunction %int DontInline")
        frozen = self.freeze(self.assemble(text), "--spec STEP=3")
        self.assertIn("OpFunctionCall", self.listing(frozen))
        self.assertEqual(struct.unpack("<2i", self.written(frozen, "b", 8)), (3, 6))

    def test_random_shaders_write_what_they_write_when_specialized(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                self.compare_with_specialized(random.Random(seed))

    def compare_with_specialized(self, chance):
        shader = RandomShader(chance, statements=80)
        source = self.write("random.comp", shader.source())
        self.write("inputs.bin", shader.inputs)

        def results(module, values):
            flags = f"{spec_flags(values)} --buffer inputs=inputs.bin"
            written = self.written(module, "results", 8 * len(shader.statements), flags)
            return [number for (number,) in struct.iter_unpack("<Q", written)]

        expected = results(source, shader.values)
        for share in (1, 0.6):
            given = {name: v for name, v in shader.values.items() if chance.random() < share}
            rest = {name: v for name, v in shader.values.items() if name not in given}
            actual = results(self.freeze(source, spec_flags(given)), rest)
            for statement, got, wanted in zip(shader.statements, actual, expected, strict=True):
                self.assertEqual(got, wanted, f"{statement}\nfrozen: {given}\nopen: {rest}")


class DeadCode(FreezeCase):
    def check_decal(self, kind, use, off=0, on=3):
        with self.subTest(kind=kind, use=use):
            shader = self.write("decal.frag", DECAL.format(kind=kind, use=use))
            counts = [self.bindings(shader, f"--spec N={value}") for value in (off, on)]
            self.assertEqual(counts, [0, 1])

    def test_a_bit_past_the_first_word(self):
        shader = FAULTS / "wide_switch.frag"
        counts = [self.bindings(shader, f"--spec FEATURES={value}") for value in (3, 1 << 40)]
        self.assertEqual(counts, [0, 1])

    def test_constants_of_every_width(self):
        for kind in NUMBERS:
            self.check_decal(kind, f"if (N + N > {kind}(2))")

    def test_conditions_that_are_not_constant_expressions(self):
        for use in [
            "if (isOn(N))",
            "if (N > 0s && OPEN)",
            "if (uv.x > 0.5 && N > 0s)",
            "if (min(N, 2s) == 2s)",
            "int16_t n = 1s; if (N > 0s) n = N; if (n > 2s)",
            "for (int16_t i = 0s; i < N; ++i)",
            "vec4 t = texture(decal, uv); color = N > 0s ? t : color; if (false)",
        ]:
            self.check_decal("int16_t", use)

    def test_a_result_that_the_device_rounds_decides_nothing(self):
        shader = self.write("a.frag", DECAL.format(kind="float", use="if (N + 1e-9 > N)"))
        self.assertEqual(self.bindings(shader, "--spec N=1"), 1)

    def test_a_switch_of_any_width(self):
        for bits, case, other in [(8, -2, 2), (16, -2, 254), (64, (1 << 40) + 1, 1)]:
            module = self.assemble(SWITCH.format(bits=bits, case=case))
            for value in (case, other):
                text = self.listing(self.freeze(module, f"--spec 0={value}"))
                self.assertNotIn("OpSwitch", text)
                self.assertEqual("OpControlBarrier" in text, value == case)

    def test_cost_folds_wide_constants(self):
        def size(features):
            report = self.report("cost", FAULTS / "wide_switch.frag", f"--spec FEATURES={features}")
            return report["variants"][0]["spirv_bytes"]

        self.assertLess(size(3), size(1 << 40) - 100)

    def test_cooperative_matrices(self):
        shader = self.write("a.comp", COOPERATIVE)
        self.assertEqual([self.bindings(shader, f"--spec N={n}") for n in (16, 8)], [1, 2])


class NewerThanTheValidator(FreezeCase):
    def with_capability(self, number, extension):
        """By hand, because the assembler does not know them either."""
        self.run_program("glslc", FAULTS / "negated_quotient.comp", "-o plain.spv")
        words = len(extension) // 4 + 1
        added = struct.pack("<2I", 2 << 16 | OP_CAPABILITY, number)
        added += struct.pack(f"<I{4 * words}s", words + 1 << 16 | OP_EXTENSION, extension.encode())
        module = bytearray((self.folder / "plain.spv").read_bytes())
        module[AFTER_FIRST_CAPABILITY:AFTER_FIRST_CAPABILITY] = added
        return self.write("new.spv", module)

    def test_descriptor_heaps(self):
        module = self.with_capability(5128, "SPV_EXT_descriptor_heap")
        said = self.vkconst("freeze", module, "--spec TILE=3 -o frozen.spv")
        if said:  # a recent SPIRV-Tools knows them
            self.assertRegex(said, r"^note: .*too old.*5128 \(DescriptorHeapEXT\)")
        self.assertEqual(self.reflect("frozen.spv")["spec_constants"], [])

    def test_a_capability_that_no_version_knows(self):
        module = self.with_capability(999_999, "SPV_KHR_multiview")
        said = self.vkconst("freeze", module, "--spec TILE=3 -o frozen.spv")
        self.assertRegex(said, r"\Anote: .*too old to know capability 999999\n\Z")
        self.assertEqual(self.reflect("frozen.spv")["spec_constants"], [])
        for command in ("render --headless out.ppm", "cost"):
            said = self.vkconst(command, module, status=1)
            self.assertRegex(said, "too old to check .*capability 999999")

    def test_an_extension_that_no_version_knows(self):
        text = SWITCH.format(bits=8, case=2)
        text = text.replace("OpMemoryModel", 'OpExtension "SPV_EXT_future"\nOpMemoryModel')
        said = self.vkconst("freeze", self.assemble(text), "--spec 0=2 -o frozen.spv")
        self.assertRegex(said, "note: .*too old.*SPV_EXT_future")

    def test_an_invalid_module_is_still_called_so(self):
        module = self.assemble(SWITCH.format(bits=8, case=2).replace("OpCapability Int8", ""))
        said = self.vkconst("freeze", module, "--spec 0=2 -o frozen.spv", status=1)
        self.assertIn("is not valid", said)
