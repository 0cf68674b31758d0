"""vkconst reflect and header, against the usual tools."""

import random
import shutil
from functools import partial
from pathlib import Path

from ..results import Section
from ..runner import Runner, Unavailable
from ..system import cores

TYPES = ["float", "vec2", "vec3", "vec4", "mat3", "mat4", "int", "uvec2"]


def shader(generator: random.Random, functions: int) -> str:
    lines = [
        "#version 460",
        "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 pixel;",
    ]
    lines += [f"layout(constant_id = {i}) const int C{i} = {i};" for i in range(4)]
    for binding, kind in enumerate(["uniform", "uniform", "readonly buffer"]):
        members = (f"{generator.choice(TYPES)} m{i};" for i in range(generator.randint(2, 12)))
        block = f"B{binding} {{ vec4 v; {' '.join(members)} }} b{binding}"
        lines.append(f"layout(binding = {binding}) {kind} {block};")
    lines += ["layout(binding = 3) uniform sampler2D image;", "vec4 f0(vec4 c) { return c; }"]
    for i in range(1, functions + 1):
        lines.append(
            f"vec4 f{i}(vec4 c) {{ for (int k = 0; k < C{i % 4}; ++k) "
            f"c = mix(c, texture(image, c.xy * {generator.random():.3f}), b{i % 3}.v); "
            f"return normalize(f{i // 2}(c)); }}"
        )
    calls = " + ".join(f"f{i}(uv.xyxy)" for i in range(functions // 2, functions + 1))
    return "\n".join([*lines, f"void main() {{ pixel = {calls}; }}"])


def write_shaders(bench: Runner, count: int, functions: range) -> list[Path]:
    generator, folder = random.Random(count), bench.fresh_folder()
    files = [folder / f"s{i}.frag" for i in range(count)]
    for file in files:
        file.write_text(shader(generator, generator.choice(functions)))
    return files


def on_all_cores(
    bench: Runner, files: list[Path], each: int, *command: str, cache: Path | None = None
) -> float:
    """Runs the command on `each` files at a time."""
    listing = bench.scratch / "files.txt"
    listing.write_bytes(b"\0".join(map(bytes, files)))
    with listing.open("rb") as names:
        return bench.run(
            "xargs", "-0", "-P", cores(), "-n", each, *command, stdin=names, cache=cache
        ).milliseconds


def measure_vkconst(bench: Runner) -> Section:
    section = Section(
        "vkconst",
        "Whole runs on generated fragment shaders of 5 to 40 functions; the large one has 2,000. "
        "vkconst gets all files in one call, and has an empty cache. `spirv-cross --reflect` and "
        "`glslc -c` run once for each file, on as many cores, except in the row that says "
        "otherwise. glslc only compiles, where header also writes the C++.",
    )
    if missing := [tool for tool in ("xargs", "glslc", "spirv-cross") if not shutil.which(tool)]:
        raise Unavailable(f"{', '.join(missing)} must be on the PATH")
    sources = write_shaders(bench, 4 if bench.quick else 200, range(5, 41))
    large = write_shaders(bench, 1, range(50, 51) if bench.quick else range(2000, 2001))
    bench.run("glslc", "--target-env=vulkan1.3", *large, "-o", large[0].with_suffix(".spv"))
    bench.run("glslc", "--target-env=vulkan1.3", "-c", *sources)
    copies = []
    for source in sources:
        for copy in range(5):
            copies.append(source.with_suffix(f".{copy}.spv"))
            copies[-1].write_bytes((bench.scratch / f"{source.name}.spv").read_bytes())

    def ours(*words: object) -> float:
        return bench.run(bench.build / "vkconst", *words, cache=bench.fresh_folder()).milliseconds

    def compare(what: str, command: list[str], files: list[Path], rival: list[str]) -> None:
        rivals = {
            "vkconst": partial(ours, *command, *files),
            rival[0]: partial(on_all_cores, bench, files, 1, *rival),
        }
        if rival[0] == "glslc" and len(files) > 1:
            rivals["glslc, one call for each core"] = partial(
                on_all_cores, bench, files, len(files) // cores() + 1, *rival
            )
        times = bench.interleave(rivals, rounds=3, warm_up=False)
        for name, samples in times.items():
            section.add(f"{what}: {name}", "ms", samples)
        section.ratio(f"{what}: gain over {rival[0]}", times[rival[0]], times["vkconst"])

    reflect, spirv_cross = ["reflect", "--json"], ["spirv-cross", "--reflect", "--vulkan-semantics"]
    header, glslc = ["header"], ["glslc", "--target-env=vulkan1.3", "-c"]
    compare("reflect, many", reflect, copies, spirv_cross)
    compare("reflect, small", reflect, copies[:1], spirv_cross)
    compare("reflect, large", reflect, [large[0].with_suffix(".spv")], spirv_cross)
    compare("header, many", header, sources, glslc)
    compare("header, small", header, sources[:1], glslc)
    compare("header, large", header, large, glslc)
    return section
