#pragma once

#include "../base/statistics.hpp"
#include "../base/stopwatch.hpp"
#include "vk.hpp"

namespace vkmini {

/// Below this, a time is mostly the cost of starting any work at all, and ranks nothing.
inline constexpr double kTooShortToTimeMs = 0.02;

/// Times commands by the GPU's own clock.
class GpuTimer {
public:
    explicit GpuTimer(const Vk& vk);

    /// The way to compare: works the GPU until its speed is steady, then lets the rivals take
    /// turns, so that a drift hits them all alike. One Timing for each, of `rounds` samples.
    /// Each rival is recorded once, and runs many times, each after `prepare`, which is not timed.
    /// A call that closely follows another finds the GPU awake, and is quicker.
    std::vector<Timing> compare(std::span<const Record> rivals, int rounds,
                                const Record& prepare = {});

    /// Submits the commands, waits, and returns how long they took this once.
    double milliseconds(const Record& record) const;

private:
    const Vk& vk_;
    std::optional<Stopwatch> sinceCompare_;
};

} // namespace vkmini
