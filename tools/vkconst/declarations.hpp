#pragma once

#include "spirv/reflection.hpp"

namespace vkconst {

/// C++ for a module's push structs and constants, to stand in a namespace of its own.
std::string declarationsFor(const vkmini::Reflection& module);

} // namespace vkconst
