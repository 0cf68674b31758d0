// What SPIRV-Tools' optimizer does for us. The modules must be valid.
#pragma once

#include "spirv/reflection.hpp"

namespace vkconst {

/// With these values baked in, and the dead code gone. The other constants stay constants.
vkmini::Spirv frozen(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values);

/// With every constant baked in and no names, so that equal programs give equal words.
vkmini::Spirv folded(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values);

/// With every call inlined, so that an entry point is one function.
vkmini::Spirv inlined(const vkmini::Spirv& spirv);

/// With every index clamped to its array. Unchanged if it has pointers that cannot be followed.
vkmini::Spirv withIndicesClamped(const vkmini::Spirv& spirv);

} // namespace vkconst
