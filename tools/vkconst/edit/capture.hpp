#pragma once

#include "spirv/stage.hpp"

namespace vkconst {

/// A vertex shader that also stores its position and its other outputs, in a buffer "outputs" at
/// set 0 and this binding: a struct for each vertex. The module has one entry point.
vkmini::Spirv withOutputsCaptured(const vkmini::Spirv& spirv, std::uint32_t binding);

} // namespace vkconst
