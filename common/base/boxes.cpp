#include "boxes.hpp"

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

std::vector<Box> checkerBoxes(const Box& area) {
    constexpr int kSide = 8;
    std::vector<Box> boxes;
    for (int y = 0; y < area.height; y += kSide) {
        for (int x = y / kSide % 2 == 0 ? kSide : 0; x < area.width; x += 2 * kSide) {
            boxes.push_back({area.x + x, area.y + y, std::min(kSide, area.width - x),
                             std::min(kSide, area.height - y)});
        }
    }
    return boxes;
}

Image overChecker(const Image& premultiplied) {
    Image result(premultiplied.width, premultiplied.height, kCheckerLight);
    fillBoxes(result,
              checkerBoxes({0, 0, static_cast<int>(result.width), static_cast<int>(result.height)}),
              kCheckerDark);
    for (std::size_t i = 0; i < result.pixels.size(); ++i) {
        const Pixel& top = premultiplied.pixels[i];
        for (std::size_t channel = 0; channel < 3; ++channel) {
            std::uint8_t& below = result.pixels[i][channel];
            below = static_cast<std::uint8_t>(
                std::min(255, top[channel] + (below * (255 - top[3]) + 127) / 255));
        }
    }
    return result;
}

void fillBoxes(Image& image, const std::vector<Box>& boxes, Pixel color) {
    for (const Box& whole : boxes) {
        const Box box = clipped(whole, image.width, image.height);
        for (int row = 0; row < box.height; ++row)
            std::fill_n(&image.at(box.x, box.y + row), box.width, color);
    }
}

} // namespace vkmini
