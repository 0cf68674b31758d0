"""What every check.py needs: read a PPM and compare each pixel with a model."""

from .compare import Check, Color, Model, nudged
from .frame import (
    BACKGROUND,
    Tile,
    add_time_flags,
    float32,
    grid_for,
    numbers,
    seconds_of,
    size,
    tile_at,
)
from .overlay import WHITE, Overlay, over_checker
from .picture import Picture, PictureError, read_ppm, write_ppm

__all__ = [
    "BACKGROUND",
    "WHITE",
    "Check",
    "Color",
    "Model",
    "Overlay",
    "Picture",
    "PictureError",
    "Tile",
    "add_time_flags",
    "float32",
    "grid_for",
    "nudged",
    "numbers",
    "over_checker",
    "read_ppm",
    "seconds_of",
    "size",
    "tile_at",
    "write_ppm",
]
