"""Faults are planted in random kernels that are right. tune must mark each one that changes a
result, and no other. Python works out which those are."""

import os
import random
from dataclasses import dataclass, replace

from . import npy
from .case import VkconstCase

COUNT, GROUP = 1000, 64
SEEDS = range(int(os.environ.get("VKMINI_SEEDS", "12")))
OPERATORS = ["{} + {}", "{} - {}", "{} * {}", "max({}, {})", "min({}, {})"]


@dataclass(frozen=True)
class Kernel:
    """Each part is an expression that Python and GLSL read alike."""

    left: str
    right: str
    operator: str
    taps: int
    finish: str
    buffers: str = "ab"
    bound: int = COUNT
    stores: str = "i >= 0"

    def term(self):
        first, second = self.buffers
        return self.operator.format(
            f"{first}[({self.left}) % {COUNT}]", f"{second}[({self.right}) % {COUNT}]"
        )

    def glsl(self, kind, assignment):
        return f"""if (i < {self.bound}) {{
            {kind} sum = 0;
            for (int k = 0; k < {self.taps}; ++k) sum += {self.term()};
            sum = {self.finish};
            if ({self.stores}) c[i] {assignment} sum;
        }}"""

    def results(self, a, b, assignment):
        """None where nothing is stored. Adding nothing is the same as adding 0."""
        term = eval(f"lambda i, k: {self.term()}", {"a": a, "b": b})
        finish, stores = (eval(f"lambda i, sum: {text}") for text in (self.finish, self.stores))
        results = [None if assignment == "=" else 0] * COUNT
        for i in range(self.bound):
            total = finish(i, sum(term(i, k) for k in range(self.taps)))
            if stores(i, total):
                results[i] = total
        return results


def random_kernel(chance):
    def index():
        return f"i * {chance.choice([1, 1, 3])} + k * {chance.choice([1, 7])}"

    finish = chance.choice(["sum", "max(sum - 1, 0)", "sum * 3"])
    return Kernel(index(), index(), chance.choice(OPERATORS), chance.randint(1, 4), finish)


def faults_for(right, chance):
    spot = chance.randrange(COUNT)
    return {
        "index, by one": replace(right, left=right.left + " + 1"),
        "index, local": replace(right, right=right.right.replace("i", f"i % {GROUP}")),
        "index, wrapped": replace(right, left=f"({right.left}) % {chance.choice([256, 512])}"),
        "index, without its step": replace(right, right=right.right.replace("k", "0")),
        "operator": replace(right, operator=chance.choice(OPERATORS)),
        "bound, of the job": replace(right, bound=COUNT - 1),
        "bound, of the loop": replace(right, taps=right.taps + chance.choice([-1, 1])),
        "store, one missing": replace(right, stores=f"i != {spot}"),
        "store, of zeros missing": replace(right, stores="sum != 0")
        if "max" in right.finish
        else right,
        "buffers, swapped": replace(right, buffers="ba"),
        "buffers, one twice": replace(right, buffers="aa"),
    }


class PlantedFaults(VkconstCase):
    def plant(self, seed):
        """Returns the shader, its faults by name, those that change a result, and those that
        could hide on other data: adding nothing to one element is right wherever its term is 0."""
        chance = random.Random(seed)
        kind, code = chance.choice([("float", "<f4"), ("int", "<i4")])
        assignment = chance.choice(["=", "=", "+="])
        right = random_kernel(chance)
        faults = faults_for(right, chance)
        a, b = ([chance.randint(-40, 40) for _ in range(COUNT)] for _ in "ab")
        answer = right.results(a, b, assignment)
        for name, values in {"a": a, "b": b, "c": answer}.items():
            self.write(f"{name}.npy", npy.encode(values, code))
        variants = enumerate([right, *faults.values()])
        source = f"""#version 460
            layout(local_size_x = {GROUP}) in;
            layout(constant_id = 0) const int FAULT = 0;
            layout(binding = 0) readonly buffer A {{ {kind} a[]; }};
            layout(binding = 1) readonly buffer B {{ {kind} b[]; }};
            layout(binding = 2) buffer C {{ {kind} c[]; }};
            void main() {{
                int i = int(gl_GlobalInvocationID.x);
                {" ".join(f"if (FAULT == {n}) {k.glsl(kind, assignment)}" for n, k in variants)}
            }}"""
        harmful = {n for n, fault in faults.items() if fault.results(a, b, assignment) != answer}
        elusive = {"store, one missing", "bound, of the job"} if assignment == "+=" else set()
        return self.write("k.comp", source), list(faults), harmful, elusive

    def check(self, inputs):
        planted = caught = 0
        for seed in SEEDS:
            with self.subTest(seed=seed):
                shader, names, harmful, elusive = self.plant(seed)
                numbers = ",".join(map(str, range(len(names) + 1)))
                flags = f"--spec FAULT={numbers} --invocations {COUNT}"
                first, *rest = self.verdicts(shader, flags, inputs)
                self.assertEqual(first, "ok")
                marked = {name for name, status in zip(names, rest, strict=True) if status != "ok"}
                planted += len(harmful)
                caught += len(harmful & marked)
                unsure = set() if inputs else elusive
                self.assertEqual(marked - unsure, harmful - unsure)
        print(f"caught {caught} of the {planted} faults that change a result")
        self.assertGreater(planted, 5 * len(SEEDS))

    def test_against_a_right_answer(self):
        self.check("--buffer a=a.npy --buffer b=b.npy --expect c=c.npy")

    def test_against_the_first_variant(self):
        self.check("--buffer a=a.npy --buffer b=b.npy")

    def test_with_made_up_inputs(self):
        self.check("")
