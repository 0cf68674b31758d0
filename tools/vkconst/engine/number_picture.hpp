#pragma once

#include "base/image.hpp"
#include "spirv/member.hpp"

namespace vkconst {

/// The numbers of a buffer's longest array, in rows of `columns`, or in a square if that is 0.
/// Four-float elements are colours; anything else is grey, from its least to its greatest value.
vkmini::Image pictureOfNumbers(const vkmini::Block& block, vkmini::ByteView bytes,
                               std::uint64_t columns, std::uint32_t width, std::uint32_t height);

} // namespace vkconst
