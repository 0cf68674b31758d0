// Work on many files, of which some may fail.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace vkconst {

/// Calls work(0) to work(count - 1) on all cores. For each, what it threw; null if nothing.
std::vector<std::exception_ptr> tryEach(std::size_t count,
                                        const std::function<void(std::size_t)>& work);
std::string messageOf(const std::exception_ptr& failure);
/// Prints all failures but the last, and throws that one.
void requireNoFailures(const std::vector<std::exception_ptr>& failures);

} // namespace vkconst
