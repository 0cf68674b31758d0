#include "engine/coverage.hpp"

namespace vkconst {
namespace {

/// Atomics may put results in another order, so a run goes by their count and their sum.
Survey traceOf(Judge& judge, const Variant& variant) {
    judge.run(variant);
    return judge.surveyAll();
}

void requireWholeJob(const vkmini::Vk& vk, const Job& job, Judge& judge, const Variant& variant,
                     const Survey& usual) {
    constexpr double kRounding = 1e-3;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // A shader that ignores an axis only does its work twice there.
        const bool isInUse = axis == 0 || variant.invocations[axis] > 1;
        if (!isInUse && job.subject().usage.readsOnlyX) continue;
        Variant larger = variant;
        const std::uint64_t most = vk.properties.limits.maxComputeWorkGroupCount[axis];
        larger.groups[axis] =
            static_cast<std::uint32_t>(std::min(std::uint64_t{2} * variant.groups[axis], most));
        const Survey more = traceOf(judge, larger);
        if (more.written <= usual.written &&
            (!isInUse || std::abs(more.total - usual.total) <= kRounding * usual.total))
            continue;
        throw Refusal("the size of the job is not clear from its data: {} invocations give other "
                      "results than "
                      "twice as many in {}; give --invocations",
                      fmt::join(variant.invocations, "x"), "xyz"[axis]);
    }
}

void requireEnoughRoom(const vkmini::Vk& vk, const Job& job, const Variant& variant,
                       const Survey& usual, Ledger& ledger) {
    Job roomy(vk, job.subject(), ledger, {job.makingUp().style, 2, job.makingUp().only});
    Judge judge(vk, roomy);
    const Survey more = traceOf(judge, roomy.compile(variant.index));
    // A job is rounded up to whole workgroups, and what those write past the end is not wanted.
    const Extent workgroup =
        job.subject().entryOf(variant.index).workgroup.value_or(vkmini::Workgroup{}).size;
    double roundedUp = 1;
    for (std::size_t axis = 0; axis < 3 && job.subject().isCompute(); ++axis)
        roundedUp *= 1.0 * variant.groups[axis] * workgroup[axis] / variant.invocations[axis];
    if (static_cast<double>(more.written) <=
        std::ceil(static_cast<double>(usual.written) * roundedUp))
        return;
    throw Refusal(
        "it writes more than an element for each invocation, so the size of its results is not "
        "clear; give --buffer-size");
}

} // namespace

void requireCoverage(const vkmini::Vk& vk, const Job& job, Judge& judge, const Variant& variant,
                     Ledger& ledger) {
    const Inputs& inputs = job.inputs();
    const bool triesLargerJobs =
        inputs.guessesAtJob() && !job.subject().usage.hasAddresses; // nothing guards those
    if (!triesLargerJobs && !inputs.guessesAtRoom()) return;
    const Survey usual = traceOf(judge, variant);
    if (triesLargerJobs) requireWholeJob(vk, job, judge, variant, usual);
    if (inputs.guessesAtRoom()) requireEnoughRoom(vk, job, variant, usual, ledger);
}

} // namespace vkconst
