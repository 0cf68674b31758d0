"""vkconst check, against a picture test for each shader."""

import random
import shutil
from functools import partial
from pathlib import Path

from ..results import Section
from ..runner import Run, Runner, Unavailable
from .vkconst import on_all_cores

STEPS = [
    "c = mix(c, texture(image, uv * {0:.3f} + c.xy * 0.05), look.amount * 0.02);",
    "c.rgb = sqrt(abs(c.rgb)) * look.tint + {0:.3f} * 0.1;",
    "c *= smoothstep(-{0:.3f}, 2.0, length(uv - 0.5));",
    "c.rgb += 0.1 * sin(uv.xyx * {0:.3f} + c.brg);",
]


def write_effects(bench: Runner, count: int) -> Path:
    generator, folder = random.Random(count), bench.fresh_folder()
    for number in range(count):
        steps = generator.choices(STEPS, k=generator.randint(2, 12))
        (folder / f"s{number}.frag").write_text(
            "#version 460\nlayout(binding = 0) uniform sampler2D image;\n"
            "layout(binding = 1) uniform Look { vec3 tint; float amount; } look;\n"
            "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c;\n"
            "void main() { c = texture(image, uv);\n"
            + "\n".join(step.format(generator.uniform(0.5, 3)) for step in steps)
            + "}"
        )
    return folder


def measure_check(bench: Runner) -> Section:
    section = Section(
        "Checking",
        "Whole runs on generated fragment shaders of 2 to 12 steps, at 64x64. The rival runs "
        "`render` and `compare` for each, on as many cores, and so tests one set of inputs where "
        "check tests four. A first run has empty caches, both ours and the driver's.",
    )
    if not shutil.which("xargs"):
        raise Unavailable("xargs must be on the PATH")
    vkconst, device = bench.build / "vkconst", bench.device_flags()
    count = 2 if bench.quick else 200
    few, many = write_effects(bench, count), write_effects(bench, 10 * count)

    def check(folder: Path, cache: Path | None, *flags: str) -> Run:
        cache = cache or bench.fresh_folder()
        return bench.run(vkconst, "check", folder, *device, *flags, cache=cache)

    def each(cache: Path | None, picture: str, then: str) -> float:
        script = (
            f'for f; do :; done; "$0" render --size 64x64 --headless "$f.{picture}" "$@" {then}'
        )
        words = ("sh", "-c", script, str(vkconst), *map(str, device))
        files = sorted(few.glob("*.frag"))
        return on_all_cores(bench, files, 1, *words, cache=cache or bench.fresh_folder())

    ours, theirs = bench.fresh_folder(), bench.fresh_folder()
    check(few, ours, "--accept")
    each(theirs, "png", "")
    compare = '&& "$0" compare "$f.png" "$f.now.png" --tolerance 2'

    def checked(cache: Path | None) -> float:
        return check(few, cache).milliseconds

    for when, our_cache, their_cache in [("first", None, None), ("next", ours, theirs)]:
        rivals = {
            "check": partial(checked, our_cache),
            "render and compare": partial(each, their_cache, "now.png", compare),
        }
        times = bench.interleave(rivals, rounds=3, warm_up=False)
        for name, samples in times.items():
            section.add(f"{when}: {name}", "ms", samples)
        section.ratio(f"{when}: gain", times["render and compare"], times["check"])
    check(many, None, "--accept")
    for name, folder in [("few", few), ("many", many)]:
        run = check(folder, None)
        section.add(f"{name}: time", "ms", [run.milliseconds])
        section.add(f"{name}: memory", "MB", [run.peak_mb])
    return section
