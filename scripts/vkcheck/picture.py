"""Binary PPM, as the chapters write it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

_GAP = rb"(?:\s|#[^\r\n]*[\r\n])+"
_HEADER = re.compile(rb"P6" + (_GAP + rb"(\d{1,9})") * 3 + rb"(?:#[^\r\n]*)?\s")
_SUBPIXEL_BITS = re.compile(rb"# subPixelPrecisionBits (\d+)")
LEAST_SUBPIXEL_BITS, USUAL_SUBPIXEL_BITS = 4, 8


class PictureError(Exception):
    """The file is not a picture that can be checked."""


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    rgb: bytes
    # The device that drew it snapped each vertex to this many bits below a pixel.
    subpixel_bits: int = field(default=USUAL_SUBPIXEL_BITS, compare=False)

    def at(self, x: int, y: int) -> bytes:
        start = (y * self.width + x) * 3
        return self.rgb[start : start + 3]


def read_ppm(path: Path) -> Picture:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PictureError(f"cannot read {path}: {error.strerror}") from error
    header = _HEADER.match(data)
    if not header:
        raise PictureError(f"{path} is not a binary PPM (P6); make one with --headless out.ppm")
    width, height, maximum = map(int, header.groups())
    if maximum != 255 or width == 0 or height == 0:
        raise PictureError(f"{path} is not a PPM with pixels of 8 bits a channel")
    rgb = data[header.end() :]
    needed = width * height * 3
    # A header written in text mode ends in CR LF; only the length tells that from a pixel.
    if len(rgb) == needed + 1 and data[header.end() - 1 : header.end() + 1] == b"\r\n":
        rgb = rgb[1:]
    if len(rgb) < needed or rgb[needed:].strip():
        raise PictureError(
            f"{path} is not a whole PPM: {width}x{height} needs {needed} bytes of pixels, "
            f"and it has {len(rgb)}"
        )
    said = _SUBPIXEL_BITS.search(header[0])
    bits = int(said[1]) if said else USUAL_SUBPIXEL_BITS
    if bits < LEAST_SUBPIXEL_BITS:
        raise PictureError(f"{path} claims {bits} subpixel bits, and Vulkan demands 4")
    return Picture(width, height, rgb[:needed], bits)


def write_ppm(path: Path, picture: Picture) -> None:
    bits = picture.subpixel_bits
    comment = b"# subPixelPrecisionBits %d\n" % bits if bits != USUAL_SUBPIXEL_BITS else b""
    path.write_bytes(b"P6\n%s%d %d\n255\n" % (comment, picture.width, picture.height) + picture.rgb)
