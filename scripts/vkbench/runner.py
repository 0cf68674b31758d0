"""Runs the programs under measurement, each time in a fresh process."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

from .system import cache_variables, wait_for_peak_mb

Key = TypeVar("Key")
Sample = TypeVar("Sample")


class BenchError(Exception):
    """A measurement that cannot be trusted or made."""


class Unavailable(Exception):
    """The build or the device lacks what a section needs."""


@dataclass
class Run:
    output: str
    milliseconds: float
    peak_mb: float


@dataclass
class Runner:
    build: Path
    scratch: Path
    device: str | None
    quick: bool
    on_cpu: bool = False
    executes: bool = True  # false for a driver that only compiles

    def rounds(self, on_gpu: int, on_cpu: int) -> int:
        return 1 if self.quick else on_cpu if self.on_cpu else on_gpu

    def fresh_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run(
        self, *command: object, cache: Path | None = None, stdin: IO[bytes] | None = None
    ) -> Run:
        """`cache` stands in for the user's cache folder. The driver's disk cache is on and lives
        there, as it would for a user."""
        cache = cache or self.scratch
        env = {
            **os.environ,
            **cache_variables(cache),
            "MESA_SHADER_CACHE_DIR": str(cache),
            "MESA_SHADER_CACHE_DISABLE": "false",
            "__GL_SHADER_DISK_CACHE_PATH": str(cache),
            "__GL_SHADER_DISK_CACHE": "1",
        }
        argv = [str(word) for word in command]
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                argv, env=env, cwd=self.scratch, stdin=stdin, stdout=log, stderr=log
            )
            peak_mb = wait_for_peak_mb(process)
            elapsed = (time.perf_counter() - start) * 1000
            log.seek(0)
            output = log.read()
        if lack := re.search(r"^error: (.* lacks .*)", output, re.MULTILINE):
            raise Unavailable(lack[1])
        if process.returncode != 0:
            raise BenchError(f"{' '.join(argv)} failed:\n{output}")
        return Run(output, elapsed, peak_mb)

    def device_flags(self) -> list[str]:
        return ["--device", self.device] if self.device else []

    def headless(self, program: str, picture: Path) -> list[object]:
        """The start of a command that runs a chapter, or another program of the build."""
        path = self.build / program
        if (self.build / "left-out" / program).exists():
            raise Unavailable(f"this build left out {program}")
        return [
            path / "app" if path.is_dir() else path,
            "--headless",
            picture,
            *self.device_flags(),
        ]

    def report(self, program: str, *flags: object, picture: str = "any.ppm") -> dict[str, Any]:
        """Runs a program that has --report, and returns what it wrote."""
        path = self.scratch / "report.json"
        self.run(*self.headless(program, self.scratch / picture), *flags, "--report", path)
        return dict(json.loads(path.read_text(encoding="utf-8")))

    def interleave(
        self, rivals: Mapping[Key, Callable[[], Sample]], rounds: int, warm_up: bool = True
    ) -> dict[Key, list[Sample]]:
        """Rivals take turns, so that a change in the machine's speed hits all alike."""
        skipped = 1 if warm_up and not self.quick else 0
        rounds = skipped + (1 if self.quick else rounds)
        samples: dict[Key, list[Sample]] = {name: [] for name in rivals}
        for done in range(rounds):
            print(f"  round {done + 1} of {rounds}", file=sys.stderr, flush=True)
            for name, measure in rivals.items():
                samples[name].append(measure())
        return {name: values[skipped:] for name, values in samples.items()}

    def require_same_picture(self, pictures: Iterable[Path], tolerance: int = 0) -> None:
        first, *others = pictures
        for other in others:
            self.run(self.build / "vkconst", "compare", first, other, "--tolerance", tolerance)
