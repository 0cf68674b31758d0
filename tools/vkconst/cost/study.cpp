#include "cost/study.hpp"

#include "compilers/code_size.hpp"
#include "edit/rewrite.hpp"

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

/// One that fails is marked as skipped. Throws if all do.
std::vector<Cost> measureEach(std::size_t count, const std::function<Cost(std::size_t)>& measure) {
    std::vector<Cost> costs(count);
    const auto failures = tryEach(count, [&](std::size_t i) {
        try {
            costs[i] = measure(i);
        } catch (const vkmini::Error& error) {
            costs[i].skippedFor = reasonIn(error);
            throw;
        } catch (const vk::SystemError& error) {
            costs[i].skippedFor = error.what();
            throw vkmini::Error("the compiler refuses it: {}", error.what());
        }
    });
    if (count > 0 && std::ranges::count(failures, nullptr) == 0)
        std::rethrow_exception(failures[0]);
    return costs;
}

/// Whether the variants that differ only along this axis are all the same program.
bool changesNothing(const std::vector<Cost>& variants, const Combinations& all, std::size_t axis) {
    std::size_t period = all.size();
    for (std::size_t i = 0; i <= axis; ++i) period /= all.axes()[i].size();
    const std::size_t values = all.axes()[axis].size();
    for (std::size_t i = 0; i < variants.size(); ++i) {
        if (variants[i].spirvHash != variants[i - i / period % values * period].spirvHash)
            return false;
    }
    return values > 1;
}

/// `alone` is the ubershader with only this constant specialized, for each of its values.
std::string verdictOn(const std::vector<Setting>& axis, const std::vector<Cost>& alone,
                      const Cost& runTime) {
    const Size whole = sizeOf(runTime);
    std::vector<std::pair<long, std::string>> changes;
    for (std::size_t i = 0; i < axis.size(); ++i) {
        if (!alone[i].skippedFor.empty()) continue;
        changes.emplace_back(std::lround(100 * (sizeOf(alone[i]).amount / whole.amount - 1)),
                             numberText(axis[i].constant->type, axis[i].bits));
    }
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

} // namespace

Study study(const Meter& meter, const Module& module, const vkmini::EntryPoint& entry,
            const Combinations& all) {
    Study result;
    result.variants =
        measureEach(all.size(), [&](std::size_t i) { return meter.measure(module, all.bits(i)); });
    std::map<std::uint64_t, std::size_t> firstWithCode;
    std::optional<std::size_t> firstLegal;
    result.sameCodeAs.resize(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!result.variants[i].skippedFor.empty()) continue;
        firstLegal = firstLegal.value_or(i);
        if (const auto [first, isNew] = firstWithCode.emplace(result.variants[i].spirvHash, i);
            !isNew)
            result.sameCodeAs[i] = first->second;
    }

    const RunTimeRewriter rewriter(module.spirv, entry);
    result.movable = rewriter.movableAmong(all.ids());
    const auto ubershader = [&](const ConstantIds& ids) {
        return Module(module.name, rewriter.rewritten(ids, freeBindingOf(entry)));
    };
    const vkmini::ConstantBits usual = all.bits(firstLegal.value_or(0));
    if (!result.movable.empty()) result.runTime = meter.measure(ubershader(result.movable), usual);

    for (std::size_t index = 0; index < all.axes().size(); ++index) {
        const std::vector<Setting>& axis = all.axes()[index];
        const std::uint32_t id = axis[0].constant->id;
        ConstantIds others = result.movable;
        if (changesNothing(result.variants, all, index)) {
            result.verdicts.emplace_back("changes nothing");
        } else if (others.erase(id) == 0 || !result.runTime) {
            result.verdicts.emplace_back("must be a constant: it sizes a type or the workgroup, "
                                         "or an instruction needs it as one");
        } else {
            const Module rest = ubershader(others);
            const std::vector<Cost> alone = measureEach(axis.size(), [&](std::size_t i) {
                vkmini::ConstantBits values = usual;
                values[id] = axis[i].bits;
                return meter.measure(rest, values);
            });
            result.verdicts.push_back(verdictOn(axis, alone, *result.runTime));
        }
    }
    return result;
}

} // namespace vkconst
