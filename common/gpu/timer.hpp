#pragma once

#include "vk.hpp"

namespace vkmini {

/// Times commands by the GPU's own clock.
class GpuTimer {
public:
    explicit GpuTimer(const Vk& vk);

    /// Submits the commands, waits, and returns how long they took.
    double milliseconds(const Record& record) const;

private:
    const Vk& vk_;
    std::uint32_t validBits_;
    vk::UniqueQueryPool queries_;
};

} // namespace vkmini
