#include "check/figures.hpp"

#include "compilers/code_size.hpp"

namespace vkconst {
namespace {

std::map<std::string, double> figuresIn(const Cost& cost) {
    const std::map<std::string, std::string> kNames{{"VGPRs", "registers"},
                                                    {"Spilled VGPRs", "spills"},
                                                    {"Spilled SGPRs", "spills"},
                                                    {"Subgroups per SIMD", "occupancy"}};
    std::map<std::string, double> figures;
    for (const vkmini::Statistic& statistic : cost.statistics) {
        if (countsInstructions(statistic)) figures["instructions"] = statistic.value;
        if (kNames.contains(statistic.name)) figures[kNames.at(statistic.name)] += statistic.value;
    }
    return figures;
}

} // namespace

Figures measureFigures(WatchedEngine& engine, Plan plan, const Combinations& all,
                       const std::string& gpu) {
    plan.goal = Goal::Cost;
    plan.amdFamily = gpu;
    plan.device.clear();
    plan.withVerdicts = false;
    Figures figures;
    for (plan.measuredStage = 0; plan.measuredStage < plan.builds[0].size(); ++plan.measuredStage) {
        const PlannedStage& planned = plan.builds[0][plan.measuredStage];
        const vkmini::Stage stage =
            vkmini::reflect(planned.spirv).entryPoints.at(planned.entryIndex).stage;
        if (stage == vkmini::Stage::Task || stage == vkmini::Stage::Mesh) continue;
        const Result result = engine.run(plan, {});
        figures.version = result.summary.driver;
        for (const auto& [index, trial] : result.trials) {
            const std::string label = all.label(index);
            if (!trial.cost)
                throw vkmini::Error("{} cannot compile it with {}: {}", gpu, label, trial.reason);
            figures.variants[fmt::format("{}{}{}", stageName(stage), label.empty() ? "" : " ",
                                         label)] = figuresIn(*trial.cost);
        }
    }
    return figures;
}

std::vector<std::string> worseFigures(const Figures& accepted, const Figures& now,
                                      double allowedGrowth) {
    std::vector<std::string> lines;
    for (const auto& [variant, figures] : now.variants) {
        const auto earlier = accepted.variants.find(variant);
        for (const auto& [name, value] : figures) {
            if (earlier == accepted.variants.end() || !earlier->second.contains(name))
                continue; // a new variant is reported anyway
            const double was = earlier->second.at(name);
            const double most = name == "instructions" ? was * (1 + allowedGrowth / 100) : was;
            if (name == "occupancy" ? value < was : value > most)
                lines.push_back(
                    fmt::format("{}: {} went from {} to {}", variant, name, was, value));
        }
    }
    return lines;
}

} // namespace vkconst
