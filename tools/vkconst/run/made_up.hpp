// What a shader gets where nothing is given: fixed, harmless, and visible.
#pragma once

#include "base/image.hpp"
#include "spirv/descriptor.hpp"

namespace vkconst {

/// Colour ramps with a checker and a disc. For integer images, numbers below 4.
vkmini::Image testPicture(std::uint32_t width, std::uint32_t height, bool smallIntegers);

/// Identity matrices, 1 for a float and 4 for an integer; in an open array, a slow wave of floats
/// and integers below 4.
void fillWithDefaults(const vkmini::Block& block, vkmini::Bytes& bytes);

/// The numbers of a buffer's longest array, in rows of `columns`, or in a square if that is 0.
/// Four-float elements are colours; anything else is grey, from its least to its greatest value.
vkmini::Image pictureOfNumbers(const vkmini::Block& block, vkmini::ByteView bytes,
                               std::uint64_t columns, std::uint32_t width, std::uint32_t height);

} // namespace vkconst
