#include "timer.hpp"

#include "../base/error.hpp"
#include "../spirv/number.hpp"
#include "barrier.hpp"

namespace vkmini {

GpuTimer::GpuTimer(const Vk& vk)
    : vk_(vk), validBits_(vk.phys.getQueueFamilyProperties()[vk.queueFamily].timestampValidBits) {
    if (validBits_ == 0)
        throw Error("{} has no timestamps; choose another --device", vk.deviceName());
    queries_ = vk.device->createQueryPoolUnique({{}, vk::QueryType::eTimestamp, 2});
}

// [timer]
double GpuTimer::milliseconds(const Record& record) const {
    vk_.submitAndWait([&](vk::CommandBuffer cmd) {
        cmd.resetQueryPool(*queries_, 0, 2);
        cmd.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *queries_, 0);
        // A timestamp waits for earlier work but does not hold back later work; the barrier does.
        memoryBarrier(cmd, use::kAny, use::kAny);
        record(cmd);
        cmd.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *queries_, 1);
    });
    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    const auto ticks =
        vk_.device->getQueryPoolResults<std::uint64_t>(*queries_, 0, 2, 16, 8, flags).value;
    const std::uint64_t elapsed = truncateBits(ticks[1] - ticks[0], validBits_); // it may wrap
    return static_cast<double>(elapsed) * vk_.properties.limits.timestampPeriod / 1e6;
}
// [/timer]

} // namespace vkmini
