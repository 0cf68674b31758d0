#!/usr/bin/env python3
"""Checks p28's source and its blur, pixel by pixel."""

import sys
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=1)
    check.flags.add_argument("--radius", type=int, default=4)
    check.flags.add_argument("--image", type=vkcheck.size, default=(512, 256), metavar="WxH")
    picture, flags = check.load()
    width, height = flags.image
    offsets = range(-flags.radius, flags.radius + 1)

    def pattern(x: int, y: int) -> float:
        if not (0 <= x < width and 0 <= y < height):
            return 0
        speckle = (x * 73 + y * y * 151) % 2**32 % 17 / 64
        return speckle + (0.75 if (x // 48 + y // 40) % 3 == 0 else 0)

    @cache
    def across(x: int, y: int) -> float:
        return sum(pattern(x + dx, y) for dx in offsets)

    def model(x: float, y: float) -> vkcheck.Color:
        column, row = int(x / picture.width * width), int(y / picture.height * height)
        if column < width // 3:
            value = pattern(column, row)
        else:
            value = sum(across(column, row + dy) for dy in offsets) / len(offsets) ** 2
        return (value, value * value, 0.25 + 0.25 * value)

    check.compare(model, has_edges=True)


if __name__ == "__main__":
    main()
