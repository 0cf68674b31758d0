#!/usr/bin/env python3
"""Checks that each of p23's tiles shows its own variant, pixel by pixel."""

import math
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

WAVES, LIGHTS = 16, 6


def random(seed: int, n: int) -> list[float]:
    values = []
    for lane in (1, 2, 3):
        h = (seed * 97 + n * 3 + lane) * 2654435761 % 2**32
        h = (h ^ (h >> 15)) * 2246822519 % 2**32
        values.append((h >> 8) / 2**24)
    return values


def normalize(x: float, y: float, z: float) -> tuple[float, float, float]:
    length = math.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length


class Variant:
    def __init__(self, seed: int) -> None:
        waves = [random(seed, i) for i in range(WAVES)]
        self.waves = [((x - 0.5) * 5, (y - 0.5) * 5, phase) for x, y, phase in waves]
        places = [random(seed, WAVES + i) for i in range(LIGHTS)]
        self.lights = [
            (normalize(x * 2 - 1, y * 2 - 1, z * 0.5 + 0.5), random(seed, WAVES + LIGHTS + i))
            for i, (x, y, z) in enumerate(places)
        ]
        self.tint = [0.2 + 2 * value for value in random(seed, WAVES + 2 * LIGHTS)]

    def shade(self, u: float, v: float) -> vkcheck.Color:
        slope_x = slope_y = red = green = blue = 0.0
        for fx, fy, phase in self.waves:
            height = math.cos(math.tau * (fx * u + fy * v + phase - 0.5))
            slope_x += fx * height
            slope_y += fy * height
        nx, ny, nz = normalize(slope_x * 0.1, slope_y * 0.1, 1)
        for (dx, dy, dz), (r, g, b) in self.lights:
            strength = max(nx * dx + ny * dy + nz * dz, 0.001) ** 8
            red, green, blue = red + r * strength, green + g * strength, blue + b * strength
        light = (red * self.tint[0], green * self.tint[1], blue * self.tint[2])
        return [channel / (1 + channel) for channel in light]


def main() -> None:
    # One step for rounding, and one for the GPU's cos and pow, which need not be exact.
    check = vkcheck.Check(__doc__, tolerance=2)
    check.flags.add_argument(
        "--variants", type=int, default=32, choices=range(1, 8193), metavar="N"
    )
    picture, flags = check.load()
    variants = [Variant(seed) for seed in range(flags.variants)]
    grid = vkcheck.grid_for(len(variants))

    def model(x: float, y: float) -> vkcheck.Color:
        tile = vkcheck.tile_at(x, y, (picture.width, picture.height), grid)
        if tile.number >= len(variants):
            return vkcheck.BACKGROUND
        return variants[tile.number].shade(tile.u, tile.v)

    check.compare(model)


if __name__ == "__main__":
    main()
