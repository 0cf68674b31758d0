#!/usr/bin/env python3
"""Checks p25's sheet, or one mode, against the W3C formulas, pixel by pixel."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck
from vkcheck import blending


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=2)
    check.flags.add_argument("--mode", choices=blending.MODES)
    picture, flags = check.load()

    def one_mode(x: float, y: float) -> vkcheck.Color:
        column = int(x / picture.width * blending.TILE_WIDTH)
        row = int(y / picture.height * blending.TILE_HEIGHT)
        return vkcheck.over_checker(blending.sample(flags.mode, column, row), int(x), int(y))

    if flags.mode:
        check.expect_size(blending.TILE_WIDTH * 4, blending.TILE_HEIGHT * 4)
        check.compare(one_mode, has_edges=True)
    else:
        check.expect_size(*blending.sheet_size(len(blending.MODES)))
        check.compare(blending.sheet(blending.MODES, blending.sample))


if __name__ == "__main__":
    main()
