#pragma once

#include <functional>

namespace vkmini {

/// Runs a program's body and turns how it ended into an exit status: the body's own, 1 for a
/// failure, or 2 for wrong usage. Validation errors and output that was not written are failures.
int exitStatusOf(const std::function<int()>& body) noexcept;

} // namespace vkmini
