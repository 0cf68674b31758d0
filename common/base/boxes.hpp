// Labels and checkers, as rectangles: they need no texture or pipeline, and come out the same
// everywhere.
#pragma once

#include "image.hpp"

namespace vkmini {

inline constexpr int kGlyphAdvance = 6;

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

/// The dark squares of a transparency checker that starts at the corner of `area`.
std::vector<Box> checkerBoxes(const Box& area);
inline constexpr Pixel kCheckerLight{204, 204, 204, 255};
inline constexpr Pixel kCheckerDark{153, 153, 153, 255};

/// The picture, whose colours are premultiplied, over that checker.
Image overChecker(const Image& premultiplied);

void fillBoxes(Image& image, const std::vector<Box>& boxes, Pixel color);

} // namespace vkmini
