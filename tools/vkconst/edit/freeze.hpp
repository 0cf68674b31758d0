// Baking constants into a reader's module.
#pragma once

#include "spirv/module.hpp"

namespace vkconst {

struct Frozen {
    vkmini::Spirv spirv;
    std::string note; ///< one line, if the dead code should have gone and could not
};

/// With these values baked in; the other constants stay constants. With `optimize` the dead code
/// goes too, and without it SPIRV-Tools' optimizer is never called. Throws only if the module or
/// the values are at fault.
Frozen freeze(vkmini::Module module, const vkmini::ConstantBits& values, bool optimize);

} // namespace vkconst
