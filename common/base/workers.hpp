#pragma once

#include <cstddef>
#include <functional>

namespace vkmini {

/// The cores that this process may use.
int coreCount();

/// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them.
/// The first exception stops the rest and is thrown again here.
void parallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

} // namespace vkmini
