#pragma once

#include "base/statistics.hpp"
#include "run/job.hpp"

namespace vkconst {

struct Trial {
    enum class Status { Ok, Wrong, Skipped };

    std::size_t index = 0; ///< of its combination
    Status status = Status::Skipped;
    double ms = 0;
    std::string reason = {};
};

struct Leader {
    std::size_t index = 0;
    vkmini::Timing timing;
};

struct SearchResult {
    std::vector<Trial> trials;
    std::vector<Leader> leaders; ///< timed again, in turns; the fastest first
    std::optional<std::size_t> reference;
    bool interrupted = false;
    bool timedRobustly = true;
};

/// Tries these combinations. Ctrl-C ends it early, with what it has.
SearchResult search(const vkmini::Vk& vk, Job& job, const std::vector<std::size_t>& indices);

} // namespace vkconst
