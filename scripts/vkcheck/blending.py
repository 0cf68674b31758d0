"""W3C Compositing and Blending Level 1, and the contact sheet of p25 and p27.

The Porter-Duff modes are written as the specification has them, as two fractions, and not with the
shader's five coefficients: a wrong coefficient must not be wrong here too.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from .compare import Color, Model
from .frame import BACKGROUND
from .overlay import Overlay, over_checker

TILE_WIDTH, TILE_HEIGHT = 96, 64

# From the source's and the backdrop's alpha: how much of each is kept.
_FRACTIONS: dict[str, Callable[[float, float], tuple[float, float]]] = {
    "clear": lambda s, b: (0, 0),
    "source": lambda s, b: (1, 0),
    "destination": lambda s, b: (0, 1),
    "source-over": lambda s, b: (1, 1 - s),
    "destination-over": lambda s, b: (1 - b, 1),
    "source-in": lambda s, b: (b, 0),
    "destination-in": lambda s, b: (0, s),
    "source-out": lambda s, b: (1 - b, 0),
    "destination-out": lambda s, b: (0, 1 - s),
    "source-atop": lambda s, b: (b, 1 - s),
    "destination-atop": lambda s, b: (1 - b, s),
    "xor": lambda s, b: (1 - b, 1 - s),
    "plus": lambda s, b: (1, 1),
}


def _screen(b: float, s: float) -> float:
    return b + s - b * s


def _hard_light(b: float, s: float) -> float:
    return b * 2 * s if s <= 0.5 else _screen(b, 2 * s - 1)


def _soft_light(b: float, s: float) -> float:
    if s <= 0.5:
        return b - (1 - 2 * s) * b * (1 - b)
    return b + (2 * s - 1) * ((((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)) - b)


_SEPARABLE: dict[str, Callable[[float, float], float]] = {
    "advanced-screen": _screen,
    "overlay": lambda b, s: _hard_light(s, b),
    "darken": min,
    "lighten": max,
    "color-dodge": lambda b, s: 0 if b == 0 else 1 if s == 1 else min(1, b / (1 - s)),
    "color-burn": lambda b, s: 1 if b == 1 else 0 if s == 0 else 1 - min(1, (1 - b) / s),
    "hard-light": _hard_light,
    "soft-light": _soft_light,
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "multiply": lambda b, s: b * s,
}


def _lum(c: Color) -> float:
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2]


def _set_lum(color: Color, lum: float) -> Color:
    shift = lum - _lum(color)
    c = [channel + shift for channel in color]
    low, high = min(c), max(c)
    if low < -1e-12:
        c = [lum + (channel - lum) * lum / (lum - low) for channel in c]
    if high > 1 + 1e-12:
        c = [lum + (channel - lum) * (1 - lum) / (high - lum) for channel in c]
    return c


def _set_sat(c: Color, like: Color) -> Color:
    low, spread = min(c), max(c) - min(c)
    return [(channel - low) * (max(like) - min(like)) / spread if spread else 0 for channel in c]


_NON_SEPARABLE: dict[str, Callable[[Color, Color], Color]] = {
    "hue": lambda b, s: _set_lum(_set_sat(s, b), _lum(b)),
    "saturation": lambda b, s: _set_lum(_set_sat(b, s), _lum(b)),
    "color": lambda b, s: _set_lum(s, _lum(b)),
    "luminosity": lambda b, s: _set_lum(b, _lum(s)),
}

MODES = [*_FRACTIONS, "modulate", "screen", *_SEPARABLE, *_NON_SEPARABLE]


def premultiply(c: Color) -> Color:
    return (c[0] * c[3], c[1] * c[3], c[2] * c[3], c[3])


def blend(mode: str, source: Color, backdrop: Color) -> Color:
    """Straight RGBA in, premultiplied RGBA out."""
    sa, ba = source[3], backdrop[3]
    if mode == "modulate":
        return [s * b for s, b in zip(premultiply(source), premultiply(backdrop))]
    fs, fb = _FRACTIONS.get(mode, _FRACTIONS["source-over"])(sa, ba)
    cs, cb = source[:3], backdrop[:3]
    if mode not in _FRACTIONS:
        if mode in _NON_SEPARABLE:
            mixed = _NON_SEPARABLE[mode](cb, cs)
        else:
            mixed = list(map(_screen if mode == "screen" else _SEPARABLE[mode], cb, cs))
        cs = [(1 - ba) * s + ba * m for s, m in zip(cs, mixed)]
    return [min(1, sa * fs * s + ba * fb * b) for s, b in zip((*cs, 1), (*cb, 1))]


def _ramp(at: int, start: int, end: int) -> float:
    return min(max(int((at - start) * 255 / (end - start)), 0), 255) / 255


SOURCE = [
    [(_ramp(x, 56, 16), _ramp(x, 2, 40), _ramp(x, 30, 110), _ramp(y, 58, 34)) for x in range(96)]
    for y in range(64)
]
BACKDROP = [
    [(_ramp(y, 2, 30), _ramp(y, 90, -60), _ramp(y, 26, 6), _ramp(x, 88, 56)) for x in range(96)]
    for y in range(64)
]


def sample(mode: str, x: int, y: int) -> Color:
    return blend(mode, SOURCE[y][x], BACKDROP[y][x])


def sheet_size(tiles: int) -> tuple[int, int]:
    return 8 + 5 * 104, (tiles + 4) // 5 * 82 + 8


def sheet(names: Sequence[str], tile: Callable[[str, int, int], Color]) -> Model:
    """`tile` gives the premultiplied colour of the named tile at a pixel of it."""
    labels = Overlay()
    for index, name in enumerate(names):
        labels.label(name, 8 + index % 5 * 104, 8 + index // 5 * 82)

    def model(x: float, y: float) -> Color:
        (column, dx), (row, dy) = divmod(int(x) - 8, 104), divmod(int(y) - 18, 82)
        index = row * 5 + column
        if 0 <= column < 5 and 0 <= index < len(names) and dx < TILE_WIDTH and dy < TILE_HEIGHT:
            return over_checker(tile(names[index], dx, dy), dx, dy)
        return BACKGROUND

    return labels.over(model)
