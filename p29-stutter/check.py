#!/usr/bin/env python3
"""Checks that each of p29's objects shows its material, pixel by pixel."""

import math
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

STRIPES, BUMPS, GLOSS, RIM, SHEEN, FOG = (1 << bit for bit in range(6, 12))
ARRIVALS_PER_FRAME = 8


def wave(turns: float) -> float:
    return math.cos(math.tau * turns)


def normalize(x: float, y: float, z: float) -> tuple[float, float, float]:
    length = math.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length


LIGHTS = [normalize(wave(0.6 + 0.37 * i), wave(0.35 + 0.37 * i), 0.8) for i in range(8)]
HALFWAY = [normalize(x, y, z + 1) for x, y, z in LIGHTS]


def shade(material: int, u: float, v: float) -> vkcheck.Color:
    stripes = 0.7 + 0.3 * wave(3 * u + 2 * v) if material & STRIPES else 1
    bumps = 0.3 if material & BUMPS else 0
    nx, ny, nz = normalize(
        (u * 2 - 1) * 1.2 + bumps * wave(3 * u), (v * 2 - 1) * 1.2 + bumps * wave(3 * v), 1
    )
    count = 1 + (material >> 3 & 7)
    facing = sum(max(nx * x + ny * y + nz * z, 0.001) for x, y, z in LIGHTS[:count]) / count
    gloss = 0.0
    if material & GLOSS:
        gloss = sum(max(nx * x + ny * y + nz * z, 0.001) ** 24 for x, y, z in HALFWAY[:count])
    sheen = facing * (1 - nz) if material & SHEEN else 0
    rim = 2 * (1 - nz) ** 2 if material & RIM else 0
    fog = 1 - math.exp(-0.6 * v) if material & FOG else 0

    def channel(bit: int, sheen_tint: float, rim_tint: float, fog_color: float) -> float:
        albedo = (0.9 if material & bit else 0.2) * stripes
        lit = albedo * (0.1 + facing) + 0.8 * gloss / count + sheen * sheen_tint + rim * rim_tint
        return lit + (fog_color - lit) * fog

    return (channel(1, 0.3, 0.2, 0.5), channel(2, 0.1, 0.5, 0.5), channel(4, 0.4, 0.6, 0.6))


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=2)
    check.flags.add_argument(
        "--variants", type=int, default=256, choices=range(1, 4096), metavar="N"
    )
    check.flags.add_argument("--wave", type=int, default=0)
    check.flags.add_argument("--frames", type=int, help="as given to the app")
    picture, flags = check.load()
    arrived = flags.variants if flags.frames is None else (flags.frames - 1) * ARRIVALS_PER_FRAME
    grid = vkcheck.grid_for(flags.variants)

    def model(x: float, y: float) -> vkcheck.Color:
        index, u, v = vkcheck.tile_at(x, y, (picture.width, picture.height), grid)
        if index >= flags.variants:
            return vkcheck.BACKGROUND
        material = (flags.wave * flags.variants + index + 1) * 1237 % 4096 if index < arrived else 0
        return shade(material, u, v)

    check.compare(model)


if __name__ == "__main__":
    main()
