#!/usr/bin/env python3
"""Checks p26's decals, filters and glyphs, pixel by pixel."""

import math
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

TEXELS, TILE = 16, 128
LABELS = ["decal: #define", "decal: run time", "decal: specialized", "dilate", "erode", "glyphs"]
CLEAR = (0.0, 0.0, 0.0, 0.0)


def sprite(x: int, y: int) -> vkcheck.Color:
    """Transparent black outside: that is what decal sampling means."""
    if not (0 <= x < TEXELS and 0 <= y < TEXELS) or (4 <= x < 9 and 4 <= y < 7):
        return CLEAR
    return ((240 - x * 12) / 255, (40 + y * 12) / 255, x * 14 / 255, 1)


def bilinear(texel: Callable[[int, int], vkcheck.Color], x: float, y: float) -> vkcheck.Color:
    left, top = math.floor(x - 0.5), math.floor(y - 0.5)
    fx, fy = x - 0.5 - left, y - 0.5 - top
    corners = [texel(left + dx, top + dy) for dy in (0, 1) for dx in (0, 1)]
    return [(a + (b - a) * fx) * (1 - fy) + (c + (d - c) * fx) * fy for a, b, c, d in zip(*corners)]


@cache
def decal(x: int, y: int) -> vkcheck.Color:
    """The sprite fills the middle half of a tile, at four pixels to a texel."""
    return bilinear(sprite, (x + 0.5) / 4 - TEXELS / 2, (y + 0.5) / 4 - TEXELS / 2)


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=2)
    check.load()
    check.expect_size(416, 300)

    labels, letters = vkcheck.Overlay(), vkcheck.Overlay()
    for index, text in enumerate(LABELS):
        labels.label(text, 8 + index % 3 * 136, 8 + index // 3 * 146)
    letters.label("VK", 2, 4, (0.1, 0.1, 0.4, 1))
    atlas = letters.over(lambda _x, _y: CLEAR)

    def tile(label: str, x: int, y: int) -> vkcheck.Color:
        if label == "glyphs":
            return bilinear(atlas, (x + 0.5) / 8, (y + 0.5) / 8)
        if label.startswith("decal"):
            return decal(x, y)
        around = [decal(x + dx, y + dy) for dx in (-4, 0, 4) for dy in (-4, 0, 4)]
        return [max(values) if label == "dilate" else min(values) for values in zip(*around)]

    def model(x: float, y: float) -> vkcheck.Color:
        (column, dx), (row, dy) = divmod(int(x) - 8, 136), divmod(int(y) - 18, 146)
        if 0 <= column < 3 and 0 <= row < 2 and dx < TILE and dy < TILE:
            return vkcheck.over_checker(tile(LABELS[row * 3 + column], dx, dy), dx, dy)
        return vkcheck.BACKGROUND

    check.compare(labels.over(model))


if __name__ == "__main__":
    main()
