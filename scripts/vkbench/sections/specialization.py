"""Specialization constants against #define, and against values read at run time."""

import re
from functools import partial
from statistics import median

from ..results import Section
from ..runner import Runner

WAYS = ("run-time values", "specialized", "#define")
START_UPS = {
    "macro": "#define, compiled from GLSL at run time",
    "shipped": "#define, a module shipped for each variant",
    "specialized": "one module, specialized",
}


def measure_specialization(bench: Runner) -> Section:
    size = "64x64" if bench.quick else "1920x1080" if bench.on_cpu else "3840x2160"
    variants = 2 if bench.quick else 64
    section = Section(
        "Specialization",
        "A fragment shader with eight lights and eight switches covers 3840x2160 pixels (on a CPU, "
        "1920x1080), timed by GPU timestamps. Each way counts with its loop unrolled or not, "
        "whichever is faster. Start-up is the time until "
        f"{variants} pipelines exist, on one thread in a fresh process, with no cache; lavapipe's "
        "leaves out the compile at the first draw. "
        "Registers and sizes are the driver's own statistics, where it "
        "has VK_KHR_pipeline_executable_properties.",
    )
    program = "bench/specialization"
    report = bench.report(program, "--size", size, "--count", bench.rounds(15, on_cpu=5))
    faster = {}  # for each rival, the form that counts
    for on in ("2 switches on", "8 switches on"):
        ms = []
        for rival in (f"{on}: {way}" for way in WAYS):
            form = min(rival, f"{rival}, unrolled", key=lambda name: median(report[f"{name}/gpu"]))
            faster[form] = rival
            ms.append(section.add(rival, "ms", report[f"{form}/gpu"]))
        section.ratio(f"{on}: run-time over specialized", ms[0], ms[1])
        section.ratio(f"{on}: specialized over #define", ms[1], ms[2])

    def start_up(way: str) -> float:
        flags = ("--measure", way, "--count", variants)
        return float(bench.report(program, *flags, picture=f"{way}.ppm")["ms"])

    runs = bench.interleave({way: partial(start_up, way) for way in START_UPS}, 3, warm_up=False)
    bench.require_same_picture([bench.scratch / f"{way}.ppm" for way in runs], tolerance=2)
    for way, label in START_UPS.items():
        section.add(f"Start-up: {label}", "ms", runs[way])

    for key, value in report.items():
        form, _, name = key.partition("/statistic/")
        if form in faster and re.search(
            "(?i)register|gprs|binary size|code size|instruction", name
        ):
            section.add(f"{name}, {faster[form]}", "", [value])
    return section
