"""p23 cold and warm, over thread counts and variant counts."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ..results import Section
from ..runner import BenchError, Runner
from ..system import cores

WARM = "Warm, 1 thread"


class Build(NamedTuple):
    milliseconds: float
    hits: int
    peak_mb: float


class Variants:
    """Runs of p23 for one number of variants, and the cache that its warm runs share."""

    def __init__(self, bench: Runner, count: int) -> None:
        self.bench = bench
        self.count = count
        self.pictures: list[Path] = []
        self.filled = bench.fresh_folder()
        self.driver_cache = bench.fresh_folder()
        self.build(cores(), "--driver-cache", warm=True)

    def build(self, threads: int, *flags: str, warm: bool = False) -> Build:
        folder = self.filled if warm else self.bench.fresh_folder()
        self.pictures.append(self.bench.fresh_folder() / "picture.ppm")
        run = self.bench.run(
            *self.bench.headless("p23-pipelinecache", self.pictures[-1]),
            *("--variants", self.count, "--threads", threads, "--cache-dir", folder, *flags),
            # Lavapipe compiles at the first draw, outside the timed part: keep the draws few.
            *("--size", "8x4"),
            cache=self.driver_cache,
        )
        found = re.search(r"^pipelines: \d+ in ([\d.]+) ms.*; (\d+) hits", run.output, re.MULTILINE)
        if not found:
            raise BenchError(f"p23 printed no time:\n{run.output}")
        return Build(float(found[1]), int(found[2]), run.peak_mb)

    def file_mb(self) -> float:
        return sum(path.stat().st_size for path in self.filled.iterdir()) / 1e6


def measure_cache(bench: Runner) -> Section:
    few = Variants(bench, 4 if bench.quick else 256)
    many = Variants(bench, few.count * 10)
    section = Section(
        "Pipeline cache",
        f"p23 builds {few.count} variants, timed from before the cache file is read until the last "
        "pipeline exists. Each run is a new process. A cold run finds no cache of either kind, "
        "and a warm run only our file. The driver's disk cache is off, except in the rows that "
        "name it. "
        "Lavapipe stores nothing and compiles at the first draw, so its "
        "figures show no gain and leave out most of its work.",
    )
    every = cores()
    driver = "--driver-cache"
    rivals = {
        "Cold, 1 thread": partial(few.build, 1, "--no-cache"),
        "Cold, all cores": partial(few.build, every, "--no-cache"),
        "Cold, all cores, filling our file": partial(few.build, every),
        "The driver's cache alone, 1 thread": partial(few.build, 1, driver, "--no-cache"),
        "The driver's cache alone, all cores": partial(few.build, every, driver, "--no-cache"),
        "The driver's cache into an empty VkPipelineCache, 1 thread": partial(few.build, 1, driver),
        WARM: partial(few.build, 1, warm=True),
        "Warm, all cores": partial(few.build, every, "--threaded-hits", warm=True),
        "Ten times the variants: cold, all cores": partial(many.build, every, "--no-cache"),
        "Ten times the variants: warm": partial(many.build, 1, warm=True),
    }
    builds = bench.interleave(rivals, rounds=bench.rounds(5, on_cpu=3), warm_up=False)
    bench.require_same_picture(few.pictures)
    bench.require_same_picture(many.pictures)

    ms = {name: section.add(name, "ms", [b.milliseconds for b in builds[name]]) for name in builds}

    def best(prefix: str) -> Sequence[float]:
        return min((ms[name] for name in ms if name.startswith(prefix)), key=median)

    section.ratio("Gain from all cores, cold", ms["Cold, 1 thread"], ms["Cold, all cores"])
    section.ratio(
        "Gain from our file over the driver's cache", best("The driver's cache alone"), best("Warm")
    )
    section.ratio("Gain from our file over compiling on all cores", best("Cold"), best("Warm"))
    section.ratio("Gain from our file over compiling on 1 thread", ms["Cold, 1 thread"], ms[WARM])
    section.add("Hits when warm", "", [build.hits for build in builds[WARM]])
    for prefix, variants, rival in (
        ("", few, WARM),
        ("Ten times the variants: ", many, "Ten times the variants: warm"),
    ):
        section.add(f"{prefix}cache file".capitalize(), "MB", [variants.file_mb()])
        section.add(
            f"{prefix}peak memory, warm".capitalize(), "MB", [b.peak_mb for b in builds[rival]]
        )
    return section
