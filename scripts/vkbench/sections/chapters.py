"""The chapters that measure themselves, and whole runs of those that do not."""

from functools import partial
from pathlib import Path
from typing import Any

from ..results import Section
from ..runner import BenchError, Runner

STRATEGIES = ("block", "parallel", "ubershader", "background", "warm")


def measure_workgroups(bench: Runner) -> Section:
    section = Section(
        "Workgroups",
        "p28 blurs with radius 4: on a GPU the size that suits it, and on a CPU 1024x1024 floats "
        "in only a few shapes. Every trial is verified, and then they take "
        "turns. The pushed radius has a kernel written for it. The usual guess is a workgroup of "
        "8x8 with one row for each invocation. The copy is the blur at radius 0.",
    )
    flags = ["--image", "1024x1024"] if bench.on_cpu else []
    if bench.quick:
        flags = ["--image", "64x64", "--search", "few", "--radius", "1"]
    run = partial(bench.report, "p28-workgroups", *flags)
    reports = bench.interleave({"": run}, rounds=3, warm_up=False)[""]
    best, usual, _worst, pushed, copy = (
        section.add(label, "ms", [report[key] for report in reports])
        for label, key in {
            "Best shape": "best_ms",
            "The usual guess": "usual_ms",
            "Worst shape": "worst_ms",
            "Best with the radius pushed": "runtime_radius_ms",
            "Best copy": "copy_ms",
        }.items()
    )
    for label, key in {
        "Plain sums": "plain",
        "Running sums": "running",
        "Running sums and shared memory": "shared",
    }.items():
        section.add(label, "ms", [report[f"{key}_ms"] for report in reports])
    section.ratio("The usual guess over best", usual, best)
    section.ratio("Pushed radius over specialized", pushed, best)
    section.add(
        "Share of the copy's rate", "%", [100 * c / b for c, b in zip(copy, best, strict=True)]
    )
    section.add("Side of the image, in floats", "", reports[0]["image"][:1])
    section.series["x, y, rows, ms"] = [round(v, 4) for v in reports[-1]["trials_x_y_rows_ms"]]
    return section


def measure_stutter(bench: Runner) -> Section:
    section = Section(
        "Stutter",
        "p29 draws 256 objects headless, for 2,000 frames at 1920x1080 (on a CPU, 100 frames at "
        "512x256). A frame's time runs from the end of one to the end of the next, GPU included, "
        "with no display to wait for. From the second frame on, eight new materials arrive in "
        "each. The first frame includes all pipeline work before it; steady is the median of the "
        "last quarter. The driver's disk cache is off, as on a first meeting with each material. "
        "One block run comes first, and leaves the list and cache for warm.",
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
    reports = bench.interleave(rivals, rounds=3, warm_up=False)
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
    for kind, slower, faster in (
        ("worst", "parallel", "background"),
        ("worst", "block", "parallel"),
        ("steady", "ubershader", "background"),
        ("steady", "background", "block"),
    ):
        label = f"{kind.capitalize()} frame: {slower} over {faster}"
        section.ratio(label, ms[kind, slower], ms[kind, faster])
    for name, runs in reports.items():
        typical = sorted(runs, key=lambda report: report["worst_frame_ms"])[len(runs) // 2]
        section.series[name] = [round(value, 3) for value in typical["frame_ms"][:1000]]
    return section


def measure_sheets(bench: Runner) -> Section:
    section = Section(
        "Blend sheets",
        "Whole headless runs of p25, from the start of the process to its exit, with the driver's "
        "disk cache on. A first run has an empty cache folder.",
    )
    kept = bench.fresh_folder()

    def run(cache: Path | None, *flags: str) -> float:
        command = bench.headless("p25-blendmodes", bench.scratch / "sheet.ppm")
        return bench.run(*command, *flags, cache=cache or bench.fresh_folder()).milliseconds

    rivals = {
        "One mode, first run": partial(run, None, "--mode", "hue"),
        "30 modes, first run": partial(run, None),
        "30 modes, second run": partial(run, kept),
    }
    for name, samples in bench.interleave(rivals, rounds=5).items():
        section.add(name, "ms", samples)
    return section
