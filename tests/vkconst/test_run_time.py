"""Seeded random shaders draw the same with their constants specialized, frozen or in a buffer."""

import random

from .case import FAULTS, SHADERS
from .test_random_blocks import SEED
from .test_render import HEAD, RenderCase

VALUES = {
    "bool": ["true", "false"],
    "int": ["-7", "3"],
    "uint": ["4000000000", "2"],
    "float": ["2.5", "-8"],
    "double": ["3.25", "40"],
    "float16_t": ["1.5", "6"],
    "int8_t": ["-100", "5"],
    "uint16_t": ["60000", "1"],
    "int64_t": ["-5000000000", "9"],
}


def random_shader(generator, types):
    """Whole numbers only, so that no rounding can differ."""
    lines = [f"layout(constant_id = {9 - i}) const {t} C{i} = {t}(1);" for i, t in enumerate(types)]
    lines += ["layout(constant_id = 0) const int LENGTH = 2;"]
    terms = [f"int(C{i})" for i, t in enumerate(types) if "float" not in t and t != "double"]
    terms += ["3", "5"]

    def expression(depth):
        if depth == 0:
            return generator.choice(terms)
        a, b = expression(depth - 1), expression(depth - 1)
        forms = [
            "({} + {})",
            "({} * {})",
            "({} ^ {})",
            "({0} < {1} ? {0} : 2)",
            "ivec2({}, {}).yx.x",
        ]
        return generator.choice(forms).format(a, b)

    for i in range(3):
        lines.append(f"const int D{i} = {expression(2)};")
        terms.append(f"D{i}")
    terms += [f"int(C{i})" for i in range(len(types))] + ["x"]
    for i in range(3):
        statements = [
            f"if ({expression(1)} > x) return {expression(1)};",
            f"for (int k = 0; k < ({expression(1)} & 3); ++k) x += {expression(1)};",
            f"switch ({expression(1)} & 1) {{ case 0: x ^= {expression(1)}; default: ++x; }}",
            f"if (({expression(1)} & 15) == 7) discard;",
        ]
        body = " ".join(generator.sample(statements, 3))
        lines.append(f"int f{i}(int x) {{ {body} return {expression(2)}; }}")
        terms.append(f"f{i}(x)")
    plain = " + ".join(f"int(C{i}) * {2 * i + 3}" for i in range(len(types)))
    lines.append(
        "void main() { int x = int(gl_FragCoord.x), cells[LENGTH]; cells[LENGTH - 1] = f2(x);"
        f"pixel = vec4(ivec4(cells[LENGTH - 1], f0(x), {plain}, 255) & 255) / 255.0; }}"
    )
    return HEAD + "\n".join(lines)


class RandomShaders(RenderCase):
    def test_all_three_draw_the_same(self):
        generator = random.Random(SEED)
        distinct = ran = 0
        for number in range(10):
            types = generator.sample(list(VALUES), 3)
            shader = self.write(f"s{number}.frag", random_shader(generator, types))
            with self.subTest(shader.name):
                lists = [f"--spec C{i}={','.join(VALUES[t])}" for i, t in enumerate(types)]
                report = self.report("sweep --validate --size 16x1 --spec LENGTH=3", shader, *lists)
                self.assertEqual(report["fixed"], ["LENGTH"])
                self.assertEqual([v["run_time"]["pixels_off"] for v in report["variants"]], [0] * 8)
                distinct += sum(v["same_as"] is None for v in report["variants"])
                ran += 1

                first, *others = (f"--spec C{i}={VALUES[t][0]}" for i, t in enumerate(types))
                self.vkconst("freeze", shader, *others, "-o frozen.spv")
                self.assertEqual(
                    self.render("frozen.spv", first, size="16x1").rgb,
                    self.render(shader, first, *others, size="16x1").rgb,
                )
        self.assertGreaterEqual(distinct, 6 * ran)


class Freeze(RenderCase):
    def test_dead_code_goes_and_other_constants_stay(self):
        shader = FAULTS / "same_picture_other_code.frag"
        for value, has_fog in (("true", True), ("false", False)):
            self.vkconst("freeze", shader, f"--spec FOG={value} -o out.spv")
            self.run_program("spirv-val --target-env vulkan1.3 out.spv")
            self.assertEqual(" Exp " in self.run_program("spirv-dis out.spv"), has_fog)
        self.vkconst(
            "freeze", SHADERS / "spec_bool_sparse_unused.frag", "--spec SHIFT=2 -o out.spv"
        )
        names = [constant["name"] for constant in self.reflect("out.spv")["spec_constants"]]
        self.assertEqual((len(names), "NEVER_READ" in names, "SHIFT" in names), (4, True, False))

    def test_a_workgroup(self):
        self.vkconst("freeze", FAULTS / "workgroup_past_limit.comp", "--spec 0=8 -o out.spv")
        (entry,) = self.reflect("out.spv")["entry_points"]
        self.assertEqual(
            (entry["workgroup_size"][0], entry["workgroup_size_ids"]), (8, [None, 1, None])
        )

    def test_an_empty_workgroup_is_refused(self):
        flags = "--spec 0=0 -o out.spv"
        said = self.vkconst("freeze", FAULTS / "workgroup_past_limit.comp", flags, status=1)
        self.assertIn("x would be 0", said)

    def test_refusals_write_nothing(self):
        shader = self.write("a.frag", (FAULTS / "constant_sizes_push_array.frag").read_text())
        for flags, status, cause in [
            ("--spec N=3 -o out.spv", 1, "overlap"),
            ("--spec M=1 -o out.spv", 1, "no constant named"),
            ("--spec N=1", 2, "-o"),
            ("--spec N=1 -o a.frag", 2, "would be overwritten"),
        ]:
            self.assertIn(cause, self.vkconst("freeze", shader, flags, status=status))
        self.assertFalse((self.folder / "out.spv").exists())
