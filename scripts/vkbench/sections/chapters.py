"""The chapters that measure themselves, and whole runs of those that do not."""

from functools import partial
from typing import Any

from ..results import Section
from ..runner import BenchError, Runner

STRATEGIES = ("block", "ubershader", "background", "warm")


def measure_workgroups(bench: Runner) -> Section:
    section = Section(
        "Workgroups",
        "p28 blurs 8192x8192 floats (on a CPU, 1024x1024 and only a few shapes) with radius 4. "
        "Within a run, each shape's output is verified, and its time is the median of five GPU "
        "timestamp pairs. The copy is the same kernel at radius 0, in its best shape.",
    )
    image = "64x64" if bench.quick else "1024x1024" if bench.on_cpu else "8192x8192"
    flags = ["--image", image, *(["--search", "few", "--radius", "1"] if bench.quick else [])]
    run = partial(bench.report, "p28-workgroups", *flags)
    reports = bench.interleave({"": run}, rounds=3, warm_up=False)[""]
    best, worst, pushed, copy = (
        section.add(label, "ms", [report[key] for report in reports])
        for label, key in {
            "Best shape": "best_ms",
            "Worst shape": "worst_ms",
            "Best with the radius pushed": "runtime_radius_ms",
            "Best copy": "copy_ms",
        }.items()
    )
    section.ratio("Worst over best", worst, best)
    section.ratio("Pushed radius over specialized", pushed, best)
    section.add("Share of the copy's rate", "%", [100 * copy / best])
    section.series["x, y, rows, ms"] = [round(v, 4) for v in reports[-1]["trials_x_y_rows_ms"]]
    return section


def measure_stutter(bench: Runner) -> Section:
    section = Section(
        "Stutter",
        "p29 draws 256 objects headless, for 2,000 frames at 1920x1080 (on a CPU, 100 frames at "
        "512x256). A frame's time runs from the end of one to the end of the next, GPU included, "
        "with no display to wait for. From the second frame on, eight new materials arrive in "
        "each. The first frame includes all pipeline work before it; steady is the median of the "
        "last quarter. The warm-up is one block run, which leaves the list and cache for warm.",
    )
    variants = 8 if bench.quick else 256
    size, frames = ("512x256", 100) if bench.on_cpu else ("1920x1080", 2000)
    flags = ("--variants", variants, "--size", size, *(() if bench.quick else ("--frames", frames)))
    filled = bench.fresh_folder()

    def run(strategy: str, keep: bool = False) -> dict[str, Any]:
        folder = filled if keep or strategy == "warm" else bench.fresh_folder()
        chosen = ("--strategy", strategy, "--cache-dir", folder)
        report = bench.report("p29-stutter", *flags, *chosen, picture=f"{strategy}.ppm")
        if report["settled_at_frame"] > len(report["frame_ms"]) * 3 / 4:
            raise BenchError(f"{strategy} was still compiling in the frames that count as steady")
        return report

    run("block", keep=True)
    rivals = {name: partial(run, name) for name in STRATEGIES}
    reports = bench.interleave(rivals, rounds=1 if bench.on_cpu else 3, warm_up=False)
    bench.require_same_picture([bench.scratch / f"{name}.ppm" for name in STRATEGIES], tolerance=2)
    ms = {
        (kind, name): section.add(
            f"{kind.capitalize()} frame: {name}",
            "ms",
            [r[f"{kind}_frame_ms"] for r in reports[name]],
        )
        for kind in ("first", "worst", "p99", "steady")
        for name in STRATEGIES
    }
    section.ratio(
        "Worst frame: block over background", ms["worst", "block"], ms["worst", "background"]
    )
    section.ratio(
        "Steady frame: background over block", ms["steady", "background"], ms["steady", "block"]
    )
    section.ratio(
        "Steady frame: background over warm", ms["steady", "background"], ms["steady", "warm"]
    )
    for name, runs in reports.items():
        typical = sorted(runs, key=lambda report: report["worst_frame_ms"])[len(runs) // 2]
        section.series[name] = [round(value, 3) for value in typical["frame_ms"][:1000]]
    return section


def measure_sheets(bench: Runner) -> Section:
    section = Section(
        "Blend sheets",
        "Whole headless runs, from the start of the process to its exit, with the SPIR-V already "
        "cached and the driver's disk cache off. Only the row that says so has a pipeline cache.",
    )

    def run(chapter: str, *flags: str, keep_pipelines: bool = False) -> float:
        cache = bench.scratch / f"sheets-{keep_pipelines}"
        for file in () if keep_pipelines else cache.glob("vkmini/*.vkcache"):
            file.unlink()
        picture = bench.scratch / "sheet.ppm"
        return bench.run(*bench.headless(chapter, picture), *flags, cache=cache).milliseconds

    rivals = {
        "p25, one mode": partial(run, "p25-blendmodes", "--mode", "hue"),
        "p25, 30 modes": partial(run, "p25-blendmodes"),
        "p25, 30 modes from the pipeline cache": partial(
            run, "p25-blendmodes", keep_pipelines=True
        ),
    }
    if (bench.build / "p27-backends").exists():
        rivals["p27, Vulkan"] = partial(run, "p27-backends", "--backend", "vulkan")
        rivals["p27, OpenGL ES"] = partial(run, "p27-backends", "--backend", "gles")
    for name, samples in bench.interleave(rivals, rounds=3).items():
        section.add(name, "ms", samples)
    return section
