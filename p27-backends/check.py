#!/usr/bin/env python3
"""Checks p27's sheets against the W3C formulas, and their difference against black."""

import sys
from functools import cache, partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck
from vkcheck import blending

SHEET_WIDTH, SHEET_HEIGHT = blending.sheet_size(len(blending.MODES) + 1)
BLACK = (0.0, 0.0, 0.0, 1.0)


@cache
def tile(tiny: float, name: str, x: int, y: int) -> vkcheck.Color:
    if name != "types":
        return blending.sample(name, x, y)
    if 0x80000104 >> (y // 2) & 1:
        return (1, 1, 1, 1)
    if x < 24:
        return (0, 0, 0, 0)
    red, green, blue, alpha = blending.SOURCE[y][x - 24]
    gain = tiny * 2e6
    return blending.premultiply((red * gain, green * gain, blue * gain, alpha))


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=2)
    check.flags.add_argument("--backend", choices=["both", "vulkan", "gles"], default="both")
    check.flags.add_argument("--es2", action="store_true", help="the context was OpenGL ES 2")
    check.flags.add_argument("--tiny", type=float, default=4e-7)
    _, flags = check.load()

    everything = [*blending.MODES, "types"]
    on_gles = everything[:15] if flags.es2 else everything
    sheets = {
        "vulkan": blending.sheet(everything, partial(tile, flags.tiny)),
        "gles": blending.sheet(on_gles, partial(tile, flags.tiny)),
        "difference": blending.sheet(on_gles, lambda _name, _x, _y: BLACK),
    }
    shown = list(sheets) if flags.backend == "both" else [flags.backend]
    check.expect_size(SHEET_WIDTH * len(shown), SHEET_HEIGHT)
    titles = vkcheck.Overlay()
    for index, title in enumerate(shown):
        titles.label(title, index * SHEET_WIDTH + 128, 528, scale=4)

    def model(x: float, y: float) -> vkcheck.Color:
        index, within = divmod(int(x), SHEET_WIDTH)
        return sheets[shown[index]](within, y) if index < len(shown) else vkcheck.BACKGROUND

    check.compare(titles.over(model))


if __name__ == "__main__":
    main()
