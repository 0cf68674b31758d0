// The file formats behind loadImage and saveImage.
#pragma once

#include "image.hpp"

namespace vkmini {

void requireImageSize(std::uint64_t width, std::uint64_t height);

Image decodePpm(ByteView file);
Bytes encodePpm(const Image& image, std::string_view comment = {});
Image decodePng(ByteView file);
Bytes encodePng(const Image& image);

} // namespace vkmini
