// Vulkan's rules for what one stage of a pipeline hands to the next.
#pragma once

#include "spirv/reflection.hpp"

namespace vkconst {

/// Throws, showing both sides, for an input that no output of the stage before matches.
void requireVaryingsMatch(std::span<const vkmini::EntryPoint> stages);

} // namespace vkconst
