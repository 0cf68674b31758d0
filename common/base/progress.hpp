#pragma once

#include "alarm.hpp"

#include <atomic>
#include <string>

namespace vkmini {

/// While it lives, says on stderr every few seconds what the program is waiting for. Quick work
/// prints nothing.
class Progress {
public:
    explicit Progress(std::string what, std::size_t steps = 0);

    /// From any thread.
    void step(std::size_t count = 1) { done_ += count; }

private:
    std::atomic<std::size_t> done_ = 0;
    Alarm reporter_;
};

} // namespace vkmini
