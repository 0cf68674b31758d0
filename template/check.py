#!/usr/bin/env python3
"""Checks the stripes, pixel by pixel."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import vkcheck


def main() -> None:
    check = vkcheck.Check(__doc__, tolerance=1)
    check.flags.add_argument("--stripes", type=int, default=4)
    picture, flags = check.load()
    check.expect_size(512, 256)

    def model(x: float, y: float) -> vkcheck.Color:
        return (int(x / picture.width * flags.stripes) % 2, y / picture.height, 0.25)

    check.compare(model, has_edges=True)


if __name__ == "__main__":
    main()
