#include "tune/search.hpp"

#include "base/progress.hpp"
#include "base/workers.hpp"
#include "gpu/timer.hpp"
#include "run/checker.hpp"

#include <csignal>
#include <future>

namespace vkconst {
namespace {

using namespace std::chrono_literals;
using Status = Trial::Status;

constexpr std::size_t kMostLeaders = 12;
constexpr double kClearLoss = 1.25; ///< against the best so far
constexpr int kFinalRounds = 11;

std::atomic<bool> interrupted = false;

/// Compiles ahead on all cores, but only so far, so that memory does not grow with the search.
class Compiles {
public:
    Compiles(Job& job, const std::vector<std::size_t>& indices, std::size_t ahead)
        : job_(job), indices_(indices), ahead_(ahead), workers_(vkmini::coreCount()) {}

    bool done() const { return started_ == indices_.size() && pending_.empty(); }

    void startMore() {
        while (started_ < indices_.size() && pending_.size() < ahead_) {
            const auto task = std::make_shared<std::packaged_task<Variant()>>(
                [this, index = indices_[started_++]] { return job_.compile(index); });
            pending_.push_back(task->get_future());
            workers_.add([task] { (*task)(); });
        }
    }

    /// The next ones in order that finish within `patience`.
    std::vector<std::future<Variant>> take(std::chrono::milliseconds patience) {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        std::vector<std::future<Variant>> ready;
        for (; !pending_.empty() &&
               pending_.front().wait_until(deadline) == std::future_status::ready;
             pending_.pop_front())
            ready.push_back(std::move(pending_.front()));
        return ready;
    }

private:
    Job& job_;
    const std::vector<std::size_t>& indices_;
    std::size_t ahead_;
    std::size_t started_ = 0;
    std::deque<std::future<Variant>> pending_;
    vkmini::BackgroundWorkers workers_; // last, so that they end first
};

class Search {
public:
    Search(const vkmini::Vk& vk, Job& job) : vk_(vk), job_(job), timer_(vk) {}

    void screen(const std::vector<std::size_t>& indices) {
        // A CPU device would be timed against the compiles, so there the two take turns.
        Compiles compiles(job_, indices, vk_.isCpu() ? 8 : 256);
        compiles.startMore();
        checker_.emplace(vk_, job_);
        vkmini::Progress progress("tuning", indices.size());
        while (!compiles.done() && !interrupted) {
            compiles.startMore();
            const std::size_t earlier = leaders_.size();
            for (std::future<Variant>& compiled : compiles.take(vk_.isCpu() ? 1h : 20ms)) {
                if (interrupted) break;
                admit(indices[result_.trials.size()], compiled);
                progress.step();
            }
            // Even with nothing new: it keeps the GPU awake.
            if (leaders_.size() > earlier || !vk_.isCpu()) dropLosers(earlier);
        }
        result_.interrupted = interrupted;
    }

    /// Without robust access, as a real program would have them; and so they are checked again.
    void decide() {
        result_.timedRobustly = !vk_.has("pipelineRobustness") || !job_.subject().isCompute() ||
                                job_.inputs().madeUpABuffer() || interrupted;
        if (!result_.timedRobustly) {
            std::vector<Variant> plain(leaders_.size());
            auto compiled = std::async(std::launch::async, [&] {
                vkmini::parallelFor(plain.size(), vkmini::coreCount(), [&](std::size_t i) {
                    plain[i] = job_.compile(leaders_[i].variant.index, false);
                });
            });
            while (!vk_.isCpu() && compiled.wait_for(0s) != std::future_status::ready)
                time(leaders_, 1); // keeps the GPU awake
            compiled.get();
            for (std::size_t i = 0; i < plain.size(); ++i)
                leaders_[i].variant = std::move(plain[i]);
            std::erase_if(leaders_, [&](const Kept& kept) {
                return !isRight(kept.variant, result_.trials[kept.trial]);
            });
        }
        const std::vector<vkmini::Timing> timings = time(leaders_, interrupted ? 1 : kFinalRounds);
        for (std::size_t i = 0; i < leaders_.size(); ++i) {
            result_.trials[leaders_[i].trial].ms = timings[i].median();
            result_.leaders.push_back({leaders_[i].variant.index, timings[i]});
        }
        std::ranges::sort(result_.leaders, {},
                          [](const Leader& leader) { return leader.timing.median(); });
    }

    SearchResult finish() {
        if (checker_) result_.reference = checker_->reference();
        return std::move(result_);
    }

private:
    struct Kept {
        Variant variant;
        std::size_t trial;
    };

    bool isRight(const Variant& variant, Trial& trial) {
        trial.reason = checker_ ? checker_->check(variant) : "";
        trial.status = trial.reason.empty() ? Status::Ok : Status::Wrong;
        return trial.reason.empty();
    }

    void admit(std::size_t index, std::future<Variant>& compiled) {
        Trial& trial = result_.trials.emplace_back(index);
        try {
            Variant variant = compiled.get();
            // Loops that were cut short must neither set the right answer nor count as a wrong one.
            if (checker_ && checker_->needsReference()) job_.requireWholeLoops(index);
            if (isRight(variant, trial)) {
                leaders_.push_back({std::move(variant), result_.trials.size() - 1});
            } else {
                job_.requireWholeLoops(index);
            }
        } catch (const vkmini::Error& error) {
            trial = {index, Status::Skipped, 0, reasonIn(error)};
        } catch (const vk::DeviceLostError&) {
            throw;
        } catch (const vk::SystemError& error) { // the driver would not compile it
            trial = {index, Status::Skipped, 0, error.what()};
        }
    }

    std::vector<vkmini::Timing> time(std::span<const Kept> some, int rounds) {
        std::vector<vkmini::Record> rivals;
        for (const Kept& kept : some)
            rivals.emplace_back([&](vk::CommandBuffer cmd) { job_.record(cmd, kept.variant); });
        return timer_.compare(rivals, rounds,
                              [&](vk::CommandBuffer cmd) { job_.prepareRepeat(cmd); });
    }

    /// Times the leaders from `firstNew` on once, with the best of the earlier ones beside them.
    void dropLosers(std::size_t firstNew) {
        const std::size_t first = std::max<std::size_t>(firstNew, 1) - 1;
        const std::vector<vkmini::Timing> timings = time(std::span(leaders_).subspan(first), 1);
        const auto msOf = [&](const Kept& kept) -> double& {
            return result_.trials[kept.trial].ms;
        };
        for (std::size_t i = 0; i < timings.size(); ++i) {
            double& ms = msOf(leaders_[first + i]); // a disturbance only ever adds time
            ms = ms > 0 ? std::min(ms, timings[i].median()) : timings[i].median();
        }
        std::ranges::sort(leaders_, std::greater{}, msOf); // the best last, next to the new ones
        while (leaders_.size() > kMostLeaders ||
               (!leaders_.empty() && msOf(leaders_.front()) > kClearLoss * msOf(leaders_.back())))
            leaders_.erase(leaders_.begin());
    }

    const vkmini::Vk& vk_;
    Job& job_;
    std::optional<Checker> checker_; // made while the first variants compile
    vkmini::GpuTimer timer_;
    std::vector<Kept> leaders_;
    SearchResult result_;
};

} // namespace

SearchResult search(const vkmini::Vk& vk, Job& job, const std::vector<std::size_t>& indices) {
    (void)std::signal(SIGINT, [](int) {
        interrupted = true;
        (void)std::signal(SIGINT, SIG_DFL); // a second one ends it at once
    });
    Search search(vk, job);
    search.screen(indices);
    search.decide();
    return search.finish();
}

} // namespace vkconst
