// The file formats behind loadImage and saveImage.
#pragma once

#include "image.hpp"

namespace vkmini {

void requireImageSize(std::uint64_t width, std::uint64_t height);

inline std::uint8_t scaledTo8Bits(std::uint32_t sample, std::uint32_t maximum) {
    return static_cast<std::uint8_t>((sample * UINT8_MAX + maximum / 2) / maximum);
}

LoadedImage decodePpm(ByteView file);
Bytes encodePpm(const Image& image, std::string_view comment = {});
LoadedImage decodePng(ByteView file);
Bytes encodePng(const Image& image);

} // namespace vkmini
