#!/usr/bin/env python3
"""Checks p24's byte maps, and what the naive and the right struct draw, pixel by pixel."""

import math
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck

# Name, offset and size: by the std430 rules, and as C++ packs the naive struct.
SHADER = [
    ("shape", 0, 16),
    ("radius", 16, 4),
    ("inner", 32, 12),
    ("softness", 44, 4),
    ("outer", 48, 12),
]
NAIVE = [
    ("shape", 0, 16),
    ("radius", 16, 4),
    ("inner", 20, 12),
    ("softness", 32, 4),
    ("outer", 36, 12),
]
VALUES = [[1.0, 0.3, 0.2, 1.4], [0.15], [1.0, 0.8, 0.3], [0.3], [0.15, 0.1, 0.4]]
COLORS = [(0.2, 0.3, 0.7), (0.1, 0.5, 0.4), (0.7, 0.4, 0.1), (0.5, 0.2, 0.6), (0.7, 0.2, 0.3)]
BLOCK_BYTES = 60

Layout = list[tuple[str, int, int]]


def pushed(layout: Layout) -> list[float]:
    words = [0.0] * (BLOCK_BYTES // 4)
    for (_, offset, size), values in zip(layout, VALUES):
        words[offset // 4 : (offset + size) // 4] = values
    return words


def glow(words: list[float], u: float, v: float, rings: bool) -> vkcheck.Color:
    x, y = u - 0.5, v - 0.5
    reach = math.hypot(words[0] * x + words[2] * y, words[1] * x + words[3] * y)
    fade = min(max((reach - words[4]) / words[11], 0), 1)
    if rings:
        fade = max(fade, abs(reach * 12 % 1 - 0.5))
    return [inner + (outer - inner) * fade for inner, outer in zip(words[8:11], words[12:15])]


def byte_map(overlay: vkcheck.Overlay, title: str, top: int, layout: Layout) -> None:
    overlay.label(title, 24, top - 14)
    for byte in range(BLOCK_BYTES):
        x, y = 24 + byte % 16 * 14, top + byte // 16 * 22
        if byte % 16 == 0:
            overlay.label(str(byte), 6, y + 7)
        overlay.label("x", x + 4, y + 7, (0.5, 0.5, 0.5))
        for (_, offset, size), color in zip(layout, COLORS):
            if offset <= byte < offset + size:
                overlay.fill(x, y, 13, 20, color)
    for name, offset, _ in layout:
        overlay.label(name, 28 + offset % 16 * 14, top + offset // 16 * 22 + 7)


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=1)
    check.flags.add_argument("--rings", action="store_true")
    picture, flags = check.load()

    maps = vkcheck.Overlay()
    byte_map(maps, "what the shader reads", 24, SHADER)
    byte_map(maps, "what NaiveGlow holds", 150, NAIVE)
    size = (picture.width, picture.height)

    def panel(number: int, caption: str, layout: Layout) -> vkcheck.Model:
        words, overlay = pushed(layout), vkcheck.Overlay()
        overlay.label(caption, picture.width * number // 3 + 8, 10)
        return overlay.over(
            lambda x, y: glow(words, *vkcheck.tile_at(x, y, size, (3, 1))[1:], flags.rings)
        )

    # Each panel covers whatever of the one before reaches into it.
    panels = [
        maps.over(lambda _x, _y: vkcheck.BACKGROUND),
        panel(1, "NaiveGlow", NAIVE),
        panel(2, "Glow", SHADER),
    ]
    check.compare(lambda x, y: panels[vkcheck.tile_at(x, y, size, (3, 1)).number](x, y))


if __name__ == "__main__":
    main()
