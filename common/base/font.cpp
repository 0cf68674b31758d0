#include "font.hpp"

#include "glyphs.hpp"

#include <algorithm>
#include <cctype>

namespace vkmini {
namespace {

std::string_view glyphOf(char c) {
    for (const auto& [character, rows] : kGlyphs) {
        if (character == std::toupper(static_cast<unsigned char>(c))) return rows;
    }
    return kGlyphs.back().second;
}

} // namespace

std::vector<Box> textBoxes(std::string_view text, int x, int y, int scale) {
    std::vector<Box> boxes;
    for (const char c : text) {
        const std::string_view glyph = glyphOf(c);
        for (std::size_t start = glyph.find('#'); start != std::string_view::npos;) {
            const std::size_t end = std::min(glyph.find_first_not_of('#', start), glyph.size());
            const auto at = static_cast<int>(start);
            boxes.push_back({x + at % kGlyphAdvance * scale, y + at / kGlyphAdvance * scale,
                             static_cast<int>(end - start) * scale, scale});
            start = glyph.find('#', end);
        }
        x += kGlyphAdvance * scale;
    }
    return boxes;
}

Box clipped(const Box& box, std::uint32_t width, std::uint32_t height) {
    const int left = std::max(box.x, 0);
    const int top = std::max(box.y, 0);
    const int right = std::min(box.x + box.width, static_cast<int>(width));
    const int bottom = std::min(box.y + box.height, static_cast<int>(height));
    return right > left && bottom > top ? Box{left, top, right - left, bottom - top} : Box{};
}

void drawText(Image& image, std::string_view text, int x, int y, Pixel color) {
    for (const Box& whole : textBoxes(text, x, y)) {
        const Box box = clipped(whole, image.width, image.height);
        for (int row = 0; row < box.height; ++row)
            std::fill_n(&image.at(box.x, box.y + row), box.width, color);
    }
}

} // namespace vkmini
