"""p23 cold and warm, over thread counts and variant counts."""

import os
import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..results import Section
from ..runner import BenchError, Runner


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
        self.build(cores(), warm=True)

    def build(self, threads: int, warm: bool, driver_cache: bool = False) -> Build:
        folder = self.filled if warm else self.bench.fresh_folder()
        self.pictures.append(self.bench.fresh_folder() / "picture.ppm")
        run = self.bench.run(
            *self.bench.headless("p23-pipelinecache", self.pictures[-1]),
            *("--variants", self.count, "--threads", threads, "--cache-dir", folder),
            # Lavapipe compiles at the first draw, outside the timed part: keep the draws few.
            *("--size", "8x4"),
            driver_cache=driver_cache,
        )
        found = re.search(r"^pipelines: \d+ in ([\d.]+) ms.*; (\d+) hits", run.output, re.MULTILINE)
        if not found:
            raise BenchError(f"p23 printed no time:\n{run.output}")
        return Build(float(found[1]), int(found[2]), run.peak_mb)

    def file_mb(self) -> float:
        return sum(path.stat().st_size for path in self.filled.iterdir()) / 1e6


def cores() -> int:
    return len(os.sched_getaffinity(0))


def measure_cache(bench: Runner) -> Section:
    few = Variants(bench, 4 if bench.quick else 256)
    many = Variants(bench, few.count * 10)
    section = Section(
        "Pipeline cache",
        f"p23 builds {few.count} variants, timed from before the cache file is read until the last "
        "pipeline exists. Cold runs have no file. Each run is a new process, with the driver's "
        "disk cache off except in the row that says otherwise. Lavapipe stores nothing and "
        "compiles at the first draw, so its figures show no gain and leave out most of its work.",
    )
    every = cores()
    rivals = {"Cold, 1 thread": partial(few.build, 1, False)}
    for threads in (n for n in (2, 4, 8) if n < every):
        rivals[f"Cold, {threads} threads"] = partial(few.build, threads, False)
    rivals |= {
        "Cold, all cores": partial(few.build, every, False),
        "Warm, 1 thread": partial(few.build, 1, True),
        "Warm, all cores": partial(few.build, every, True),
        "Only the driver's disk cache, 1 thread": partial(few.build, 1, False, True),
        "Ten times the variants: cold, all cores": partial(many.build, every, False),
        "Ten times the variants: warm": partial(many.build, every, True),
    }
    builds = bench.interleave(rivals, rounds=3)
    bench.require_same_picture(few.pictures)
    bench.require_same_picture(many.pictures)

    ms = {name: section.add(name, "ms", [b.milliseconds for b in builds[name]]) for name in builds}
    section.ratio("Gain from all cores, cold", ms["Cold, 1 thread"], ms["Cold, all cores"])
    section.ratio("Gain from the cache, on 1 thread", ms["Cold, 1 thread"], ms["Warm, 1 thread"])
    section.add("Hits when warm", "", [build.hits for build in builds["Warm, all cores"]])
    for prefix, variants, rival in (
        ("", few, "Warm, all cores"),
        ("Ten times the variants: ", many, "Ten times the variants: warm"),
    ):
        section.add(f"{prefix}cache file".capitalize(), "MB", [variants.file_mb()])
        section.add(
            f"{prefix}peak memory, warm".capitalize(), "MB", [b.peak_mb for b in builds[rival]]
        )
    return section
