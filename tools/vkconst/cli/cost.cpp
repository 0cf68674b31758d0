#include "app/app.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/job_file.hpp"
#include "cli/json.hpp"
#include "cli/plan_flags.hpp"
#include "compilers/code_size.hpp"
#include "process/watched_engine.hpp"

namespace vkconst {
namespace {

/// For each variant, the first that folds to the same SPIR-V.
std::vector<std::optional<std::size_t>> sameCodeAmong(const Result& result) {
    std::vector<std::optional<std::size_t>> same(result.trials.rbegin()->first + 1);
    std::map<std::uint64_t, std::size_t> firstWithCode;
    for (const auto& [index, trial] : result.trials) {
        if (!trial.cost) continue;
        if (const auto [first, isNew] = firstWithCode.emplace(trial.cost->spirvHash, index); !isNew)
            same[index] = first->second;
    }
    return same;
}

Json costJson(const Cost& cost) {
    Json json{{"status", "ok"}, {"statistics", Json::object()}, {"spirv_bytes", cost.spirvBytes}};
    for (const auto& [name, value] : cost.statistics) {
        const bool isWhole = value == std::trunc(value) && std::abs(value) < 0x1p53;
        json["statistics"][name] = isWhole ? Json(static_cast<std::int64_t>(value)) : Json(value);
    }
    if (!cost.assembly.empty()) json["assembly"] = cost.assembly;
    return json;
}

void printStudyAsJson(const Result& result, const Combinations& all) {
    const Summary& summary = result.summary;
    const auto sameCodeAs = sameCodeAmong(result);
    Json json{{"device", summary.device.empty() ? Json() : Json(summary.device)},
              {"variants", Json::array()}};
    for (const auto& [index, trial] : result.trials) {
        Json variant{{"constants", constantsJson(all, index)}};
        variant.update(trial.cost ? costJson(*trial.cost)
                                  : Json{{"status", "skipped"}, {"reason", trial.reason}});
        variant["same_code_as"] = indexJson(sameCodeAs[index]);
        json["variants"].push_back(variant);
    }
    json["run_time"] = summary.runTimeCost ? costJson(*summary.runTimeCost) : Json();
    json["fixed"] = all.namesOutside(summary.movable);
    json["verdicts"] = Json::object();
    for (std::size_t i = 0; i < all.axes().size(); ++i)
        json["verdicts"][all.axes()[i][0].name] = summary.verdicts[i];
    printJson(json);
}

const Cost& firstCostIn(const Result& result) {
    return *std::ranges::find_if(result.trials, [](const auto& entry) {
                return entry.second.cost != nullptr;
            })->second.cost;
}

/// Drivers report dozens. These are the instructions, registers, spills and code size.
bool belongsInTable(const vkmini::Statistic& statistic) {
    constexpr std::array kNames{"sgprs",         "vgprs",       "spilled sgprs",
                                "spilled vgprs", "code size",   "register count",
                                "binary size",   "spill count", "stack size"};
    return countsInstructions(statistic) ||
           std::ranges::count(kNames, vkmini::lowercase(statistic.name)) > 0;
}

void printStudy(const Result& result, const Combinations& all) {
    const Summary& summary = result.summary;
    const auto columnsOf = [](const Cost& cost) {
        std::vector<vkmini::Statistic> columns;
        for (const vkmini::Statistic& statistic : cost.statistics) {
            if (belongsInTable(statistic))
                columns.insert(countsInstructions(statistic) ? columns.begin() : columns.end(),
                               statistic);
        }
        columns.push_back({"SPIR-V bytes", static_cast<double>(cost.spirvBytes)});
        return columns;
    };
    if (!summary.device.empty()) fmt::print("compiler: {}\n", summary.device);
    fmt::print("{:>8}", "#");
    for (const vkmini::Statistic& column : columnsOf(firstCostIn(result)))
        fmt::print("  {}", column.name);
    fmt::print("  constants\n");
    const auto printCost = [&](const std::string& number, const Cost& cost,
                               const std::string& text) {
        fmt::print("{:>8}", number);
        for (const auto& [name, value] : columnsOf(cost)) fmt::print("  {:{}}", value, name.size());
        fmt::print("  {}\n{}", text, cost.assembly);
    };
    const auto sameCodeAs = sameCodeAmong(result);
    for (const auto& [index, trial] : result.trials) {
        const std::optional<std::size_t> same = sameCodeAs[index];
        const std::string text =
            all.label(index) + (same ? fmt::format("  (same code as #{})", *same) : "");
        if (trial.cost) printCost(std::to_string(index), *trial.cost, text);
        if (!trial.cost) fmt::print("{:>8}  skipped: {}: {}\n", index, text, trial.reason);
    }
    if (summary.runTimeCost) {
        printCost("run time", *summary.runTimeCost, "read from a buffer");
        fmt::print("\nSpecializing one constant, against the run-time row:\n");
    }
    for (std::size_t i = 0; i < all.axes().size(); ++i)
        fmt::print("  {} {}\n", vkmini::printable(all.axes()[i][0].name), summary.verdicts[i]);
}

std::vector<std::string> notesOnStudy(const Planned& planned, const Result& result) {
    std::vector<std::string> notes = result.summary.notes;
    const vkmini::Reflection& module = *planned.switches;
    vkmini::ConstantBits defaults;
    const vkmini::ConstantIds listed = planned.combinations.ids();
    for (const vkmini::SpecConstant& constant : module.constants) {
        const bool isMacro =
            std::ranges::count(planned.plan.macros, constant.name, &Assignment::name) > 0;
        if (!listed.contains(constant.id) && !isMacro) defaults[constant.id] = constant.defaultBits;
    }
    if (!defaults.empty())
        notes.push_back(fmt::format("all of this is with {}; --spec tries other values",
                                    describeConstants(module, defaults)));
    if (std::ranges::any_of(result.summary.verdicts,
                            [](const std::string& verdict) { return verdict.contains("adds"); }))
        notes.emplace_back("larger code is often an unrolled loop, and faster; sweep times it");
    if (planned.plan.withAssembly && firstCostIn(result).assembly.empty())
        notes.emplace_back("this compiler shows no assembly; --gpu navi21 does");
    return notes;
}

} // namespace

int costCommand(const Arguments& arguments) {
    bool asJson = false;
    vkmini::Vk device;
    vkmini::Flags flags(
        "vkconst cost",
        "Shows what a compiler makes of each variant of a shader. Nothing runs. Without --spec it "
        "tries both values of each bool.");
    PlanFlags planFlags(flags, Goal::Cost, device);
    flags.text("--gpu", planFlags.plan.amdFamily, "NAME",
               "Compile for this AMD GPU, such as navi21 or polaris10");
    flags.toggle("--assembly", planFlags.plan.withAssembly, "Print the machine code");
    addDeviceFlags(flags, device);
    flags.toggle("--json", asJson, "Print JSON, with all of the driver's statistics");
    flags.example("vkconst cost rings.frag --spec RINGS=0,4 --spec SQUARE=true,false");
    parseWithJob(flags, arguments);
    if (!planFlags.plan.amdFamily.empty() && !device.deviceChoice.empty())
        throw vkmini::UsageError("give --gpu or --device, not both");

    WatchedEngine engine;
    const Planned planned = planFlags.load();
    const Result result = engine.run(planned.plan, "compiling");
    (asJson ? printStudyAsJson : printStudy)(result, planned.combinations);
    printNotes(notesOnStudy(planned, result));
    return 0;
}

} // namespace vkconst
