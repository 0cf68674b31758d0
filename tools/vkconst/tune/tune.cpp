#include "app/app.hpp"
#include "commands.hpp"
#include "gpu/timer.hpp"
#include "input/expression.hpp"
#include "json.hpp"
#include "tune/search.hpp"

#include <numeric>

namespace vkconst {
namespace {

constexpr std::size_t kMostTuned = 65536;
constexpr int kInterruptedStatus = 130;

std::vector<std::size_t> chosenCombinations(const Subject& subject,
                                            const std::vector<std::string>& conditions) {
    const Combinations& all = subject.combinations;
    std::vector<std::size_t> indices(all.size());
    std::iota(indices.begin(), indices.end(), 0);
    for (const std::string& condition : conditions) {
        const std::vector<std::int64_t> holds =
            evaluate("--where", condition, "bool", subject.module->reflection, all.size(),
                     [&](std::size_t i) { return all.bits(i); });
        std::erase_if(indices, [&](std::size_t i) { return holds[i] == 0; });
    }
    if (indices.empty())
        throw vkmini::UsageError("--where leaves none of the {} combinations", all.size());
    return indices;
}

/// The other leaders whose times overlap the winner's, or lie within 1% of it.
std::vector<std::size_t> tiedWithBest(const std::vector<Leader>& leaders) {
    std::vector<std::size_t> tied;
    for (std::size_t i = 1; i < leaders.size(); ++i) {
        const vkmini::Timing& best = leaders[0].timing;
        if (leaders[i].timing.low() <= std::max(best.high(), 1.01 * best.median()))
            tied.push_back(leaders[i].index);
    }
    return tied;
}

std::vector<std::string> remarksOn(const SearchResult& result, const Combinations& all,
                                   std::size_t planned) {
    std::vector<std::string> remarks;
    if (result.interrupted)
        remarks.push_back(
            fmt::format("stopped after {} of {} variants", result.trials.size(), planned));
    if (result.reference)
        remarks.push_back(fmt::format(
            "the first variant that ran, {}, is the reference for what no --expect gives",
            all.label(*result.reference)));
    if (const std::size_t tied = tiedWithBest(result.leaders).size(); tied > 0)
        remarks.push_back(fmt::format("{} more cannot be told apart from the best", tied));
    if (!result.leaders.empty() && result.timedRobustly)
        remarks.emplace_back("the times include bounds checks, which a real program may not have");
    if (!result.leaders.empty() && result.leaders[0].timing.median() < vkmini::kTooShortToTimeMs)
        remarks.emplace_back(
            "the job is too short to time, so the order means little; give it more work");
    return remarks;
}

const char* statusName(Trial::Status status) {
    return status == Trial::Status::Ok      ? "ok"
           : status == Trial::Status::Wrong ? "wrong"
                                            : "skipped";
}

Json trialJson(const Trial& trial, const Combinations& all) {
    Json json{{"constants", constantsJson(all, trial.index)}, {"status", statusName(trial.status)}};
    if (trial.status == Trial::Status::Ok) {
        json["gpu_ms"] = trial.ms;
    } else {
        json["reason"] = trial.reason;
    }
    return json;
}

/// A variant at a time, so that the text of all of them is never in memory.
void printAsJson(const std::string& device, const SearchResult& result, const Combinations& all,
                 const std::vector<std::string>& remarks) {
    Json best;
    if (!result.leaders.empty()) {
        const auto& [index, timing] = result.leaders[0];
        best = trialJson({index, Trial::Status::Ok, timing.median()}, all);
        best["gpu_ms_quartiles"] = {timing.low(), timing.high()};
    }
    fmt::print("{{\n\"device\": {},\n\"best\": {},\n\"notes\": {},\n\"variants\": [",
               jsonText(device), jsonText(best), jsonText(remarks));
    for (const Trial& trial : result.trials)
        fmt::print("{}\n{}", &trial == result.trials.data() ? "" : ",",
                   jsonText(trialJson(trial, all)));
    fmt::print("\n]\n}}\n");
}

void printSummary(const std::string& device, const SearchResult& result, const Combinations& all,
                  const std::vector<std::string>& remarks) {
    constexpr std::ptrdiff_t kExamples = 3;
    fmt::print("device: {}\n", device);
    if (!result.leaders.empty()) fmt::print("    GPU ms  {:22}  constants\n", "(middle half)");
    for (const auto& [index, timing] : result.leaders) {
        fmt::print("{:10.4f}  {:22}  {}\n", timing.median(),
                   fmt::format("({:.4f} to {:.4f})", timing.low(), timing.high()),
                   all.label(index));
    }
    std::vector<std::string> counts;
    for (const auto status : {Trial::Status::Ok, Trial::Status::Wrong, Trial::Status::Skipped}) {
        std::ptrdiff_t count = 0;
        for (const Trial& trial : result.trials) {
            if (trial.status == status && ++count <= kExamples && status != Trial::Status::Ok)
                fmt::print("{}: {}: {}\n", statusName(status), all.label(trial.index),
                           trial.reason);
        }
        counts.push_back(fmt::format("{} {}", count, statusName(status)));
    }
    fmt::print("{} variants: {}\n", result.trials.size(), fmt::join(counts, ", "));
    for (const std::string& remark : remarks) fmt::print("note: {}\n", remark);
    if (result.leaders.empty()) return;
    const std::string best = all.label(result.leaders[0].index);
    fmt::print("best: {}\n", best.empty() ? "the defaults; --spec gives values to try" : best);
}

} // namespace

int tuneCommand(const Arguments& arguments) {
    bool asJson = false;
    std::vector<std::string> conditions;
    vk::Extent2D size(512, 512);
    vkmini::Vk vk;
    vkmini::Flags flags(
        "vkconst tune",
        "Finds the fastest constants that give the right answer. Exits 1 if none do.");
    SubjectFlags subjectFlags(flags, kMostTuned);
    subjectFlags.addExpectFlags(flags);
    flags.texts("--where", conditions, "EXPR",
                "Keep the combinations for which this GLSL expression is true");
    addSizeFlag(flags, "--size", size, "The size of the target, and of images without a file");
    addDeviceFlags(flags, vk);
    flags.toggle("--json", asJson, "Print JSON, with every variant");
    flags.example("vkconst tune product.comp --spec TILE=8,16,32 --invocations 1024,1024 \\\n"
                  "      --buffer left=a.bin --buffer right=b.bin --expect result=c.bin");
    flags.parse(arguments);
    Subject subject = subjectFlags.load({});
    const std::vector<std::size_t> indices = chosenCombinations(subject, conditions);

    subject.needs.optional.emplace_back("pipelineRobustness");
    openDeviceFor(subject, [&] { vk.open(subject.needs); });
    Job job(vk, subject, size);
    const SearchResult result = search(vk, job, indices);
    job.printNotes();
    const std::vector<std::string> remarks =
        remarksOn(result, subject.combinations, indices.size());
    (asJson ? printAsJson : printSummary)(vk.deviceName(), result, subject.combinations, remarks);
    if (result.interrupted) return kInterruptedStatus;
    if (result.leaders.empty()) throw vkmini::Error("no variant gave the right answer");
    return 0;
}

} // namespace vkconst
