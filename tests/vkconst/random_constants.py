"""Random compute shaders that mix specialization constants of every type with run-time values.

Nothing in them is undefined. Real numbers are small multiples of a power of two, so no result
depends on how a device rounds or fuses."""

import struct

INTEGERS = {
    f"{sign}int{bits}_t": (bits, not sign) for bits in (8, 16, 32, 64) for sign in ("", "u")
}
REALS = {"float16_t": "hf", "float": "", "double": "lf"}
NUMBERS = [*INTEGERS, *REALS]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
INPUTS = 8


class RandomShader:
    """It reads the buffer `inputs`, and writes 64 bits to `results` for each statement."""

    def __init__(self, random, statements):
        self.random = random
        self.types = {f"{kind.upper()}_{i}": kind for kind in ["bool", *NUMBERS] for i in (0, 1)}
        self.values = {name: self.value(kind) for name, kind in self.types.items()}
        self.inputs = struct.pack(f"<{INPUTS}Q", *(random.getrandbits(64) for _ in range(INPUTS)))
        self.statements = [self.statement(f"results[{i}]", 2) for i in range(statements)]

    def source(self):
        constants = [
            f"layout(constant_id = {i}) const {kind} {name} = {kind}(1);"
            for i, (name, kind) in enumerate(self.types.items())
        ]
        lines = [
            "#version 460",
            "#extension GL_EXT_shader_explicit_arithmetic_types : require",
            "layout(local_size_x = 1) in;",
            *constants,
            "layout(binding = 0) readonly buffer In { uint64_t inputs[]; };",
            "layout(binding = 1) writeonly buffer Out { uint64_t results[]; };",
            "bool either(bool a, bool b) { if (a) return true; return b; }",
            "void main() {",
            *self.statements,
            "}",
        ]
        return "\n".join(lines)

    def value(self, kind):
        if kind == "bool":
            return self.random.choice(["true", "false"])
        if kind in REALS:
            return self.random.randint(-8, 8) / 2
        bits, signed = INTEGERS[kind]
        least = -(1 << bits - 1) if signed else 0
        most = least + (1 << bits) - 1
        small = self.random.randint(max(least, -3), 3)
        return self.random.choice([least, most, small, small, self.random.randint(least, most)])

    def literal(self, kind):
        value = self.value(kind)
        if kind == "bool":
            return value
        if kind in REALS:
            return f"({value}{REALS[kind]})"
        return f"{kind}({value % (1 << 64)}ul)"

    def leaf(self, kind):
        chance = self.random.random()
        if chance < 0.65:
            return f"{kind.upper()}_{self.random.randrange(2)}"
        return self.literal(kind) if chance < 0.85 else self.run_time(kind)

    def run_time(self, kind):
        word = f"inputs[{self.random.randrange(INPUTS)}]"
        return f"{kind}({word})" if kind in INTEGERS else f"{kind}(uint({word}) & 1u)"

    def expression(self, kind, depth):
        if depth == 0:
            return self.leaf(kind)
        forms = self.bools if kind == "bool" else self.reals if kind in REALS else self.integers
        a, b = (self.expression(kind, self.random.randrange(depth)) for _ in range(2))
        if self.random.random() < 0.1:
            return f"({self.expression('bool', depth - 1)} ? {a} : {b})"
        return f"({self.random.choice(forms(kind, a, b, depth - 1))})"

    def bools(self, _kind, a, b, depth):
        number = self.random.choice(NUMBERS)
        x, y = (self.expression(number, depth) for _ in range(2))
        reduction = self.random.choice(["any", "all"])
        return [
            *(f"{a} {operator} {b}" for operator in ("&&", "||", "==", "!=")),
            *(f"{x} {operator} {y}" for operator in COMPARISONS * 2),
            f"!{a}",
            f"either({a}, {b})",
            f"{reduction}(bvec2({a}, {b}))",
        ]

    def integers(self, kind, a, b, depth):
        bits, signed = INTEGERS[kind]
        divisor = f"(({b} & {kind}(63)) + {kind}(1))"
        # Vulkan leaves the remainder of a negative number undefined.
        dividend = f"({a} & {kind}({(1 << bits - 1) - 1}ul))" if signed else a
        vector = f"{'i' if signed else 'u'}{bits}vec2"
        return [
            *(f"{a} {operator} {b}" for operator in "+-*&|^"),
            *(f"{a} {shift} ({b} & {kind}({bits - 1}))" for shift in ("<<", ">>")),
            f"{a} / {divisor}",
            f"-({self.run_time(kind)} / {divisor})",
            f"{dividend} % {divisor}",
            f"-{a}",
            f"~{a}",
            f"min({a}, {b})",
            f"max({a}, {b})",
            f"clamp({a}, {kind}(2), {kind}(100))",
            f"abs({a} | {kind}(1))" if signed else a,
            f"({vector}({a}, {b}).yx + {vector}({a})).x",
            f"{kind}({self.expression(self.random.choice(['bool', *INTEGERS]), depth)})",
            f"{kind}(int({self.leaf(self.random.choice(list(REALS)))}))",
        ]

    def reals(self, kind, a, b, depth):
        return [
            f"{a} + {b}",
            f"{a} - {b}",
            f"{self.leaf(kind)} * {self.leaf(kind)}",
            f"-{a}",
            f"abs({a})",
            f"min({a}, {b})",
            f"max({a}, {b})",
            f"{kind}({self.expression(self.random.choice(list(REALS)), depth)})",
            f"{kind}(int({self.leaf(self.random.choice(list(INTEGERS)))}) >> 28)",
        ]

    def result(self):
        kind = self.random.choice(NUMBERS)
        value = self.expression(kind, 2)
        # Through an integer, because a device need not keep the sign of a zero.
        return f"uint64_t(int(float({value}) * 4.0))" if kind in REALS else f"uint64_t({value})"

    def statement(self, target, depth):
        form = self.random.choice(["value", "if", "if", "local", "switch", "loop"])
        if depth == 0 or form == "value":
            return f"{target} = {self.result()};"
        first, second = (self.statement(target, self.random.randrange(depth)) for _ in range(2))
        if form == "if":
            return f"if ({self.expression('bool', 3)}) {{ {first} }} else {{ {second} }}"
        kind = self.random.choice(list(INTEGERS))
        a, b = (self.expression(kind, 2) for _ in range(2))
        if form == "local":
            changed = f"{kind} v = {a}; if ({self.expression('bool', 1)}) v += {b};"
            return f"{{ {changed} if (v > {self.leaf(kind)}) {{ {first} }} else {{ {second} }} }}"
        if form == "loop":
            loop = f"for ({kind} i = {a} & {kind}(3); i < ({b} & {kind}(3)); ++i)"
            return f"{{ uint64_t sum = 0ul; {loop} sum += {self.result()}; {target} = sum; }}"
        cases = f"case -1: {first} break; case 0: {second} case 1: {target} = 7ul; break;"
        return f"switch (int({a} & {kind}(3)) - 1) {{ {cases} default: {target} = 9ul; }}"
