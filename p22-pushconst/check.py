#!/usr/bin/env python3
"""Checks p22's squares and charts, pixel by pixel."""

import math
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

CHART_GROUND = (0.1, 0.1, 0.14)


def covers(index: int, u: float, v: float, seconds: float) -> bool:
    angle = vkcheck.float32(0.3 * index + 0.2 + seconds)
    dx, dy = u * 2 - 1 - (0.33 * index - 0.35), v * 2 - 1 - (0.3 * index - 0.3)
    along = dx * math.cos(angle) + dy * math.sin(angle)
    across = dy * math.cos(angle) - dx * math.sin(angle)
    return max(abs(along), abs(across)) < 0.42 - 0.09 * index


def chart(u: float, v: float, which: int, seconds: float) -> vkcheck.Color:
    bar = int(u * 16)
    if 1 - v >= 0.5 + 0.4 * math.sin(vkcheck.float32(0.5 * bar + 2 * which + seconds)):
        return CHART_GROUND
    along = bar // 2 / 7
    return (along, 0.8 - 0.5 * which, 1 - 0.7 * along)


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=1)
    check.flags.add_argument("--color", type=vkcheck.numbers(float, 3), default=[1.0, 0.6, 0.2])
    vkcheck.add_time_flags(check.flags)
    picture, flags = check.load()
    size, seconds = (picture.width, picture.height), vkcheck.seconds_of(flags)

    def square_colors(points: list[tuple[float, float]]) -> Iterator[vkcheck.Color]:
        """From the top down, what may show at a place that these points surround."""
        places = [vkcheck.tile_at(x, y, size, (2, 1))[1:] for x, y in points]
        for index in reversed(range(4)):
            covered = [covers(index, u, v, seconds) for u, v in places]
            if any(covered):
                yield [channel * 0.7**index for channel in flags.color]
            if all(covered):
                return
        yield vkcheck.BACKGROUND

    def model(x: float, y: float) -> vkcheck.Color:
        if x < picture.width // 2:
            return next(square_colors([(x, y)]))
        quarter = vkcheck.tile_at(x, y, size, (2, 2))
        return chart(quarter.u, quarter.v, quarter.number // 2, seconds)

    def choices(x: float, y: float) -> Iterable[vkcheck.Color]:
        around = vkcheck.nudged(x, y, picture.subpixel_bits)
        return square_colors(around) if x < picture.width // 2 else []

    check.compare(model, has_edges=True, choices=choices)


if __name__ == "__main__":
    main()
