#include "app/app.hpp"
#include "cli/commands.hpp"
#include "cli/job_file.hpp"
#include "cli/json.hpp"
#include "cli/plan_flags.hpp"
#include "gpu/timer.hpp"
#include "process/watched_engine.hpp"

#include <csignal>

namespace vkconst {
namespace {

constexpr int kInterruptedStatus = 130;

std::atomic<bool> interrupted = false;

/// Those that were timed against each other at the end, the fastest first. A search that was
/// stopped before that has only its fastest.
std::vector<Trial> leadersOf(const Result& result) {
    std::vector<Trial> leaders;
    const Trial* fastest = nullptr;
    for (const auto& [index, trial] : result.trials) {
        if (trial.status != Trial::Status::Ok) continue;
        if (!trial.timing.samples.empty()) leaders.push_back(trial);
        if (fastest == nullptr || trial.leastMs < fastest->leastMs) fastest = &trial;
    }
    if (leaders.empty() && fastest != nullptr)
        leaders.emplace_back(*fastest).timing = {{fastest->leastMs}};
    std::ranges::sort(leaders, {},
                      [](const Trial& trial) { return std::pair(trial.leastMs, trial.index); });
    return leaders;
}

std::vector<std::string> notesOnSearch(const Result& result, const std::vector<Trial>& leaders,
                                       const Combinations& all) {
    const Summary& summary = result.summary;
    std::vector<std::string> notes;
    if (result.isInterrupted)
        notes.push_back(
            fmt::format("stopped after {} of {} variants", result.trials.size(), summary.planned));
    notes.insert(notes.end(), summary.notes.begin(), summary.notes.end());
    if (summary.reference)
        notes.push_back(fmt::format(
            "the first variant that ran, {}, is the reference for what no --expect gives",
            all.label(*summary.reference)));
    if (leaders.empty()) return notes;
    const Trial& best = leaders[0];
    const auto isTied =
        [&](const Trial& other) { // its times overlap the winner's, or lie within 1%
            return other.timing.low() <= std::max(best.timing.high(), 1.01 * best.timing.median());
        };
    if (const auto tied = std::count_if(leaders.begin() + 1, leaders.end(), isTied); tied > 0)
        notes.push_back(fmt::format("{} more cannot be told apart from the best", tied));
    if (summary.timedRobustly)
        notes.emplace_back("the times include bounds checks, which a real program may not have");
    if (summary.isCpu) notes.emplace_back(kCpuTimesNote);
    if (best.leastMs < vkmini::kTooShortToTimeMs)
        notes.emplace_back(
            "the job is too short to time, so the order means little; give it more work");
    return notes;
}

const char* statusName(Trial::Status status) {
    return status == Trial::Status::Ok      ? "ok"
           : status == Trial::Status::Wrong ? "wrong"
                                            : "skipped";
}

Json trialJson(const Trial& trial, const Combinations& all) {
    Json json{{"constants", constantsJson(all, trial.index)}, {"status", statusName(trial.status)}};
    if (trial.status == Trial::Status::Ok) {
        json["gpu_ms"] = trial.leastMs;
    } else {
        json["reason"] = trial.reason;
    }
    return json;
}

/// A variant at a time, so that the text of all of them is never in memory.
void printSearchAsJson(const Result& result, const Combinations& all) {
    const std::vector<Trial> leaders = leadersOf(result);
    Json best;
    if (!leaders.empty()) {
        best = trialJson(leaders[0], all);
        best["gpu_ms_quartiles"] = {leaders[0].timing.low(), leaders[0].timing.high()};
    }
    fmt::print("{{\n\"device\": {},\n\"best\": {},\n\"notes\": {},\n\"variants\": [",
               jsonText(result.summary.device), jsonText(best),
               jsonText(notesOnSearch(result, leaders, all)));
    const char* comma = "";
    for (const auto& [index, trial] : result.trials)
        fmt::print("{}\n{}", std::exchange(comma, ","), jsonText(trialJson(trial, all)));
    fmt::print("\n]\n}}\n");
}

void printSearch(const Result& result, const Combinations& all) {
    constexpr std::ptrdiff_t kExamples = 3;
    const std::vector<Trial> leaders = leadersOf(result);
    fmt::print("device: {}\n", result.summary.device);
    if (!leaders.empty()) fmt::print("  least ms  {:22}  constants\n", "(middle half)");
    for (const Trial& leader : leaders) {
        fmt::print("{:10.4f}  {:22}  {}\n", leader.leastMs,
                   fmt::format("({:.4f} to {:.4f})", leader.timing.low(), leader.timing.high()),
                   all.label(leader.index));
    }
    std::vector<std::string> counts;
    for (const auto status : {Trial::Status::Ok, Trial::Status::Wrong, Trial::Status::Skipped}) {
        std::ptrdiff_t count = 0;
        for (const auto& [index, trial] : result.trials) {
            if (trial.status == status && ++count <= kExamples && status != Trial::Status::Ok)
                fmt::print("{}: {}: {}\n", statusName(status), all.label(index), trial.reason);
        }
        counts.push_back(fmt::format("{} {}", count, statusName(status)));
    }
    if (result.summary.refusal.empty())
        fmt::print("{} variants: {}\n", result.trials.size(), fmt::join(counts, ", "));
    for (const std::string& note : notesOnSearch(result, leaders, all))
        fmt::print("note: {}\n", note);
    if (leaders.empty()) return;
    const std::string best = all.label(leaders[0].index);
    fmt::print("best: {}\n", best.empty() ? "the defaults; --spec gives values to try" : best);
}

} // namespace

int tuneCommand(const Arguments& arguments) {
    bool asJson = false;
    vk::Extent2D size(512, 512);
    vkmini::Vk device;
    vkmini::Flags flags(
        "vkconst tune",
        "Finds the fastest constants that give the right answer. Exits 1 if none do.");
    PlanFlags planFlags(flags, Goal::Tune, device);
    addSizeFlag(flags, "--size", size, "The size of the target, and of images without a file");
    addDeviceFlags(flags, device);
    flags.toggle("--json", asJson, "Print JSON, with every variant");
    flags.example("vkconst tune product.comp --spec TILE=8,16,32 --invocations 1024,1024 \\\n"
                  "      --buffer left=a.npy --buffer right=b.npy --expect result=c.npy");
    parseWithJob(flags, arguments);
    planFlags.plan.width = size.width;
    planFlags.plan.height = size.height;

    WatchedEngine engine;
    const Planned planned = planFlags.load();
    engine.interruption = &interrupted;
    (void)std::signal(SIGINT, [](int) { interrupted = true; });
    Result result = engine.run(planned.plan, "tuning");
    (void)std::signal(SIGINT, SIG_DFL);
    if (!result.summary.refusal.empty()) // they only agreed with a reference that is in doubt
        std::erase_if(result.trials,
                      [](const auto& entry) { return entry.second.status == Trial::Status::Ok; });
    (asJson ? printSearchAsJson : printSearch)(result, planned.combinations);
    if (result.isInterrupted) return kInterruptedStatus;
    requireNoRefusal(result.summary);
    if (leadersOf(result).empty()) throw vkmini::Error("no variant gave the right answer");
    return 0;
}

} // namespace vkconst
