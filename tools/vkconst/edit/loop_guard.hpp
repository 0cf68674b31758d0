// Lavapipe gives an invocation 65,535 rounds for all its loops. After that each loop runs once, and
// nothing says so. The rounds are never refilled, so one more short loop, run as the invocation
// ends, finishes only if nothing was cut.
#pragma once

#include "spirv/stage.hpp"

namespace vkconst {

/// The storage buffer of a guarded module.
struct LoopGuard {
    alignas(8) std::uint32_t rounds = 8; ///< read at run time, and more than a compiler peels off
    alignas(8) std::uint32_t cut = 0;    ///< becomes 1
};

bool hasLoops(const vkmini::Spirv& spirv);

/// The same module, with the guard's buffer at set 0 and this binding.
vkmini::Spirv withLoopGuard(const vkmini::Spirv& spirv, std::uint32_t binding);

} // namespace vkconst
