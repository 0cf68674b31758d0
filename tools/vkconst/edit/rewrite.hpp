// Getting a reader's module ready for a driver.
#pragma once

#include "input/input.hpp"
#include "spirv/needs.hpp"

namespace vkconst {

/// A driver may crash on an invalid module, so this throws for one. Returns what a valid one needs.
vkmini::Needs validateForDriver(Module& module);

/// The same module, with its push block as a uniform block at set 0 and this binding.
vkmini::Spirv withPushBlockInBuffer(const vkmini::Spirv& spirv, std::uint32_t binding);

} // namespace vkconst
