"""The model of the quilt that chapters 32 and 33 draw."""

from __future__ import annotations

import math

from .compare import Check, Color

BACKDROP = (0.2, 0.24, 0.4)
ALPHA = 0.7


def _crystal(material: int, u: float, v: float) -> Color:
    waves, hue = 3 + material % 8, material // 8 / 8
    angles = (math.pi * i / waves for i in range(waves))
    crossing = (
        (1.5 + 0.5 * waves) * ((u - 0.3) * math.cos(a) + (v - 0.3) * math.sin(a)) for a in angles
    )
    height = sum(math.cos(math.tau * turns) for turns in crossing)
    shade = max(-1, min(0.6 * height / math.sqrt(waves), 1))
    return [
        (0.55 + 0.45 * math.cos(math.tau * (hue + 0.2 * shade - lag))) * (0.6 + 0.4 * shade)
        for lag in (0, 0.2, 0.4)
    ]


def blend(state: int, source: float, backdrop: float) -> float:
    of_source = (1, ALPHA, 1 - backdrop, source)[state % 4]
    of_backdrop = (0, 1 - ALPHA, backdrop, 1 - source)[state // 4]
    return source * of_source + backdrop * of_backdrop


def check_quilt(about: str | None) -> None:
    check = Check(about, tolerance=3)
    check.flags.add_argument("--materials", type=int, default=64, choices=range(1, 65), metavar="N")
    picture, flags = check.load()
    columns = math.ceil(math.sqrt(flags.materials))
    rows = math.ceil(flags.materials / columns)

    def model(x: float, y: float) -> Color:
        column, u = divmod(x / picture.width * columns, 1)
        row, v = divmod(y / picture.height * rows, 1)
        material, state = int(row * columns + column), int(v * 4) * 4 + int(u * 4)
        if material >= flags.materials:
            return BACKDROP
        return [blend(state, s, b) for s, b in zip(_crystal(material, u, v), BACKDROP)]

    check.compare(model, has_edges=True)
