"""One PNG for each section. Only this module needs matplotlib."""

from __future__ import annotations

import math
import sys
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure as Canvas

from .results import Figure, Results, Section


def _times(section: Section) -> dict[str, Figure]:
    """Start-up times are left out where they would dwarf the times of drawing."""
    return {k: f for k, f in section.figures.items() if f.unit == "ms" and "Start-up" not in k}


def _bars(axes: Axes, section: Section) -> None:
    times = _times(section)
    values = [figure.value for figure in times.values()]
    spread = [[f.value - f.low for f in times.values()], [f.high - f.value for f in times.values()]]
    if max(values) > 30 * min(values):  # a bar's length means nothing on a logarithmic axis
        axes.set_xscale("log")
        axes.errorbar(values, list(times), xerr=spread, fmt="o", color="#3b6fb6")
        axes.grid(alpha=0.3)
    else:
        axes.barh(list(times), values, xerr=spread, color="#3b6fb6")
    axes.invert_yaxis()
    axes.set_xlabel("ms: median and quartiles")


def _heat_map(axes: Axes, section: Section) -> None:
    flat = section.series["x, y, rows, ms"]
    ms: dict[tuple[float, float, float], float] = {}  # of each shape, with the best ideas for it
    for i in range(0, len(flat), 4):
        shape = (flat[i], flat[i + 1], flat[i + 2])
        ms[shape] = min(flat[i + 3], ms.get(shape, math.inf))
    groups = sorted({(x, y) for x, y, _ in ms})
    rows = sorted({count for _, _, count in ms})
    grid = [[ms[x, y, count] for x, y in groups] for count in rows]
    best, worst = min(ms.values()), max(ms.values())
    axes.imshow(grid, norm=LogNorm(), cmap="viridis_r", aspect="auto", origin="lower")
    for row, line in enumerate(grid):
        for column, value in enumerate(line):
            color = "black" if value**2 < best * worst else "white"
            weight = "bold" if value == best else "normal"
            axes.text(
                column, row, f"{value:.3g}", ha="center", va="center", color=color, weight=weight
            )
    axes.set_xticks(range(len(groups)), [f"{x:.0f}x{y:.0f}" for x, y in groups])
    axes.set_yticks(range(len(rows)), [f"{count:.0f}" for count in rows])
    axes.set(xlabel="workgroup (cells are ms; the best is bold)", ylabel="rows for each invocation")


def _frame_times(axes: Axes, section: Section) -> None:
    for name, frames in section.series.items():
        axes.loglog(range(1, len(frames) + 1), frames, label=name, linewidth=1)
    axes.set(xlabel="frame", ylabel="ms")
    axes.grid(alpha=0.3)
    axes.legend()


def _search(axes: Axes, section: Section) -> None:
    times = sorted(section.series["ms"])
    axes.plot(range(1, len(times) + 1), times, ".", color="#3b6fb6")
    for rank in (0, len(times) // 2, len(times) - 1):
        align = "left" if rank == 0 else "right"
        axes.annotate(
            f"{times[rank]:.3g} ms",
            (rank + 1, times[rank]),
            (0, 6),
            textcoords="offset points",
            ha=align,
        )
    axes.set(xlabel="variants of the matrix product, from the fastest", ylabel="GPU time (ms)")
    axes.set_ylim(0, times[-1] * 1.1)
    axes.grid(alpha=0.3)


def plot(results: Results, name: str, path: Path) -> None:
    section = results.sections[name]
    rows = len(_times(section))
    draw = {"workgroups": _heat_map, "stutter": _frame_times, "tune": _search}.get(name, _bars)
    canvas = Canvas(figsize=(8, 1.4 + 0.28 * rows if draw is _bars else 4), layout="constrained")
    draw(canvas.subplots(), section)
    canvas.suptitle(f"{section.title}: {results.device}", fontsize=10)
    canvas.savefig(path, dpi=100, metadata={"Software": None})


if __name__ == "__main__":  # RESULTS.json SECTION...: draws RESULTS-SECTION.png beside it
    source = Path(sys.argv[1])
    for wanted in sys.argv[2:]:
        plot(Results.load(source), wanted, source.with_name(f"{source.stem}-{wanted}.png"))
