"""Chapters 31 to 34, each of which times its own ways."""

from collections.abc import Iterable, Mapping
from functools import partial
from statistics import median
from typing import Any

from ..results import Section
from ..runner import BenchError, Runner, Unavailable
from ..system import cores

TINY = ("--frames", 1, "--size", "32x32")


def _add_race(section: Section, report: Mapping[str, Any], case: str = "") -> None:
    for key, samples in report.items():
        rival, _, what = key.rpartition("/")
        if rival:
            section.add(f"{'GPU' if what == 'gpu' else 'Recording'}{case}: {rival}", "ms", samples)


def _materials(bench: Runner) -> int:
    """Lavapipe compiles each material again for each state, whatever the way."""
    return 1 if bench.quick else 4 if bench.on_cpu else 64


def _add_quilt_race(bench: Runner, section: Section, chapter: str) -> None:
    if bench.executes:
        size = "64x64" if bench.quick else "512x512" if bench.on_cpu else "2048x2048"
        flags = ("--materials", _materials(bench), "--size", size)
        race = partial(bench.report, chapter, *flags, "--compare", bench.rounds(21, on_cpu=5))
        _add_race(section, race())
        _add_race(section, race("--mesh"), ", meshes")


def _require_same_pictures(bench: Runner, ways: Iterable[str]) -> None:
    if bench.executes:
        bench.require_same_picture([bench.scratch / f"{way}.ppm" for way in ways], tolerance=2)


def measure_per_draw(bench: Runner) -> Section:
    section = Section(
        "Values for each draw",
        "Chapter 31 draws 100,000 triangles of one to three pixels into a picture of 640x360, each "
        "with its own 32 bytes, which the vertex shader reads. The stars are in random order, "
        "unless a table says sorted, and in the same order for every way. Each sample is a frame "
        "that is recorded anew, so its values have just been written. Buffers are in mapped device "
        "memory, unless a table says otherwise. Recording is CPU time, and includes writing the "
        "values and the indirect calls. GPU time is from timestamps, and includes the clear.",
    )
    flags = ("--objects", 200 if bench.quick else 100_000, "--compare", bench.rounds(41, on_cpu=11))
    _add_race(section, bench.report("p31-perdraw", *flags))
    _add_race(section, bench.report("p31-perdraw", *flags, "--sorted"), ", sorted")
    return section


def measure_per_pixel(bench: Runner) -> Section:
    section = Section(
        "Values for each pixel",
        "256 draws cover 1920x1080 pixels (on a CPU, 512x256). The fragment shader reads all of "
        "128 bytes for every pixel, and does about as little with them as it can. Either each draw "
        "has its own values, or all share one block that is bound once. Each sample is a frame "
        "that is recorded anew, so its values have just been written.",
    )
    size = "64x64" if bench.quick else "512x256" if bench.on_cpu else "1920x1080"
    run = partial(bench.report, "bench/per_pixel", "--size", size, "--rounds", bench.rounds(41, 11))
    _add_race(section, run())
    _add_race(section, run("--shared"), ", shared")
    return section


def measure_libraries(bench: Runner) -> Section:
    section = Section(
        "Dynamic state and libraries",
        "Chapter 32 gets 64 materials (on a CPU, 4) ready in 16 blend states. Each way has a fresh "
        "process, all cores and an empty `VkPipelineCache`; the driver's disk cache is off. A new "
        "material is the time until it can be drawn in one state. A new state is the time until "
        "one material can be drawn in it. Drawing covers 2048x2048 pixels (on a CPU, 512x512). "
        "As a mesh, a patch is 128 triangles, whose vertex shader works out 14 lights and hands "
        "each on as a `vec4`. A constant of the fragment shader turns off all that reads them.",
    )
    run = partial(bench.report, "p32-libraries", "--materials", _materials(bench))
    ways = ("whole", "dynamic", "linked")
    rivals = {way: partial(run, "--way", way, *TINY, picture=f"{way}.ppm") for way in ways}
    for way, reports in bench.interleave(rivals, bench.rounds(15, on_cpu=3)).items():
        for label, key in (
            ("All", "create_all"),
            ("Material", "new_material"),
            ("State", "new_state"),
        ):
            section.add(f"{label}: {way}", "ms", [report[f"{key}_ms"] for report in reports])
    _require_same_pictures(bench, ways)
    _add_quilt_race(bench, section, "p32-libraries")
    return section


def _add_starts(
    bench: Runner, section: Section, commands: Mapping[str, tuple[object, ...]], threads_flag: str
) -> None:
    """For each way: a run with no file, a run with the file that it left, and that file's size."""
    # More threads can load more slowly, so the best number is often neither one nor all.
    threads = sorted({min(2**power, cores()) for power in range(cores().bit_length() + 1)})
    kept = {way: bench.fresh_folder() for way in commands}

    def start(way: str, warm: bool, *flags: object) -> float:
        program, *own = commands[way]
        folder = kept[way] if warm else bench.fresh_folder()
        words = (*own, "--way", way, "--cache-dir", folder, *TINY, *flags)
        report = bench.report(str(program), *words, picture=f"{way}.ppm")
        if report.get("way", way) != way:
            raise Unavailable(f"{report['device']} lacks the extension")
        if warm and way in filled and not bench.on_cpu and report.get("compiled", 0) > 0:
            raise BenchError(f"the way '{way}' compiled in a run that should have been warm")
        return float(report["create_all_ms"])

    filled: set[str] = set()
    rivals = {}
    for way in commands:
        start(way, True)
        filled.add(way)
        rivals[way, "cold"] = partial(start, way, False)
        for count in threads:
            rivals[way, f"warm {count}"] = partial(start, way, True, threads_flag, count)
    ms = bench.interleave(rivals, bench.rounds(15, on_cpu=3), warm_up=False)
    _require_same_pictures(bench, commands)
    for way in commands:
        section.add(f"Cold: {way}", "ms", ms[way, "cold"])
        _, best = min((median(ms[way, f"warm {count}"]), count) for count in threads)
        section.add(f"Warm: {way}", "ms", ms[way, f"warm {best}"])
        section.add(f"Warm threads: {way}", "", [best])
        section.add(f"Warm, one thread: {way}", "ms", ms[way, "warm 1"])
        section.add(
            f"File: {way}", "kB", [sum(f.stat().st_size for f in kept[way].iterdir()) / 1e3]
        )


def measure_shader_objects(bench: Runner) -> Section:
    section = Section(
        "Shader objects",
        "Chapters 32 and 33 get the same materials ready, timed from before their file is read. "
        "Each run is a new process, and the driver's disk cache is off. A first run has no file "
        "and uses all cores. A next run counts with the number of threads that is fastest for its "
        "way: 1, 2, 4 and so on, or all cores. Drawing is timed as for chapter 32.",
    )
    materials = ("--materials", _materials(bench))
    objects, pipelines = ("p33-shaderobjects", *materials), ("p32-libraries", *materials)
    commands = {"unlinked": objects, "linked": objects, "dynamic": pipelines, "whole": pipelines}
    _add_starts(bench, section, commands, "--threads")
    _add_quilt_race(bench, section, "p33-shaderobjects")
    return section


def measure_binaries(bench: Runner) -> Section:
    section = Section(
        "Pipeline binaries",
        "Chapter 34 gets 256 pipelines, timed from before its file is read. Each run is a new "
        "process, and the driver's disk cache is off. Both ways compile on all cores, and take "
        "what is stored on the number of threads that is fastest for each. Loading the SPIR-V "
        "counts, where a way needs it. Saving the file does not.",
    )
    command = ("p34-binaries", "--plates", 2 if bench.quick else 256)
    _add_starts(bench, section, {"binaries": command, "cache": command}, "--find-threads")
    return section
