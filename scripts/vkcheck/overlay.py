"""The Python side of Frame::fill and Frame::label."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from .compare import Color, Model

WHITE = (1.0, 1.0, 1.0)


@cache
def _glyphs() -> dict[str, list[str]]:
    source = (Path(__file__).resolve().parents[2] / "common" / "base" / "glyphs.hpp").read_text()
    return {letter: rows.split() for letter, rows in re.findall(r"{'(.)', \"(.*?)\"}", source)}


class Overlay:
    """Rectangles and text that lie over a model. Later ones cover earlier ones."""

    def __init__(self) -> None:
        self._pixels: dict[tuple[int, int], Color] = {}

    def fill(self, x: int, y: int, width: int, height: int, color: Color) -> None:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self._pixels[column, row] = color

    def label(self, text: str, x: int, y: int, color: Color = WHITE, scale: int = 1) -> None:
        for place, letter in enumerate(text.upper()):
            for row, marks in enumerate(_glyphs()[letter]):
                for column in (i for i, mark in enumerate(marks) if mark == "#"):
                    self.fill(
                        x + (place * 6 + column) * scale, y + row * scale, scale, scale, color
                    )

    def places(self) -> list[tuple[int, int]]:
        return list(self._pixels)

    def over(self, model: Model) -> Model:
        return lambda x, y: self._pixels.get((int(x), int(y))) or model(x, y)


def over_checker(premultiplied: Color, x: int, y: int) -> Color:
    """The colour over Frame::checker, at this distance from the checker's corner."""
    behind = (0.6 if (x // 8 + y // 8) % 2 else 0.8) * (1 - premultiplied[3])
    return (premultiplied[0] + behind, premultiplied[1] + behind, premultiplied[2] + behind)
