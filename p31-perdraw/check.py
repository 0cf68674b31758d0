#!/usr/bin/env python3
"""Checks that each of p31's stars was drawn once, in its place and its colour."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

WARM, COOL, PINK = (30, 18, 9), (22, 46, 100), (150, 60, 110)


def minstd_rand() -> Iterator[float]:
    state, modulus = 1, 2**31 - 1
    while True:
        state = state * 48271 % modulus
        yield state / modulus


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=1)
    check.flags.add_argument("--objects", type=int, default=100_000)
    vkcheck.add_time_flags(check.flags)
    picture, flags = check.load()
    turned = 0.1 * vkcheck.seconds_of(flags)

    light: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    random = minstd_rand()
    for i in range(flags.objects):
        radius, stray = next(random) ** 1.2, 2 * next(random) - 1
        angle = math.pi * (i % 2) + 7 * math.sqrt(radius) + stray * (0.4 + 1.1 * stray**2) - turned
        x, y = radius * math.cos(angle), radius * math.sin(angle)
        column = math.floor((0.5 + 0.47 * x) * picture.width)
        row = math.floor((0.5 + 0.42 * y - 0.16 * x) * picture.height)
        giant = i % 97 == 0
        for dx, dy in [(0, 0), (1, 0), (0, 1)] if giant else [(0, 0)]:
            pixel = light[column + dx, row + dy]
            for c in range(3):
                pixel[c] += PINK[c] if giant else math.floor(WARM[c] + (COOL[c] - WARM[c]) * radius)

    def model(x: float, y: float) -> vkcheck.Color:
        steps = light.get((int(x), int(y)), [0, 0, 0])
        return [ground + step / 255 for ground, step in zip(vkcheck.BACKGROUND, steps)]

    check.compare(model)


if __name__ == "__main__":
    main()
