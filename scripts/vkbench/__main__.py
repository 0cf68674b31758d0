"""Measures this machine, prints tables, and writes JSON and plots."""

import argparse
import datetime
import re
import shlex
import sys
import tempfile
from pathlib import Path

from .plots import plot
from .results import Results
from .runner import BenchError, Runner
from .sections import SECTIONS
from .sections.pipeline_cache import cores


def parse_flags() -> argparse.Namespace:
    flags = argparse.ArgumentParser("scripts/bench", description=__doc__)
    flags.add_argument("--device", metavar="NAME|INDEX", help="default: the best GPU")
    flags.add_argument("--quick", action="store_true", help="tiny sizes, to show that it works")
    flags.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    flags.add_argument("--out", type=Path, metavar="DIR", help="default: build/bench-results")
    flags.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    return flags.parse_args()


def describe_machine(bench: Runner, flags: argparse.Namespace) -> Results:
    command = bench.headless("p21-specconst", bench.scratch / "probe.ppm")
    device = re.search(r"^device: (.*)", bench.run(*command).output, re.MULTILINE)
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    words = ["scripts/bench"]
    words += ["--quick"] if flags.quick else []
    words += ["--device", flags.device] if flags.device else []
    words += ["--only", *flags.only] if flags.only != list(SECTIONS) else []
    return Results(
        device=device[1] if device else "unknown device",
        processor=f"{model[1] if model else 'unknown processor'}, {cores()} cores",
        command=shlex.join(words),
        date=datetime.date.today().isoformat(),
    )


def measure(bench: Runner, flags: argparse.Namespace) -> None:
    out = flags.out or bench.build / "bench-results"
    out.mkdir(parents=True, exist_ok=True)
    results = describe_machine(bench, flags)
    bench.on_cpu = results.device.startswith(("llvmpipe", "SwiftShader"))
    print(f"{results.device}; {results.processor}\nMedians, with quartiles in brackets.")
    for number, name in enumerate(flags.only, 1):
        print(f"[{number}/{len(flags.only)}] {name}", file=sys.stderr, flush=True)
        section = results.sections[name] = SECTIONS[name](bench)
        print(f"\n{section.title}")
        width = max(map(len, section.figures))
        for label, figure in section.figures.items():
            print(f"  {label:{width}}  {figure}", flush=True)
        results.save(out / "results.json")  # after each section, so that a later failure keeps it
        plot(results, name, out / f"{name}.png")
    print(f"\nwrote results.json and the plots in {out}")


def main() -> None:
    flags = parse_flags()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Runner(flags.build.resolve(), Path(scratch), flags.device, flags.quick), flags)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")


main()
