#!/usr/bin/env python3
"""Checks p30's nine tiles and their labels, pixel by pixel."""

import math
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

WAYS = ["#define", "specialized", "pushed"]
UNITS = ["instructions", "bytes of code", "no counts"]
DIGITS = "0123456789"


@cache
def ripples(u: float, v: float, phase: float, waves: int, glow: bool) -> vkcheck.Color:
    height = sum(abs((u * i + v + phase) % 1 - 0.5) for i in range(1, waves + 1)) / waves
    light = 2 ** (-8 * math.dist((u, v), (0.6, 0.3))) if glow else 0
    return [a * height + 0.1 + b * light for a, b in [(0.2, 0.9), (1.0, 0.5), (1.6, 0.1)]]


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=2)
    check.flags.add_argument("--waves", type=int, default=16)
    check.flags.add_argument("--shift", type=int, default=0)
    picture, flags = check.load()
    check.expect_size(512, 296)
    rows = [(2, False), (2, True), (flags.waves, False)]
    labels = vkcheck.Overlay()

    def label_one_of(texts: Iterable[str], x: int, y: int, scale: int) -> None:
        """The counts are the compiler's, so the model takes the text that fits the picture best."""

        def fit(text: str) -> int:
            own = vkcheck.Overlay()
            own.label(text, x, y, scale=scale)
            seen = (p for p in own.places() if p[0] < picture.width and p[1] < picture.height)
            return sum(1 if picture.at(*place) == b"\xff\xff\xff" else -1 for place in seen)

        labels.label(max(texts, key=fit), x, y, scale=scale)

    label_one_of(UNITS, 8, 8, 1)
    for row, (waves, glow) in enumerate(rows):
        labels.label(f"{waves} waves{', glow' * glow}", 8, 24 + row * 90)
        for column, way in enumerate(WAYS):
            left = 104 + column * 136
            labels.label(way, left, 8)
            for place in range(6):
                label_one_of(" -"[not place] + DIGITS, left + place * 12, 92 + row * 90, 2)

    def model(x: float, y: float) -> vkcheck.Color:
        (column, dx), (row, dy) = divmod(x - 104, 136), divmod(y - 24, 90)
        if 0 <= column < 3 and 0 <= row < 3 and dx < 128 and dy < 64:
            return ripples(dx / 128, dy / 64, flags.shift / 8, *rows[int(row)])
        return vkcheck.BACKGROUND

    check.compare(labels.over(model))


if __name__ == "__main__":
    main()
