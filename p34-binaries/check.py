#!/usr/bin/env python3
"""Checks that each of p34's plates shows its own two modes, pixel by pixel."""

import math
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

MODES = [(m, n) for n in range(2, 25) for m in range(1, n)][:256]
SAND = (1.0, 0.85, 0.55)


def plate(m: int, n: int, u: float, v: float) -> vkcheck.Color:
    def mode(across: int, down: int) -> float:
        return math.cos(math.pi * across * u) * math.cos(math.pi * down * v)

    swing = mode(m, n) - mode(n, m)
    sand = 1 / (1 + 30 * swing * swing)
    ramp = min((0.5 - max(abs(u - 0.5), abs(v - 0.5))) / 0.06, 1)
    inside = ramp * ramp * (3 - 2 * ramp)
    bare = (0.05, 0.16 + 0.05 * swing, 0.2 + 0.08 * swing)
    return [(b + (s - b) * sand) * inside for b, s in zip(bare, SAND)]


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=3)
    check.flags.add_argument("--plates", type=int, default=32, choices=range(1, 257), metavar="N")
    check.flags.add_argument("--first", type=int, default=0)
    picture, flags = check.load()
    grid = vkcheck.grid_for(flags.plates)

    def model(x: float, y: float) -> vkcheck.Color:
        index, u, v = vkcheck.tile_at(x, y, (picture.width, picture.height), grid)
        if index >= flags.plates:
            return vkcheck.BACKGROUND
        m, n = MODES[(flags.first + index) % len(MODES)]
        return plate(m, n, u, v)

    check.compare(model)


if __name__ == "__main__":
    main()
