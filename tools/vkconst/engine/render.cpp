#include "engine/coverage.hpp"
#include "engine/engine.hpp"
#include "engine/outputs.hpp"

namespace vkconst {

void render(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger) {
    const Plan& plan = subject.plan;
    Job job(vk, subject, ledger);
    Judge judge(vk, job);
    const Variant variant = job.compile(0);
    job.writeNotes();
    job.requireWholeLoops(0);
    requireCoverage(vk, job, judge, variant, ledger);
    judge.run(variant, plan.mustProve || !plan.given.expected.empty());
    vkmini::requireNoValidationErrors();
    saveOutputs(job, judge, ledger);

    if (const Difference found = judge.difference(); !found.text.empty())
        throw Refusal("{}", found.text);
    // A flat picture may be just what somebody wants to see. NaN would be drawn as black.
    const Survey sum = judge.mayHaveNans() ? judge.surveyAll() : Survey{};
    if (plan.mustProve || (2 * sum.nans > sum.written && plan.given.expected.empty())) {
        if (const std::string why = judge.whyUnproven(); !why.empty())
            throw Refusal("{} shows nothing: {}.\n{}", subject.name, why, judge.advice());
    }
    if (sum.nans > 0)
        ledger.note(fmt::format("{} of the numbers that it writes are NaN", sum.nans));
    ledger.show(0, pictureOf(job, judge, variant));
    ledger.record({});
}

} // namespace vkconst
