"""Seeded random blocks: the reader against SPIRV-Cross, and the header against a device."""

import json
import os
import random
import re
import struct

from support import BUILD

from .case import block_of
from .random_blocks import RandomShader
from .test_header import HeaderCase

SEED = int(os.environ.get("VKMINI_SEED", "21"))
COUNT = 90
STORAGES = ("push", "uniform", "buffer")

HELPERS = r"""
auto set = [](auto& field, double value) { // a scalar may be the first of a padded row
    if constexpr (std::is_array_v<std::remove_reference_t<decltype(field)>>) field[0] = value;
    else field = value;
};
auto save = [](const char* name, const void* data, std::size_t size) {
    std::FILE* file = std::fopen(name, "wb");
    std::fwrite(data, 1, size, file);
    std::fclose(file);
};
"""


def our_layout(members, base=0):
    return [
        (
            m["name"],
            our_layout(m["members"], m["offset"]) if "members" in m else m["type"].split("[")[0],
            m["offset"] - base,
            [dimension["length"] or 0 for dimension in m.get("array", [])],
            m.get("array", [{}])[0].get("stride"),
            m.get("matrix_stride"),
            m.get("row_major", False),
        )
        for m in members
    ]


def their_layout(types, name):
    return [
        (
            m["name"],
            their_layout(types, m["type"]) if m["type"] in types else m["type"],
            m["offset"],
            m.get("array", [])[::-1],
            m.get("array_stride"),
            m.get("matrix_stride"),
            m.get("row_major", False),
        )
        for m in types[name]["members"]
    ]


def value_for(index, scalar):
    """A number that its neighbours do not share, and how C++ writes it."""
    value = 1 if scalar == "bool" else index % 120 + 1
    if scalar.startswith("int"):
        value = -value
    return value, struct.unpack("H", struct.pack("e", value))[0] if scalar == "float16_t" else value


class RandomBlocks(HeaderCase):
    def test_reader_header_and_device_agree(self):
        generator = random.Random(SEED)
        shaders = {f"s{i}": RandomShader(generator, STORAGES[i % 3]) for i in range(COUNT)}
        sources = [self.write(f"{name}.comp", shader.glsl()) for name, shader in shaders.items()]
        self.run_program("glslc --target-env=vulkan1.3 -c", *sources)

        body, expected = HELPERS, {}
        for name, shader in shaders.items():
            module = f"{name}.comp.spv"
            block = self.compare_with_spirv_cross(module)
            fits = shader.storage != "push" or block["offset"] + block["size"] <= 128
            # A split array has other field names; test_header.py has that case.
            if fits and "_last" not in self.vkconst("header", module):
                code, expected[module] = self.fill(name, shader)
                body += code
        self.assertGreater(len(expected), COUNT * 2 // 3)
        self.build_and_run([f"{name}.comp.spv" for name in shaders], body)

        for module, values in expected.items():
            with self.subTest(module):
                output = self.run_program(BUILD / "tests" / "read_back", module, len(values))
                self.assertEqual([float(word) for word in output.split()], values)

    def compare_with_spirv_cross(self, module):
        ours = self.reflect(module)
        theirs = json.loads(self.run_program("spirv-cross", module, "--reflect"))
        block = block_of(ours) or ours["entry_points"][0]["descriptors"][1]["block"]
        (their_block,) = (
            declared
            for key in ("push_constants", "ubos", "ssbos")
            for declared in theirs.get(key, [])
            if declared["name"] != "Numbers"
        )
        self.assertEqual(
            our_layout(block["members"]), their_layout(theirs["types"], their_block["type"]), module
        )
        self.assertEqual(
            [(c["id"], c["name"], c["type"]) for c in ours["spec_constants"]],
            sorted((c["id"], c["name"], c["type"]) for c in theirs["specialization_constants"]),
        )
        return block

    @staticmethod
    def fill(name, shader):
        """C++ that sets every number through the header and saves the bytes; and the numbers."""
        fields = [(f"push.{path}", scalar) for _, path, scalar in shader.leaves]
        fields += [(f"constants.C{i}", scalar) for i, scalar in shader.constants]
        values = [value_for(index, scalar) for index, (_, scalar) in enumerate(fields)]
        expected = [value for value, _ in values]
        declare, size = "Push push{};", "Push::kSize"
        if shader.storage != "push":
            declare, size = "Block push{};", "sizeof push"
        if shader.open_end:
            last = shader.members[-1]
            declare = (
                "alignas(8) char all[1 << 20] = {}; auto& push = *reinterpret_cast<Block*>(all);"
            )
            declare += (
                "auto* tail = reinterpret_cast<Block::ArrayElement*>(all + Block::kArrayOffset);"
            )
            size = f"Block::kArrayOffset + Block::kArrayStride * {last.lengths[0]}"
            fields = [(re.sub(rf"^push\.{last.name}\b", "tail", path), t) for path, t in fields]
            expected.append(last.lengths[0])
        lines = [
            f"{{ using namespace shaders::{name}_comp_spv; {declare} Constants constants;",
            *(f"set({path}, {v});" for (path, _), (_, v) in zip(fields, values, strict=True)),
            f'save("{name}.comp.spv.block", &push, {size});',
            f'save("{name}.comp.spv.constants", &constants, sizeof constants);',
            f'save("{name}.comp.spv.entries", kMapEntries, sizeof kMapEntries); }}\n',
        ]
        return "\n".join(lines), expected
