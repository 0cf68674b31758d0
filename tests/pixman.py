"""Blending by pixman, in its float format: an oracle that shares no code with ours."""

import ctypes

SRC = 1
OPERATORS = {
    "clear": 0, "source": SRC, "destination": 2, "source-over": 3, "destination-over": 4,
    "source-in": 5, "destination-in": 6, "source-out": 7, "destination-out": 8, "source-atop": 9,
    "destination-atop": 10, "xor": 11, "plus": 12, "modulate": SRC, "multiply": 0x30,
    "screen": 0x31, "advanced-screen": 0x31, "overlay": 0x32, "darken": 0x33, "lighten": 0x34,
    "color-dodge": 0x35, "color-burn": 0x36, "hard-light": 0x37, "soft-light": 0x38,
    "difference": 0x39, "exclusion": 0x3A, "hue": 0x3B, "saturation": 0x3C, "color": 0x3D,
    "luminosity": 0x3E,
}  # fmt: skip
RGBA_FLOAT = 16 << 24 | 3 << 22 | 11 << 16 | 0x4444


def blend(mode, source, backdrop):
    """Lists of premultiplied RGBA in, and out."""
    library = ctypes.CDLL("libpixman-1.so.0")
    library.pixman_image_create_bits.restype = ctypes.c_void_p
    count = len(source)
    floats = [
        (ctypes.c_float * (count * 4))(*(channel for pixel in pixels for channel in pixel))
        for pixels in (source, backdrop, backdrop)
    ]
    top, mask, below = images = [
        ctypes.c_void_p(library.pixman_image_create_bits(RGBA_FLOAT, count, 1, data, count * 16))
        for data in floats
    ]
    library.pixman_image_set_component_alpha(mask, 1)
    used_mask = mask if mode == "modulate" else None
    library.pixman_image_composite32(OPERATORS[mode], top, used_mask, below, *[0] * 6, count, 1)
    for image in images:
        library.pixman_image_unref(image)
    return [floats[2][i * 4 : i * 4 + 4] for i in range(count)]
