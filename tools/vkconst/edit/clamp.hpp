#pragma once

#include "spirv/stage.hpp"

namespace vkconst {

/// Robust access covers buffers and images, but not shared memory or a shader's own arrays. In the
/// result, an index past the end of one of those is 0.
vkmini::Spirv withOwnArraysGuarded(const vkmini::Spirv& spirv);

} // namespace vkconst
