#pragma once

#include "../base/statistics.hpp"
#include "../base/stopwatch.hpp"
#include "vk.hpp"

namespace vkmini {

/// Below this, a time is mostly the cost of starting any work at all, and ranks nothing.
inline constexpr double kTooShortToTimeMs = 0.02;

/// 0 if the queue has no timestamps.
std::uint32_t timestampBitsOf(const Vk& vk);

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

    /// The same, but a rival is recorded anew for each sample. Whatever it writes to buffers while
    /// it records is then new to the GPU, as in a real frame.
    std::vector<Timing> compareFrames(std::span<const Record> rivals, int rounds);

    /// Submits the commands, waits, and returns how long they took this once.
    double milliseconds(const Record& record) const;

private:
    std::vector<Timing> takeTurns(std::span<const Record> rivals, int rounds, const Record& prepare,
                                  bool recordEachTime);

    const Vk& vk_;
    std::optional<Stopwatch> sinceCompare_;
};

} // namespace vkmini
