// Labels, as rectangles: they need no texture or pipeline, and come out the same everywhere.
#pragma once

#include "image.hpp"

namespace vkmini {

inline constexpr int kGlyphAdvance = 6;
inline constexpr int kGlyphHeight = 7;

struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// The lit parts of `text` with its top left at x, y. Letters come out as capitals, and a
/// character that the font lacks as '?'.
std::vector<Box> textBoxes(std::string_view text, int x, int y, int scale = 1);

/// The part of `box` inside a picture of this size. It may have no area.
Box clipped(const Box& box, std::uint32_t width, std::uint32_t height);

void drawText(Image& image, std::string_view text, int x, int y, Pixel color);

} // namespace vkmini
