// Getting a reader's module ready for a driver.
#pragma once

#include "input.hpp"

namespace vkconst {

/// A driver may crash on an invalid module, so this throws for one, and for one that needs an
/// extension.
void validateForDriver(Module& module);

/// The same module, with its push block as a uniform block at set 0 and this binding.
vkmini::Spirv withPushBlockInBuffer(const vkmini::Spirv& spirv, std::uint32_t binding);

} // namespace vkconst
