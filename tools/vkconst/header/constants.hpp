#pragma once

#include "spirv/reflection.hpp"

namespace vkconst {

/// The struct Constants and kMapEntries. Those in `fixed` cannot be set: C++ types depend on them.
std::string constantsFor(const std::vector<vkmini::SpecConstant>& constants,
                         const vkmini::ConstantIds& fixed);

} // namespace vkconst
