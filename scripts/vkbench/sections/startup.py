"""How long a reader waits: for a run of p21, and for its rebuild."""

import re
import shutil
from functools import partial
from pathlib import Path

from ..results import Section
from ..runner import Run, Runner, Unavailable

CHAPTER = "p21-specconst"


def measure_startup(bench: Runner) -> Section:
    section = Section(
        "Start-up",
        "A whole headless run of p21, from the start of the process to its exit, with the "
        "driver's disk cache on. A first run has an empty cache folder.",
    )

    def run(name: str, cache: Path | None, keep_spirv: bool = True) -> Run:
        cache = cache or bench.fresh_folder()
        if not keep_spirv:
            shutil.rmtree(next(cache.glob("**/vkmini/spirv")))
        return bench.run(*bench.headless(CHAPTER, bench.scratch / f"{name}.ppm"), cache=cache)

    kept = bench.fresh_folder()
    run("repeat", kept)
    runs = bench.interleave(
        {
            "First run": partial(run, "first", None),
            "Repeat run, without the SPIR-V cache": partial(run, "repeat", kept, keep_spirv=False),
            "Repeat run": partial(run, "repeat", kept),
        },
        rounds=11,
    )
    bench.require_same_picture([bench.scratch / "first.ppm", bench.scratch / "repeat.ppm"])
    times = [section.add(name, "ms", [run.milliseconds for run in runs[name]]) for name in runs]
    section.ratio("Gain from the SPIR-V cache", times[1], times[2])
    section.add("Peak memory of a repeat run", "MB", [run.peak_mb for run in runs["Repeat run"]])
    return section


def measure_rebuild(bench: Runner) -> Section:
    section = Section(
        "Rebuild",
        "`cmake --build` compiles and links p21 again, with its precompiled header. For scale, "
        "`-O2 -c` compiles a file that only includes `vulkan.hpp`, with none.",
    )
    settings = dict(
        re.findall(r"^(\w+):\w+=(.*)", (bench.build / "CMakeCache.txt").read_text(), re.MULTILINE)
    )
    objects = bench.build / "CMakeFiles" / f"{CHAPTER}.dir" / CHAPTER
    if not (objects / "main.cpp.o").exists():
        raise Unavailable("this needs g++ or clang, with Make or Ninja, on Linux or macOS")
    yardstick = bench.scratch / "yardstick.cpp"
    yardstick.write_text("#include <vulkan/vulkan.hpp>\n")
    compiler = [settings["CMAKE_CXX_COMPILER"], "-I", settings["Vulkan_INCLUDE_DIR"]]

    def rebuild() -> float:
        (objects / "main.cpp.o").unlink()
        return bench.run("cmake", "--build", bench.build, "--target", CHAPTER).milliseconds

    def include_only() -> float:
        return bench.run(*compiler, "-std=c++23", "-O2", "-c", yardstick).milliseconds

    runs = bench.interleave({"Rebuild p21": rebuild, "Only vulkan.hpp": include_only}, rounds=3)
    for name, samples in runs.items():
        section.add(name, "ms", samples)
    return section
