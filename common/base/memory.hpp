#pragma once

#include <cstdint>

namespace vkmini {

/// The bytes that this process can still take: what the machine has free, within the limits of its
/// container and of ulimit.
std::uint64_t availableMemory();

} // namespace vkmini
