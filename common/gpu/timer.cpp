#include "timer.hpp"

#include "../base/error.hpp"
#include "../base/progress.hpp"
#include "../spirv/number.hpp"
#include "barrier.hpp"

#include <numeric>

namespace vkmini {
namespace {

/// A GPU keeps its clocks up only while it is busy, so it gets this much work at a time.
constexpr double kSubmissionMs = 20;

/// Rivals, each recorded between two timestamps of its own.
class Turns {
public:
    Turns(const Vk& vk, std::span<const Record> rivals, const Record& prepare = {})
        : vk_(vk), timestampBits_(timestampBitsOf(vk)), done_(vk.device->createFenceUnique({})),
          queries_(vk.device->createQueryPoolUnique(
              {{}, vk::QueryType::eTimestamp, 2 * static_cast<std::uint32_t>(rivals.size() + 1)})),
          latestMs_(rivals.size(), kSubmissionMs) {
        for (std::uint32_t i = 0; i < rivals.size(); ++i) {
            const vk::CommandBuffer cmd = *buffers_.emplace_back(vk.commandBuffer());
            cmd.begin({vk::CommandBufferUsageFlagBits::eSimultaneousUse});
            if (prepare) prepare(cmd);
            recordTimed(cmd, rivals[i], 2 * i);
            cmd.end();
        }
    }

    /// Runs these rivals in this order, and returns every rival's latest time.
    const std::vector<double>& run(std::span<const std::size_t> order, Progress* progress = {}) {
        while (!order.empty()) {
            std::vector<vk::CommandBuffer> batch;
            for (double ms = 0; ms < kSubmissionMs && batch.size() < order.size();) {
                ms += latestMs_[order[batch.size()]];
                batch.push_back(*buffers_[order[batch.size()]]);
            }
            vk_.submitAndWait(batch, *done_);
            const auto submitted = order.first(batch.size());
            for (const std::size_t rival : std::set(submitted.begin(), submitted.end()))
                latestMs_[rival] = elapsedMs(2 * static_cast<std::uint32_t>(rival));
            if (progress != nullptr) progress->step(batch.size());
            order = order.subspan(batch.size());
        }
        return latestMs_;
    }

    /// Records `work` now, as a frame would be, and runs it once.
    double runFresh(const Record& work) {
        if (!fresh_) fresh_ = vk_.commandBuffer();
        const auto query = 2 * static_cast<std::uint32_t>(buffers_.size());
        vk_.submitAndWait([&](vk::CommandBuffer cmd) { recordTimed(cmd, work, query); }, *fresh_,
                          *done_);
        return elapsedMs(query);
    }

    /// The same order again and again, until it is worth a submission.
    std::vector<std::size_t> repeated(const std::vector<std::size_t>& order) const {
        std::vector<std::size_t> result;
        for (double ms = 0; ms < kSubmissionMs;) {
            for (const std::size_t rival : order)
                ms += std::max(latestMs_[rival], kTooShortToTimeMs);
            result.insert(result.end(), order.begin(), order.end());
        }
        return result;
    }

private:
    void recordTimed(vk::CommandBuffer cmd, const Record& work, std::uint32_t query) const {
        cmd.resetQueryPool(*queries_, query, 2);
        cmd.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *queries_, query);
        // A timestamp waits for earlier work but does not hold back later work; the barrier does.
        memoryBarrier(cmd, use::kAny, use::kAny);
        work(cmd);
        cmd.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *queries_, query + 1);
    }

    double elapsedMs(std::uint32_t query) const {
        const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
        const auto ticks =
            vk_.device->getQueryPoolResults<std::uint64_t>(*queries_, query, 2, 16, 8, flags).value;
        const std::uint64_t elapsed = truncateBits(ticks[1] - ticks[0], timestampBits_); // it wraps
        return static_cast<double>(elapsed) * vk_.properties.limits.timestampPeriod / 1e6;
    }

    const Vk& vk_;
    std::uint32_t timestampBits_;
    vk::UniqueFence done_;
    vk::UniqueQueryPool queries_;
    std::vector<vk::UniqueCommandBuffer> buffers_;
    vk::UniqueCommandBuffer fresh_;
    std::vector<double> latestMs_;
};

/// A GPU that has idled runs several times slower for a few tenths of a second, and steadily so.
/// Equal samples alone therefore do not show that it is awake.
void workUntilSteady(Turns& turns, std::size_t rival) {
    constexpr double kAtLeastMs = 500, kAtMostMs = 3000, kAgreement = 0.02;
    const Stopwatch clock;
    for (double earlier = 0; clock.milliseconds() < kAtMostMs;) {
        const double now = turns.run(turns.repeated({rival}))[rival];
        const bool steady = std::abs(now - std::exchange(earlier, now)) <= kAgreement * now;
        if (steady && clock.milliseconds() >= kAtLeastMs) return;
    }
}

} // namespace

std::uint32_t timestampBitsOf(const Vk& vk) {
    return vk.phys.getQueueFamilyProperties()[vk.queueFamily].timestampValidBits;
}

GpuTimer::GpuTimer(const Vk& vk) : vk_(vk) {
    if (timestampBitsOf(vk) == 0)
        throw Error("{} lacks timestamps; choose another --device", vk.deviceName());
}

double GpuTimer::milliseconds(const Record& record) const {
    return Turns(vk_, {}).runFresh(record);
}

std::vector<Timing> GpuTimer::compare(std::span<const Record> rivals, int rounds,
                                      const Record& prepare) {
    return takeTurns(rivals, rounds, prepare, false);
}

std::vector<Timing> GpuTimer::compareFrames(std::span<const Record> rivals, int rounds) {
    return takeTurns(rivals, rounds, {}, true);
}

std::vector<Timing> GpuTimer::takeTurns(std::span<const Record> rivals, int rounds,
                                        const Record& prepare, bool recordEachTime) {
    if (rivals.empty()) return {};
    Progress progress("timing", rivals.size() * (rounds + 1));
    constexpr double kStaysAwakeMs = 250;
    const bool isAwake = sinceCompare_ && sinceCompare_->milliseconds() < kStaysAwakeMs;
    Turns turns(vk_, rivals, prepare);
    std::vector<std::size_t> order(rivals.size());
    std::iota(order.begin(), order.end(), 0);

    // The first run does not count: a driver may compile or move memory then.
    const std::vector<double> first = turns.run(order, &progress);
    const bool hasClocks = !vk_.isCpu();
    if (hasClocks && !isAwake)
        workUntilSteady(turns, std::ranges::find(first, median(first)) - first.begin());

    std::vector<Timing> timings(rivals.size());
    for (int round = 0; round < rounds; ++round) {
        std::ranges::reverse(order); // so that no rival always follows the same other
        std::vector<double> ms(rivals.size());
        // Between fresh frames the GPU waits for the CPU, so this also keeps its clocks up.
        if (hasClocks || !recordEachTime) ms = turns.run(hasClocks ? turns.repeated(order) : order);
        if (recordEachTime) {
            for (const std::size_t i : order) ms[i] = turns.runFresh(rivals[i]);
        }
        for (std::size_t i = 0; i < rivals.size(); ++i) timings[i].samples.push_back(ms[i]);
        progress.step(rivals.size());
    }
    sinceCompare_.emplace();
    return timings;
}

} // namespace vkmini
