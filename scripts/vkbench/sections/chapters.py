"""The chapters that measure themselves, and whole runs of those that do not."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from ..results import Section
from ..runner import BenchError, Runner

STRATEGIES = ("block", "parallel", "ubershader", "background", "warm")


# A copy by code that is not ours. It prints its median time, or fails.
LIBRARY_COPY = """
import statistics, sys, torch
assert torch.cuda.get_device_name() == sys.argv[1]
source = torch.rand(int(sys.argv[2]), int(sys.argv[2]), device="cuda")
result = torch.empty_like(source)
events = [torch.cuda.Event(enable_timing=True) for _ in range(4001)]
for event in events:
    result.copy_(source)
    event.record()
torch.cuda.synchronize()
print(statistics.median(a.elapsed_time(b) for a, b in zip(events[3000:], events[3001:])))
"""

BLUR_ROWS = {
    "Best shape": "best",
    "The usual guess": "usual",
    "Worst shape": "worst",
    "Best with the radius pushed": "runtime_radius",
    "Plain sums": "plain",
    "Running sums": "running",
    "Running sums and shared memory": "shared",
    "Best copy": "copy",
    "The driver's copy": "driver_copy",
}


def _library_copy_ms(device: str, side: int) -> list[float]:
    command = [sys.executable, "-c", LIBRARY_COPY, device, str(side)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print("  PyTorch cannot run on this device, so its copy is left out", file=sys.stderr)
    return [float(run.stdout)] if run.returncode == 0 else []


def measure_workgroups(bench: Runner) -> Section:
    section = Section(
        "Workgroups",
        "p28 blurs the size that suits the GPU in all its shapes (on a CPU, 1024x1024 floats in "
        "only a few). Every trial is verified, and then they take turns. The pushed radius has a "
        "kernel written for it. The usual guess is plain sums in a workgroup of 8x8, with one row "
        "for each invocation. Our copy is the blur at radius 0. PyTorch's runs right afterwards, "
        "where it is installed. A rate counts each float once as read and once as written.",
    )
    flags = ["--image", "1024x1024"] if bench.on_cpu else ["--search", "all"]
    if bench.quick:
        flags = ["--image", "64x64"]
    run = partial(bench.report, "p28-workgroups", *flags, "--radius")
    radii = {"": partial(run, 1 if bench.quick else 4), ", radius 8": partial(run, 8)}
    by_radius = bench.interleave(radii, rounds=3, warm_up=False)
    reports = by_radius[""]
    side = int(reports[0]["image"][0])
    times = {
        label + radius: [report[f"{key}_ms"] for report in runs]
        for radius, runs in by_radius.items()
        for label, key in BLUR_ROWS.items()
    }
    if not bench.on_cpu and (by_library := _library_copy_ms(reports[0]["device"], side)):
        times["A library's copy"] = by_library
    for label, samples in times.items():
        section.add(label, "ms", samples)
        section.add(f"Rate: {label}", "GB/s", [2 * 4 * side**2 / ms / 1e6 for ms in samples])
    section.add("Side of the image, in floats", "", [side])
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
