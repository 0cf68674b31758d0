#pragma once

namespace vkconst {

/// The argument that makes this program the engine's process.
inline constexpr const char* kServeArgument = "--engine";

/// Takes one order from the parent, carries it out, and returns the exit status.
int serve();

} // namespace vkconst
