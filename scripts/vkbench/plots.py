"""One PNG for each section. Only this module needs matplotlib."""

from __future__ import annotations

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from .results import Results, Section


def _bars(axes: Axes, section: Section) -> None:
    times = {label: f for label, f in section.figures.items() if f.unit == "ms"}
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


def plot(results: Results, name: str, path: Path) -> None:
    section = results.sections[name]
    rows = sum(figure.unit == "ms" for figure in section.figures.values())
    canvas = Canvas(figsize=(8, 1.4 + 0.28 * rows), layout="constrained")
    _bars(canvas.subplots(), section)
    canvas.suptitle(f"{section.title}: {results.device}", fontsize=10)
    canvas.savefig(path, dpi=100, metadata={"Software": None})
