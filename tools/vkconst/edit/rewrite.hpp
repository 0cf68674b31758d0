// Getting a reader's module ready for a driver.
#pragma once

#include "plan/shader_file.hpp"
#include "spirv/needs.hpp"

namespace vkconst {

/// A driver may crash on an invalid module, so this throws for one. Returns what a valid one needs.
vkmini::Needs validateForDriver(Module& module);

bool isValid(const vkmini::Spirv& spirv);

/// The validator's first line; empty for a valid module.
std::string complaintAbout(const vkmini::Spirv& spirv, bool scalarLayout = true);

/// The module's capabilities and extensions that are newer than SPIRV-Tools; empty if it has none.
std::string unknownToValidator(const vkmini::Spirv& spirv);

/// The first binding of set 0 above all that the entry point has.
std::uint32_t freeBindingOf(const vkmini::EntryPoint& entry);

/// The same module, with its push block as a uniform block at set 0 and this binding.
vkmini::Spirv withPushBlockInBuffer(const vkmini::Spirv& spirv, std::uint32_t binding);

} // namespace vkconst
