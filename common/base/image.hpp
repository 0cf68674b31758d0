#pragma once

#include "files.hpp"

#include <array>
#include <vector>

namespace vkmini {

using Pixel = std::array<std::uint8_t, 4>;

/// RGBA with 8 bits a channel and straight alpha, top row first.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<Pixel> pixels;

    Image() = default;
    Image(std::uint32_t width, std::uint32_t height, Pixel fill = {})
        : width(width), height(height), pixels(std::size_t{width} * height, fill) {}

    Pixel& at(std::size_t x, std::size_t y) { return pixels[y * width + x]; }
    const Pixel& at(std::size_t x, std::size_t y) const { return pixels[y * width + x]; }
};

/// The most by which any of the first `channels` differ.
int pixelDistance(const Pixel& a, const Pixel& b, std::size_t channels = 4);

/// Copies `source` into `image` with its top left at x, y, as far as it fits.
void paste(Image& image, const Image& source, std::size_t x = 0, std::size_t y = 0);

struct LoadedImage : Image {
    bool formatHasAlpha = false; ///< true for PNG
    /// If the file's samples do not run to 255: what they run to, and all of them as stored, RGBA.
    std::uint16_t maximum = UINT8_MAX;
    std::vector<std::uint16_t> samples = {};
};

/// loadImage refuses a picture with a longer side, before it allocates.
inline constexpr std::uint32_t kMaxImageSide = 16384;

/// Throws UsageError unless saveImage can write a file of this name.
void requireImageName(const Path& path);
bool isImageName(const Path& path);

/// Writes binary PPM (without alpha) or RGBA PNG, by the name's ending.
/// `comment` is one line for a PPM's header.
void saveImage(const Path& path, const Image& image, std::string_view comment = {});

/// Reads PNG or PPM, by content. Samples stay as stored: no gamma or profile is applied.
LoadedImage loadImage(const Path& path);

} // namespace vkmini
