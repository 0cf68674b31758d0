#include "app/app.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "compilers/code_size.hpp"
#include "cost/study.hpp"
#include "edit/adapt.hpp"
#include "edit/rewrite.hpp"
#include "json.hpp"
#include "run/watchdog.hpp"

namespace vkconst {
namespace {

constexpr std::size_t kMostCosted = 4096;

std::vector<Assignment> bothValuesOfEachBool(const vkmini::Reflection& module) {
    std::vector<Assignment> lists;
    for (const vkmini::SpecConstant& constant : module.constants) {
        if (constant.type.kind != vkmini::Scalar::Kind::Bool) continue;
        const bool goesByName = findConstant(module, constant.name) == &constant;
        lists.push_back(
            {goesByName && !constant.name.empty() ? constant.name : std::to_string(constant.id),
             "false,true"});
    }
    return lists;
}

Json costJson(const Cost& cost) {
    if (!cost.skippedFor.empty()) return {{"status", "skipped"}, {"reason", cost.skippedFor}};
    Json json{{"status", "ok"}, {"statistics", Json::object()}, {"spirv_bytes", cost.spirvBytes}};
    for (const auto& [name, value] : cost.statistics) {
        const bool isWhole = value == std::trunc(value) && std::abs(value) < 0x1p53;
        json["statistics"][name] = isWhole ? Json(static_cast<std::int64_t>(value)) : Json(value);
    }
    if (!cost.assembly.empty()) json["assembly"] = cost.assembly;
    return json;
}

void printStudyAsJson(const vkmini::Vk& vk, const Study& result, const Combinations& all) {
    Json json{{"device", vk.device ? Json(vk.deviceName()) : Json()}, {"variants", Json::array()}};
    for (std::size_t i = 0; i < all.size(); ++i) {
        Json variant{{"constants", constantsJson(all, i)}};
        variant.update(costJson(result.variants[i]));
        variant["same_code_as"] = indexJson(result.sameCodeAs[i]);
        json["variants"].push_back(variant);
    }
    json["run_time"] = result.runTime ? costJson(*result.runTime) : Json();
    json["fixed"] = all.namesOutside(result.movable);
    json["verdicts"] = Json::object();
    for (std::size_t i = 0; i < all.axes().size(); ++i)
        json["verdicts"][all.axes()[i][0].name] = result.verdicts[i];
    printJson(json);
}

/// Drivers report dozens. These are the instructions, registers, spills and code size.
bool belongsInTable(const vkmini::Statistic& statistic) {
    constexpr std::array kNames{"sgprs",         "vgprs",       "spilled sgprs",
                                "spilled vgprs", "code size",   "register count",
                                "binary size",   "spill count", "stack size"};
    return countsInstructions(statistic) ||
           std::ranges::count(kNames, vkmini::lowercase(statistic.name)) > 0;
}

void printStudy(const vkmini::Vk& vk, const Study& result, const Combinations& all) {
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
    const auto heading = columnsOf(*std::ranges::find(result.variants, "", &Cost::skippedFor));
    if (vk.device) fmt::print("compiler: {}\n", vk.deviceName());
    fmt::print("{:>8}", "#");
    for (const vkmini::Statistic& column : heading) fmt::print("  {}", column.name);
    fmt::print("  constants\n");
    const auto printCost = [&](const std::string& number, const Cost& cost,
                               const std::string& text) {
        fmt::print("{:>8}", number);
        if (!cost.skippedFor.empty())
            return fmt::print("  skipped: {}: {}\n", text, cost.skippedFor);
        for (const auto& [name, value] : columnsOf(cost)) fmt::print("  {:{}}", value, name.size());
        fmt::print("  {}\n{}", text, cost.assembly);
    };
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::optional<std::size_t> same = result.sameCodeAs[i];
        printCost(std::to_string(i), result.variants[i],
                  all.label(i) + (same ? fmt::format("  (same code as #{})", *same) : ""));
    }
    if (result.runTime) printCost("run time", *result.runTime, "read from a buffer");
    if (result.runTime) fmt::print("\nSpecializing one constant, against the run-time row:\n");
    for (std::size_t i = 0; i < all.axes().size(); ++i)
        fmt::print("  {} {}\n", vkmini::printable(all.axes()[i][0].name), result.verdicts[i]);
}

void printNotes(const Module& module, const Study& result, const Combinations& all) {
    (void)std::fflush(stdout);
    vkmini::ConstantBits defaults;
    const ConstantIds listed = all.ids();
    for (const vkmini::SpecConstant& constant : module.reflection.constants) {
        if (!listed.contains(constant.id)) defaults[constant.id] = constant.defaultBits;
    }
    if (!defaults.empty())
        fmt::print(stderr, "note: all of this is with {}; --spec tries other values\n",
                   describeConstants(module.reflection, defaults));
    if (std::ranges::any_of(result.verdicts,
                            [](const std::string& verdict) { return verdict.contains("adds"); }))
        fmt::print(stderr,
                   "note: larger code is often an unrolled loop, and faster; sweep times it\n");
}

void openAnyCompiler(vkmini::Vk& vk, const std::string& family) {
    if (family.empty()) {
        if (!openCompiler(vk))
            fmt::print(stderr,
                       "note: only the SPIR-V is measured: no device reports on its code, and {}\n",
                       vkmini::noCompilerAdvice());
        return;
    }
    if (!vk.deviceChoice.empty()) throw vkmini::UsageError("give --gpu or --device, not both");
    explainCrashes(fmt::format("Mesa cannot compile for '{}'; try polaris10, vega10 or navi21",
                               vkmini::printable(family)));
    if (!openAmdCompiler(vk, family)) throw vkmini::Error("{}", vkmini::noCompilerAdvice());
}

} // namespace

int costCommand(const Arguments& arguments) {
    std::string file, entryName, family;
    std::vector<std::string> specs;
    bool asJson = false, withAssembly = false;
    vkmini::Vk vk;
    vkmini::Flags flags("vkconst cost",
                        "Shows what a compiler makes of each variant of a shader. Nothing runs.");
    const ShaderInput input(flags);
    flags.text("FILE", file, "FILE", "A vertex, fragment or compute shader, GLSL or .spv");
    flags.texts("--spec", specs, "NAME=V1,V2,...",
                "A constant and the values to try (default: both values of each bool)");
    flags.text("--entry", entryName, "NAME", "For a module with several entry points");
    flags.text("--gpu", family, "NAME", "Compile for this AMD GPU, such as navi21 or polaris10");
    flags.toggle("--assembly", withAssembly, "Print the machine code");
    addDeviceFlags(flags, vk);
    flags.toggle("--json", asJson, "Print JSON, with all of the driver's statistics");
    flags.example("vkconst cost rings.frag --spec RINGS=0,4 --spec SQUARE=true,false");
    flags.parse(arguments);

    Dependencies looked;
    Module original = input.load(file, looked);
    vk.needs = validateForDriver(original);
    const Module module(original.name, adapted(original.spirv, 0));
    const vkmini::EntryPoint& entry = module.reflection.entryPoints[chooseEntry(
        module, entryName,
        {vkmini::Stage::Vertex, vkmini::Stage::Fragment, vkmini::Stage::Compute})];
    const Combinations all(module.reflection,
                           specs.empty() ? bothValuesOfEachBool(module.reflection)
                                         : parseAssignments("--spec", specs),
                           kMostCosted);
    vk.needs.optional.emplace_back("dualSrcBlend");
    vkmini::turnOffDriverCache(); // it does not keep the statistics
    openAnyCompiler(vk, family);
    explainCrashes(fmt::format("the optimizer or the compiler crashed on {}; see that no value "
                               "divides by zero or overflows, or try another --gpu",
                               file));
    const Study result = study(Meter(vk, entry, withAssembly), module, entry, all);
    vkmini::requireNoValidationErrors();
    (asJson ? printStudyAsJson : printStudy)(vk, result, all);
    printNotes(module, result, all);
    if (withAssembly && std::ranges::all_of(result.variants, &std::string::empty, &Cost::assembly))
        fmt::print(stderr, "note: this compiler shows no assembly; --gpu navi21 does\n");
    return 0;
}

} // namespace vkconst
