#include "engine/subject.hpp"

#include "base/text.hpp"
#include "edit/adapt.hpp"
#include "edit/passes.hpp"
#include "edit/rewrite.hpp"
#include "plan/expression.hpp"

#include <numeric>

namespace vkconst {
namespace {

std::vector<std::array<std::int64_t, 3>> invocationsOf(const std::string& text,
                                                       const Subject& subject) {
    const std::vector<std::string> axes = splitExpressions(text);
    if (axes.size() > 3)
        throw vkmini::UsageError("--invocations takes X[,Y[,Z]], not '{}'",
                                 vkmini::printable(text));
    if (!subject.isCompute())
        throw vkmini::UsageError("--invocations is for compute shaders; give --size");
    const Combinations& all = subject.combinations;
    std::vector<std::array<std::int64_t, 3>> result(all.size(), {1, 1, 1});
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const std::vector<std::int64_t> values =
            evaluate("--invocations", axes[axis], "int64_t", subject.module.reflection, all.size(),
                     [&](std::size_t i) { return all.bits(i); });
        for (std::size_t i = 0; i < all.size(); ++i) result[i][axis] = values[i];
    }
    return result;
}

std::vector<std::string> obstaclesIn(const vkmini::EntryPoint& entry) {
    using enum vkmini::DescriptorKind;
    std::vector<std::string> obstacles;
    for (const vkmini::Descriptor& own : entry.descriptors) {
        if (own.kind == AccelerationStructure || own.kind == Unknown) {
            obstacles.push_back(
                fmt::format("'{}' (set {}, binding {}) is of the kind {}, which cannot be made up",
                            own.label(), own.set, own.binding, kindName(own.kind)));
        } else if (own.block && own.block->members.empty() && !own.block->problem.empty()) {
            obstacles.push_back(
                fmt::format("'{}' cannot be laid out: {}", own.label(), own.block->problem));
        }
    }
    return obstacles;
}

std::vector<std::size_t> chosenCombinations(const Subject& subject) {
    const Combinations& all = subject.combinations;
    std::vector<std::size_t> indices(all.size());
    std::iota(indices.begin(), indices.end(), 0);
    for (const std::string& condition : subject.plan.conditions) {
        const std::vector<std::int64_t> holds =
            evaluate("--where", condition, "bool", subject.module.reflection, all.size(),
                     [&](std::size_t i) { return all.bits(i); });
        std::erase_if(indices, [&](std::size_t i) { return holds[i] == 0; });
    }
    if (indices.empty())
        throw vkmini::UsageError("--where leaves none of the {} combinations", all.size());
    return indices;
}

Module standingAlone(const Plan& plan, vkmini::Needs& needs) {
    const PlannedStage& stage = plan.stages.back();
    Module original(stage.name, stage.spirv);
    needs = validateForDriver(original);
    vkmini::Spirv spirv = adapted(original.spirv, stage.entryIndex);
    if (original.reflection.entryPoints.size() > 1) spirv = withoutUnused(spirv);
    std::uint64_t freeLocation = 0;
    for (const vkmini::Varying& output :
         original.reflection.entryPoints.at(stage.entryIndex).outputs)
        freeLocation = std::max(freeLocation, output.location + output.vectors());
    if (plan.goal != Goal::Cost)
        spirv = withSecondSourceAt(spirv, static_cast<std::uint32_t>(freeLocation));
    return {stage.name, spirv};
}

} // namespace

Subject::Subject(const Plan& plan)
    : plan(plan), module(standingAlone(plan, needs)), usage(usageOf(module.spirv)),
      obstacles(obstaclesIn(entry())),
      combinations(module.reflection, plan.constants, mostCombinationsFor(plan.goal)),
      chosen(chosenCombinations(*this)) {
    if (!plan.invocations.empty()) invocations = invocationsOf(plan.invocations, *this);
}

vkmini::Error Subject::errorIn(std::size_t index, std::string_view problem) const {
    return constantsError(module.name, module.reflection, combinations.bits(index), problem);
}

vkmini::Error Subject::cannotRunFor(const std::vector<std::string>& reasons) const {
    return vkmini::Error("cannot supply all that {} needs:\n- {}", module.name,
                         fmt::join(reasons, "\n- "));
}

} // namespace vkconst
