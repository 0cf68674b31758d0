// What goes into one namespace of a generated header.
#pragma once

#include "spirv/module.hpp"

namespace vkconst {

/// A module's blocks, bindings and constants. With `embed`, its code too.
std::string declarationsFor(const vkmini::Module& module, bool embed);

/// The same for the stages of one pipeline, with its layout and its vertex attributes.
std::string programDeclarationsFor(std::span<const vkmini::Module> modules, bool embed);

} // namespace vkconst
