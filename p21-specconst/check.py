#!/usr/bin/env python3
"""Checks p21's two checkerboards, pixel by pixel."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

RED = (0.9, 0.15, 0.15)
BLUE = (0.15, 0.25, 0.9)
CENTRES = (-0.48, 0.48)
SIDE = 0.9


def transitions(picture: vkcheck.Picture, columns: range) -> int:
    """Changes between red and blue along the centre line."""
    row = [picture.at(x, picture.height // 2) for x in columns]
    background = picture.at(0, 0)
    is_red = [pixel[0] > pixel[2] for pixel in row if pixel != background]
    return sum(is_red[i] != is_red[i - 1] for i in range(1, len(is_red)))


def main() -> None:
    # Vulkan lets a float round to either neighbouring 8-bit value.
    check = vkcheck.Check(__doc__, tolerance=1)
    check.flags.add_argument("--cells", type=vkcheck.numbers(int, 2), default=[4, 8])
    check.flags.add_argument("--brightness", type=float, default=1.0)
    check.flags.add_argument("--swap", action="store_true")
    picture, flags = check.load()

    def model(x: float, y: float) -> vkcheck.Color:
        clip_x, clip_y = x / picture.width * 2 - 1, y / picture.height * 2 - 1
        side = 0 if clip_x < 0 else 1
        u, v = (clip_x - CENTRES[side]) / SIDE + 0.5, clip_y / SIDE + 0.5
        if not (0 <= u < 1 and 0 <= v < 1):
            return vkcheck.BACKGROUND
        odd = (int(u * flags.cells[side]) + int(v * flags.cells[side])) % 2 == 1
        return [channel * flags.brightness for channel in (RED if odd != flags.swap else BLUE)]

    middle = picture.width // 2
    left = transitions(picture, range(middle))
    right = transitions(picture, range(middle, picture.width))
    print(f"transitions along the centre line: left {left}, right {right}")
    check.compare(model, has_edges=True)


if __name__ == "__main__":
    main()
