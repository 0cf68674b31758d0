// What a compiler makes of a job, against what it made when that was accepted.
#pragma once

#include "check/accepted.hpp"
#include "plan/combinations.hpp"
#include "process/watched_engine.hpp"

namespace vkconst {

/// `engine` compiles only for this GPU.
Figures measureFigures(WatchedEngine& engine, Plan plan, const Combinations& all,
                       const std::string& gpu);

/// One line for each figure that is worse. Instructions may grow by that many percent.
std::vector<std::string> worseFigures(const Figures& accepted, const Figures& now,
                                      double allowedGrowth);

} // namespace vkconst
