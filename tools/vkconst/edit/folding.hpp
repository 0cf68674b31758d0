// Our own constant folding. SPIRV-Tools misses constants that are not of 32 bits, and some of its
// rules change results.
#pragma once

#include "spirv/reflection.hpp"

namespace vkconst {

/// With these constants made ordinary ones, and no other change.
vkmini::Spirv withValues(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values);

/// With each constant expression that is known, and each condition that is known, replaced by its
/// value. It removes no branch. The module must be valid.
vkmini::Spirv withConstantsFolded(const vkmini::Spirv& spirv);

} // namespace vkconst
