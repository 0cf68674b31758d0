#pragma once

namespace vkconst {

/// The argument that makes this program the engine's process.
inline constexpr const char* kServeArgument = "--engine";

/// Carries out the parent's orders until it sends no more, and returns the exit status.
int serve();

} // namespace vkconst
