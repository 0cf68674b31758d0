// What a shader gets where nothing is given. It is the same in every run. No two arrays or images
// get the same data, and none repeats, so that a wrong index or a swapped buffer shows.
#pragma once

#include "base/image.hpp"
#include "plan/fields.hpp"

namespace vkconst {

/// In the order of the instances of Feed::Visible.
enum class Style {
    Tame,   ///< harmless and visible: positive floats, integers below 4, identity matrices
    Varied, ///< more telling: both signs, larger integers, and no two single members alike
    Small,  ///< single floats near 0, and single integers of 0
    Large,  ///< single floats like a size or a distance, and single integers of 1 or 2
};

/// Colour ramps with a checker and a disc. For integer images, small numbers.
vkmini::Image testPicture(std::uint32_t width, std::uint32_t height, bool smallIntegers,
                          std::uint32_t seed, Style style);

/// A field of a block's `bytes`.
void makeUp(const Field& field, vkmini::Bytes& bytes, std::uint64_t seed, Style style);

} // namespace vkconst
