#include "cli/batch.hpp"

#include "base/error.hpp"
#include "base/progress.hpp"
#include "base/workers.hpp"

namespace vkconst {

std::vector<std::exception_ptr> tryEach(std::size_t count,
                                        const std::function<void(std::size_t)>& work) {
    std::vector<std::exception_ptr> failures(count);
    vkmini::Progress progress("shaders", count);
    vkmini::parallelFor(count, vkmini::coreCount(), [&](std::size_t i) {
        try {
            work(i);
        } catch (const vkmini::Error&) {
            failures[i] = std::current_exception();
        }
        progress.step();
    });
    return failures;
}

std::string messageOf(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        return error.what();
    }
}

void requireNoFailures(const std::vector<std::exception_ptr>& failures) {
    std::exception_ptr last;
    for (const std::exception_ptr& failure : failures) {
        if (!failure) continue;
        if (last) fmt::print(stderr, "error: {}\n", messageOf(last));
        last = failure;
    }
    if (last) std::rethrow_exception(last);
}

} // namespace vkconst
