#include "base/workers.hpp"
#include "edit/passes.hpp"
#include "engine/coverage.hpp"
#include "engine/engine.hpp"
#include "engine/outputs.hpp"
#include "engine/ubershader.hpp"

namespace vkconst {
namespace {

class Sweep {
public:
    Sweep(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger)
        : vk_(vk), subject_(subject), ledger_(ledger), job_(vk, subject, ledger), judge_(vk, job_) {
        judge_.requireAllSeen();
        // The driver may take what the optimizer does not.
        const std::string failure =
            ledger.attemptPart("the ubershader", [&] { ubershader_.emplace(vk, job_); });
        if (!failure.empty()) ledger.note("no run-time row: " + failure);
        if (ubershader_) ledger.summary.movable = ubershader_->movable();
        for (const auto& [index, trial] : ledger.trials()) {
            if (trial.drawn) rows_[index] = *trial.drawn;
        }
    }

    /// One after another, so that the times of compiles mean something.
    void drawAll() {
        for (const std::size_t index : ledger_.untriedAmong(subject_.chosen))
            ledger_.attempt(index, [&] { draw(index); });
        job_.writeNotes();
        ledger_.requireAnyOk();
    }

    /// Even flat variants have shown something if they differ, or if their code explains why not.
    void requireEvidence() const {
        const Drawn& first = rows_.begin()->second;
        const auto showsMore = [&](const auto& row) {
            return row.second.outputHash != first.outputHash;
        };
        if (first.unproven.empty() || std::ranges::any_of(rows_, showsMore)) return;
        const auto isExplained = [](const auto& row) { return row.second.sameCodeAs.has_value(); };
        if (rows_.size() > 1 && std::all_of(++rows_.begin(), rows_.end(), isExplained)) return;
        throw Refusal("no variant of {} shows anything: {}.\n{}", subject_.name, first.unproven,
                      judge_.advice());
    }

    /// Only variants with the same output can have the same code, so only those are folded.
    void findSameCode() {
        std::map<std::size_t, std::uint64_t> hashes;
        for (const auto& [index, row] : rows_) {
            if (row.sameAs) hashes.insert({{index, 0}, {*row.sameAs, 0}});
        }
        const std::string failure = ledger_.attemptPart("folding", [&] {
            vkmini::parallelFor(hashes.size(), vkmini::coreCount(), [&](std::size_t i) {
                auto& [index, hash] = *std::next(hashes.begin(), static_cast<std::ptrdiff_t>(i));
                for (const Module& stage : subject_.stagesOf(index))
                    hash = vkmini::hashBytes(vkmini::bytesOf<std::uint32_t>(folded(
                                                 stage.spirv, subject_.combinations.bits(index))),
                                             hash);
            });
        });
        if (!failure.empty())
            return ledger_.note("the variants' code was not compared: " + failure);
        std::map<std::uint64_t, std::size_t> firstWithCode;
        for (const auto& [index, hash] : hashes) {
            if (const auto [first, isNew] = firstWithCode.emplace(hash, index); !isNew)
                rows_[index].sameCodeAs = first->second;
        }
    }

    void timeAll() {
        constexpr int kRounds = 7;
        std::vector<const Variant*> rivals;
        for (const auto& [index, row] : rows_) { // those that an earlier run drew are compiled anew
            if (!variants_.contains(index)) variants_[index] = job_.compile(index);
            rivals.push_back(&variants_[index]);
            if (!row.offAtRunTime || !ubershader_) continue;
            if (!atRunTime_.contains(index)) atRunTime_[index] = ubershader_->variantFor(index);
            rivals.push_back(&atRunTime_[index]);
        }
        const std::vector<vkmini::Timing> timings = job_.time(rivals, kRounds);
        auto next = timings.begin();
        for (auto& [index, row] : rows_) {
            const vkmini::Timing& own = *next++;
            if (row.offAtRunTime && ubershader_) row.gpuAtRunTime = *next++;
            ledger_.record(
                {.index = index, .timing = own, .drawn = std::make_shared<const Drawn>(row)});
        }
        if (std::ranges::max(timings, {}, &vkmini::Timing::median).median() <
            vkmini::kTooShortToTimeMs)
            ledger_.note("these runs are too short to time; give a larger --size or --invocations");
    }

private:
    void draw(std::size_t index) {
        const Variant variant = job_.compile(index);
        judge_.run(variant);
        ledger_.show(index, pictureOf(job_, judge_, variant));
        Drawn row{variant.compileMs, judge_.firstRunMs(), judge_.hash(), judge_.whyUnproven()};
        judge_.takeAsReference();
        job_.requireWholeLoops(index);
        requireCoverage(vk_, job_, judge_, variant, ledger_);
        for (const auto& [other, earlier] : rows_) {
            if (!row.sameAs && earlier.outputHash == row.outputHash) row.sameAs = other;
        }
        if (ubershader_ && !ubershader_->movable().empty()) {
            const std::string part = fmt::format("the run-time row for #{}", index);
            const std::string failure = ledger_.attemptPart(part, [&] {
                judge_.run(atRunTime_[index] = ubershader_->variantFor(index));
                row.offAtRunTime = judge_.difference().elements;
            });
            if (!failure.empty()) ledger_.note(fmt::format("without {}: {}", part, failure));
        }
        variants_[index] = variant;
        rows_[index] = row;
        ledger_.record({.index = index, .drawn = std::make_shared<const Drawn>(std::move(row))});
    }

    const vkmini::Vk& vk_;
    const Subject& subject_;
    Ledger& ledger_;
    Job job_;
    Judge judge_;
    std::optional<Ubershader> ubershader_;
    std::map<std::size_t, Drawn> rows_;
    std::map<std::size_t, Variant> variants_, atRunTime_;
};

} // namespace

void sweep(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger) {
    requireRoomForPipelines(vk, subject.chosen.size());
    Sweep all(vk, subject, ledger);
    all.drawAll();
    all.findSameCode();
    all.requireEvidence();
    all.timeAll();
}

} // namespace vkconst
