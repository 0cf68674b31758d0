"""The ways to get a value into a shader, against each other."""

import re
from functools import partial

from ..results import Section
from ..runner import Runner

WAYS = ("run-time values", "specialized", "#define")


def measure_specialization(bench: Runner) -> Section:
    size = "64x64" if bench.quick else "1920x1080" if bench.on_cpu else "3840x2160"
    variants = 2 if bench.quick else 64
    section = Section(
        "Specialization",
        "A fragment shader with eight lights and eight switches covers 3840x2160 pixels (on a CPU, "
        "1920x1080), timed by GPU timestamps. Start-up is the time from GLSL text to "
        f"{variants} pipelines on one thread, in a fresh process; lavapipe's leaves out the "
        "compile at the first draw. Registers and sizes are the driver's own statistics, where it "
        "has VK_KHR_pipeline_executable_properties.",
    )
    program = "bench/specialization"
    report = bench.report(program, "--size", size, "--count", bench.rounds(61, on_cpu=7))
    for on in ("2 switches on", "8 switches on"):
        ms = [section.add(f"{on}: {way}", "ms", report[f"{on}: {way}/gpu"]) for way in WAYS]
        section.ratio(f"{on}: run-time over specialized", ms[0], ms[1])
        section.ratio(f"{on}: specialized over #define", ms[1], ms[2])

    def start_up(way: str) -> float:
        flags = ("--measure", f"{way}-start-up", "--count", variants)
        return float(bench.report(program, *flags, picture=f"{way}.ppm")["ms"])

    runs = bench.interleave({way: partial(start_up, way) for way in ("macro", "specialized")}, 3)
    bench.require_same_picture([bench.scratch / f"{way}.ppm" for way in runs], tolerance=2)
    section.add("Start-up: a #define compile for each variant", "ms", runs["macro"])
    section.add("Start-up: one module, specialized", "ms", runs["specialized"])

    for key, value in report.items():
        rival, _, name = key.partition("/statistic/")
        if re.search("register|gprs|binary size|code size|instruction", name, re.IGNORECASE):
            section.add(f"{name}, {rival}", "", [value])
    return section


def measure_per_draw(bench: Runner) -> Section:
    section = Section(
        "Values for each draw",
        "100,000 draws of one pixel, each with its own 32 or 128 bytes. Recording is CPU time, and "
        "includes writing the values to a mapped buffer in host memory; the descriptor sets are "
        "made beforehand. GPU time is from timestamps. A ratio is the median of each round's own.",
    )
    size = "20x10" if bench.quick else "400x250"
    report = bench.report("bench/per_draw", "--size", size, "--count", bench.rounds(101, on_cpu=5))
    for suffix, what in (("/record", "Recording"), ("/gpu", "GPU")):
        for key in sorted(
            (k for k in report if k.endswith(suffix)), key=lambda k: int(k.split()[0])
        ):
            section.add(f"{what}: {key.removesuffix(suffix)}", "ms", report[key])
    for size in ("32 bytes", "128 bytes"):
        checked, raw = (
            report[f"{size}, {way}/record"] for way in ("checked push", "push constants")
        )
        ratios = [a / b for a, b in zip(checked, raw, strict=True)]
        section.add(f"Checked push over raw, {size}", "x", ratios)
    return section
