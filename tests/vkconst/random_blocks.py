"""Random blocks and constants, with a compute shader that writes back all their numbers."""

import itertools
import re
from dataclasses import dataclass, field

# GLSL type, and the prefix of its vectors.
SCALARS = {
    "float": "", "int": "i", "uint": "u", "double": "d", "float16_t": "f16", "int8_t": "i8",
    "uint8_t": "u8", "int16_t": "i16", "uint16_t": "u16", "int64_t": "i64", "uint64_t": "u64",
}  # fmt: skip


@dataclass
class Member:
    name: str
    type: str
    lengths: list
    scalar: str = ""
    shape: tuple = ()  # (), (components,) or (columns, rows)
    members: list = field(default_factory=list)

    def declaration(self):
        return f"{self.type} {self.name}{''.join(f'[{n}]' for n in self.lengths)};"

    def leaves(self, row_major):
        """For each number: its path in GLSL, its path in the header's struct, and its type."""
        for at in itertools.product(*map(range, self.lengths)):
            element = self.name + "".join(f"[{i}]" for i in at)
            for inner in self.members:
                for glsl, cpp, scalar in inner.leaves(row_major):
                    yield f"{element}.{glsl}", f"{element}.{cpp}", scalar
            for part in itertools.product(*map(range, self.shape)) if self.scalar else ():
                stored = reversed(part) if row_major else part
                glsl, cpp = ("".join(f"[{i}]" for i in order) for order in (part, stored))
                yield element + glsl, element + cpp, self.scalar


class RandomShader:
    def __init__(self, random, storage):
        """`storage` is "push", "uniform" or "buffer"."""
        self.storage = storage
        self.random = random
        self.count = itertools.count()
        self.structs = []
        self.layout = random.choice(["std430", "std430", "scalar", "std140"])
        self.row_major = random.random() < 0.3
        self.members = [self.member(0) for _ in range(random.randint(1, 4))]
        self.offset = random.choice([0, 0, 32])
        self.open_end = storage == "buffer" and bool(self.members[-1].lengths)
        self.leaves = [leaf for m in self.members for leaf in m.leaves(self.row_major)]
        ids = random.sample(range(1000), 3)
        self.constants = [(i, random.choice(["bool", *SCALARS])) for i in sorted(ids)]

    def member(self, depth):
        random = self.random
        name = f"m{next(self.count)}"
        lengths = [random.randint(1, 3) for _ in range(random.choice([0, 0, 0, 1, 1, 2]))]
        if depth < 2 and random.random() < 0.2:
            members = [self.member(depth + 1) for _ in range(random.randint(1, 3))]
            self.structs.append(
                f"struct S{name} {{ {' '.join(m.declaration() for m in members)} }};"
            )
            return Member(name, f"S{name}", lengths, members=members)
        scalar = random.choice([*SCALARS, "float", "float"])
        kind, n, m = random.random(), random.randint(2, 4), random.randint(2, 4)
        if kind < 0.4:
            return Member(name, scalar, lengths, scalar)
        if kind < 0.7 or scalar not in ("float", "double", "float16_t"):
            return Member(name, f"{SCALARS[scalar]}vec{n}", lengths, scalar, (n,))
        size = n if n == m else f"{n}x{m}"
        return Member(name, f"{SCALARS[scalar]}mat{size}", lengths, scalar, (n, m))

    def glsl(self):
        reads = [f"push.{path}" for path, _, _ in self.leaves]
        reads += [f"(C{i} ? 1 : 0)" if t == "bool" else f"C{i}" for i, t in self.constants]
        order = "row_major" if self.row_major else "column_major"
        place = "push_constant" if self.storage == "push" else "binding = 1"
        kind = "readonly buffer" if self.storage == "buffer" else "uniform"
        declarations = [member.declaration() for member in self.members]
        if self.open_end:
            declarations[-1] = re.sub(r"\[\d+\]", "[]", declarations[-1], count=1)
            reads.append(f"push.{self.members[-1].name}.length()")
        return "\n".join(
            [
                "#version 460",
                "#extension GL_EXT_shader_explicit_arithmetic_types : require",
                "#extension GL_EXT_scalar_block_layout : require",
                "layout(local_size_x = 1) in;",
                *(f"layout(constant_id = {i}) const {t} C{i} = {t}(0);" for i, t in self.constants),
                *self.structs,
                f"layout({place}, {self.layout}, {order}) {kind} Block {{",
                f"layout(offset = {self.offset})",
                *declarations,
                "} push;",
                "layout(binding = 0) buffer Numbers { float numbers[]; };",
                "void main() {",
                *(f"numbers[{i}] = float({read});" for i, read in enumerate(reads)),
                "}",
            ]
        )
