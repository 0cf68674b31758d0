// Two sheets that cut through each other, so that the depth test has work. With matrices near the
// identity they are in view.
#pragma once

#include "base/bytes.hpp"
#include "spirv/descriptor.hpp"

namespace vkconst {

inline constexpr std::uint32_t kSheetSide = 5; ///< in vertices
inline constexpr std::uint32_t kMeshVertices = 2 * kSheetSide * kSheetSide;

std::vector<std::uint32_t> meshIndices();

/// The input that is taken for the position: by its name, or else the first vector of floats.
const vkmini::Varying* positionAmong(const std::vector<vkmini::Varying>& inputs);

/// One input's numbers for `count` vertices, of 32 bits each. No two inputs get the same.
vkmini::Bytes meshAttribute(const vkmini::Varying& input, bool isPosition, std::uint32_t count);

} // namespace vkconst
