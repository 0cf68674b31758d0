"""How long a reader waits: for a run of p21, and for its rebuild."""

import re

from ..results import Section
from ..runner import Runner

CHAPTER = "p21-specconst"


def measure_startup(bench: Runner) -> Section:
    section = Section(
        "Start-up",
        "A whole headless run of p21, from the start of the process to its exit. A first run has "
        "an empty cache folder; a repeat finds the SPIR-V there. The driver's disk cache is off, "
        "except in the row that says otherwise.",
    )
    first, repeat = bench.scratch / "first.ppm", bench.scratch / "repeat.ppm"
    kept = bench.fresh_folder()
    again = bench.headless(CHAPTER, repeat)
    bench.run(*again, cache=kept, driver_cache=True)
    runs = bench.interleave(
        {
            "First run": lambda: bench.run(
                *bench.headless(CHAPTER, first), cache=bench.fresh_folder()
            ),
            "Repeat run": lambda: bench.run(*again, cache=kept),
            "Repeat run, driver's cache on": lambda: bench.run(
                *again, cache=kept, driver_cache=True
            ),
        },
        rounds=11,
    )
    bench.require_same_picture([first, repeat])
    times = [section.add(name, "ms", [run.milliseconds for run in runs[name]]) for name in runs]
    section.ratio("First run over repeat", times[0], times[1])
    section.add("Peak memory of a repeat run", "MB", [run.peak_mb for run in runs["Repeat run"]])
    return section


def measure_rebuild(bench: Runner) -> Section:
    section = Section(
        "Rebuild",
        "`cmake --build` compiles and links p21 again. The yardstick is `-O2 -c` on a file that "
        "only includes `vulkan.hpp`, with the same compiler.",
    )
    settings = dict(
        re.findall(r"^(\w+):\w+=(.*)", (bench.build / "CMakeCache.txt").read_text(), re.MULTILINE)
    )
    yardstick = bench.scratch / "yardstick.cpp"
    yardstick.write_text("#include <vulkan/vulkan.hpp>\n")
    compiler = [settings["CMAKE_CXX_COMPILER"], "-I", settings["Vulkan_INCLUDE_DIR"]]

    def rebuild() -> float:
        (bench.build / "CMakeFiles" / f"{CHAPTER}.dir" / CHAPTER / "main.cpp.o").unlink()
        return bench.run("cmake", "--build", bench.build, "--target", CHAPTER).milliseconds

    def include_only() -> float:
        return bench.run(*compiler, "-std=c++23", "-O2", "-c", yardstick).milliseconds

    runs = bench.interleave({"Rebuild p21": rebuild, "Only vulkan.hpp": include_only}, rounds=3)
    for name, samples in runs.items():
        section.add(name, "ms", samples)
    return section
