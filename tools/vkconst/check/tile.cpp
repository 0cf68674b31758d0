#include "check/tile.hpp"

#include "base/text.hpp"
#include "plan/fields.hpp"

namespace vkconst {
namespace {

double valueIn(const Snapshot& image, std::size_t pixel, std::size_t channel) {
    return numberAt(image.floats, (pixel * image.channels + channel) * sizeof(float), kFloat);
}

/// So that the stored text is short.
double inFourDigits(double value) {
    return vkmini::parseNumber<double>(fmt::format("{:.4g}", value)).value_or(0);
}

Scale scaleFor(const Snapshot& image, std::size_t channel) {
    constexpr double kDark = 0.25, kRounding = 1e-3;
    std::vector<double> sizes;
    double least = 0, most = 0;
    for (std::size_t i = 0; i < std::size_t{image.width} * image.height; ++i) {
        const double value = valueIn(image, i, channel);
        if (!std::isfinite(value) || value == 0) continue;
        sizes.push_back(std::abs(value));
        least = std::min(least, value);
        most = std::max(most, value);
    }
    if (image.label == "gl_FragDepth" && !sizes.empty()) { // all of a scene may lie close to 1
        constexpr double kLeastRange = 0.01;
        const double nearest =
            sizes.size() < std::size_t{image.width} * image.height ? 0 : std::ranges::min(sizes);
        return {inFourDigits(std::min(nearest, most - kLeastRange)), inFourDigits(most)};
    }
    if (sizes.empty() || (least > -kRounding && most < 1 + kRounding && most > kDark)) return {};
    // Nearly straight for the usual values, and a logarithm for the few that are far larger.
    const double knee = inFourDigits(2 * vkmini::median(sizes));
    return {inFourDigits(std::asinh(least / knee)), inFourDigits(std::asinh(most / knee)), knee};
}

/// Infinity goes to the nearer end.
double levelIn(const Snapshot& image, const Tile& tile, std::size_t pixel, std::size_t channel) {
    const double value = valueIn(image, pixel, channel);
    if (std::isfinite(value)) return tile.scales[channel].levelOf(value);
    return value > 0 ? UINT8_MAX : 0;
}

std::uint64_t nansIn(const Snapshot& image) {
    std::uint64_t nans = 0;
    for (std::size_t at = 0; at < image.floats.size(); at += sizeof(float))
        nans += std::isnan(numberAt(image.floats, at, kFloat)) ? 1 : 0;
    return nans;
}

/// The least and the greatest level of a pixel and its neighbours.
std::pair<int, int> rangeAround(const vkmini::Image& picture, const Tile& tile, std::uint32_t x,
                                std::uint32_t y, std::size_t channel) {
    std::pair<int, int> range(UINT8_MAX, 0);
    for (std::uint32_t row = std::max(y, 1U) - 1; row <= std::min(y + 1, tile.height - 1); ++row) {
        for (std::uint32_t column = std::max(x, 1U) - 1; column <= std::min(x + 1, tile.width - 1);
             ++column) {
            const int level = picture.at(tile.x + column, tile.y + row)[channel];
            range = {std::min(range.first, level), std::max(range.second, level)};
        }
    }
    return range;
}

} // namespace

double Scale::levelOf(double value) const {
    return ((knee > 0 ? std::asinh(value / knee) : value) - low) / (high - low) * UINT8_MAX;
}

Tile tileFor(const Snapshot& image) {
    Tile tile{0, 0, image.width, image.height, {}, nansIn(image)};
    for (std::size_t channel = 0; channel < image.channels; ++channel)
        tile.scales.push_back(scaleFor(image, channel));
    return tile;
}

void drawTile(vkmini::Image& picture, const Tile& tile, const Snapshot& image) {
    for (std::size_t i = 0; i < std::size_t{tile.width} * tile.height; ++i) {
        vkmini::Pixel& pixel =
            picture.at(tile.x + i % tile.width, tile.y + i / tile.width) = {0, 0, 0, 255};
        for (std::size_t channel = 0; channel < image.channels; ++channel)
            pixel[channel] = static_cast<std::uint8_t>(
                std::lround(std::clamp(levelIn(image, tile, i, channel), 0.0, 255.0)));
        if (image.channels == 1) pixel[1] = pixel[2] = pixel[0];
    }
}

std::string compareTile(const vkmini::Image& picture, const Tile& tile, const Snapshot& image,
                        const Leeway& leeway, vkmini::Image& marks) {
    constexpr double kShareOnEdges = 0.01, kShift = 0.1;
    if (image.width != tile.width || image.height != tile.height ||
        image.channels != tile.scales.size())
        return fmt::format("it is {}x{} with {} channels, and was {}x{} with {}", image.width,
                           image.height, image.channels, tile.width, tile.height,
                           tile.scales.size());
    const std::size_t pixels = std::size_t{tile.width} * tile.height;
    std::size_t wrong = 0, offEdges = 0;
    double worst = 0;
    for (std::uint32_t i = 0; i < pixels; ++i) {
        const std::uint32_t x = i % tile.width, y = i / tile.width;
        bool isWrong = false, isOnAnEdge = true;
        for (std::size_t channel = 0; channel < image.channels; ++channel) {
            const double level = levelIn(image, tile, i, channel);
            const double error = std::abs(level - picture.at(tile.x + x, tile.y + y)[channel]);
            if (error <= leeway.levels) continue;
            const auto [least, most] = rangeAround(picture, tile, x, y, channel);
            if (leeway.hasVertices && error <= leeway.levels + kShift * (most - least)) continue;
            isWrong = true;
            worst = std::max(worst, error);
            isOnAnEdge = isOnAnEdge && level >= least - leeway.levels - kShift * (most - least) &&
                         level <= most + leeway.levels + kShift * (most - least);
        }
        if (!isWrong) continue;
        ++wrong;
        offEdges += isOnAnEdge ? 0 : 1;
        marks.at(tile.x + x, tile.y + y) = {255, 0, 0, 255};
    }
    if (const std::uint64_t nans = nansIn(image); nans != tile.nans)
        return fmt::format("{} numbers are NaN, and {} were", nans, tile.nans);
    // Drivers differ in the side of an edge that a pixel falls on.
    if (offEdges == 0 && static_cast<double>(wrong) <= kShareOnEdges * static_cast<double>(pixels))
        return {};
    return fmt::format("{} of {} pixels differ, by up to {:.0f} levels", wrong, pixels,
                       std::min(worst, 255.0));
}

} // namespace vkconst
