#include "compilers/study.hpp"

#include "base/workers.hpp"
#include "compilers/code_size.hpp"
#include "compilers/meter.hpp"
#include "edit/rewrite.hpp"
#include "edit/run_time.hpp"

namespace vkconst {
namespace {

using Setting = Combinations::Setting;

struct Size {
    double amount;
    const char* of;
};

Size sizeOf(const Cost& cost) {
    const vkmini::Statistic* size = sizeAmong(cost.statistics);
    if (size == nullptr) return {static_cast<double>(cost.spirvBytes), "SPIR-V"};
    return {size->value, countsInstructions(*size) ? "instructions" : "code"};
}

constexpr const char* kIfItCrashes =
    "the optimizer or the compiler crashed; see that no value divides by zero or "
    "overflows, or try another --gpu";

void measureVariants(const Meter& meter, const Subject& subject, Ledger& ledger) {
    const auto measure = [&](std::size_t index) {
        ledger.attempt(index, [&] {
            const Cost cost = ledger.during({kIfItCrashes, {index}}, [&] {
                return meter.measure(subject.stagesOf(index)[subject.plan.measuredStage],
                                     subject.combinations.bits(index));
            });
            ledger.record({.index = index, .cost = std::make_shared<const Cost>(cost)});
        });
    };
    for (const std::size_t index : ledger.untriedAmong(subject.chosen)) {
        if (ledger.mustRunAlone(index)) measure(index);
    }
    const std::vector<std::size_t> rest = ledger.untriedAmong(subject.chosen);
    vkmini::parallelFor(rest.size(), vkmini::coreCount(), [&](std::size_t i) { measure(rest[i]); });
    ledger.requireAnyOk();
}

/// Whether the variants that differ only along this axis are all the same program.
bool changesNothing(const Ledger& ledger, const Combinations& all, std::size_t axis) {
    const auto hashOf = [&](std::size_t index) {
        const std::shared_ptr<const Cost>& cost = ledger.trials().at(index).cost;
        return cost ? cost->spirvHash : 0;
    };
    bool isCompared = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::size_t first = all.withFirstValue(i, axis);
        if (!ledger.trials().contains(i) || !ledger.trials().contains(first))
            continue; // left out by a condition
        if (hashOf(i) != hashOf(first)) return false;
        isCompared = isCompared || i != first;
    }
    return isCompared;
}

/// `alone` is the ubershader with only this constant specialized, for each of its values.
std::string verdictOn(const std::vector<Setting>& axis,
                      const std::vector<std::optional<Cost>>& alone, const Cost& runTime) {
    const Size whole = sizeOf(runTime);
    std::vector<std::pair<long, std::string>> changes;
    for (std::size_t i = 0; i < axis.size(); ++i) {
        const std::optional<Cost>& cost = alone[i];
        if (!cost) continue;
        changes.emplace_back(std::lround(100 * (sizeOf(*cost).amount / whole.amount - 1)),
                             numberText(axis[i].constant->type, axis[i].bits));
    }
    if (changes.empty()) return "cannot be measured by itself";
    const auto [best, worst] = std::ranges::minmax(changes);
    const auto effect = [&](long percent) {
        return fmt::format(
            fmt::runtime(percent <= 0 ? "removes {}% of the {}" : "adds {}% to the {}"),
            std::abs(percent), whole.of);
    };
    if (best.first == worst.first) return effect(best.first);
    return fmt::format("{} at {}, and {} at {}", effect(best.first), best.second,
                       effect(worst.first), worst.second);
}

void judgeConstants(const Meter& meter, const Subject& subject, Ledger& ledger) {
    const Combinations& all = subject.combinations;
    Summary& summary = ledger.summary;
    const auto isLegal = [](const auto& entry) { return entry.second.cost != nullptr; };
    const std::size_t first = std::ranges::find_if(ledger.trials(), isLegal)->first;
    const vkmini::ConstantBits usual = all.bits(first);
    const Module& module = subject.stagesOf(first)[subject.plan.measuredStage];
    const RunTimeRewriter rewriter(module.spirv);
    summary.movable = rewriter.movableAmong(all.ids());
    const auto ubershader = [&](const ConstantIds& ids) {
        return Module(module.name,
                      rewriter.rewritten(ids, freeBindingOf(module.reflection.entryPoints[0])));
    };
    if (!summary.movable.empty())
        summary.runTimeCost = meter.measure(ubershader(summary.movable), usual);

    for (std::size_t index = 0; index < all.axes().size(); ++index) {
        const std::vector<Setting>& axis = all.axes()[index];
        const std::uint32_t id = axis[0].constant->id;
        ConstantIds others = summary.movable;
        if (changesNothing(ledger, all, index)) {
            summary.verdicts.emplace_back("changes nothing");
        } else if (axis[0].macro) {
            summary.verdicts.emplace_back("is a macro: each value is a module of its own");
        } else if (others.erase(id) == 0 || !summary.runTimeCost) {
            summary.verdicts.emplace_back("must be a constant: it sizes a type or the workgroup, "
                                          "or an instruction needs it as one");
        } else {
            const Module rest = ubershader(others);
            std::vector<std::optional<Cost>> alone(axis.size());
            vkmini::parallelFor(axis.size(), vkmini::coreCount(), [&](std::size_t i) {
                vkmini::ConstantBits values = usual;
                values[id] = axis[i].bits;
                ledger.attemptPart(axis[i].text(), [&] { alone[i] = meter.measure(rest, values); });
            });
            summary.verdicts.push_back(verdictOn(axis, alone, *summary.runTimeCost));
        }
    }
}

} // namespace

void study(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger) {
    const Meter meter(vk, subject.plan.withAssembly);
    measureVariants(meter, subject, ledger);
    if (subject.plan.withVerdicts)
        ledger.during({kIfItCrashes}, [&] { judgeConstants(meter, subject, ledger); });
}

} // namespace vkconst
