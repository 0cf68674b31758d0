// Every variant's cost, the ubershader's, and what each constant is worth.
#pragma once

#include "cost/meter.hpp"
#include "edit/run_time.hpp"
#include "input/combinations.hpp"

namespace vkconst {

struct Study {
    std::vector<Cost> variants;
    std::vector<std::optional<std::size_t>> sameCodeAs;
    ConstantIds movable;
    std::optional<Cost> runTime;       ///< absent if no constant can be read from a buffer
    std::vector<std::string> verdicts; ///< one for each axis
};

/// On all cores. Throws if no variant compiles.
Study study(const Meter& meter, const vkmini::Module& module, const vkmini::EntryPoint& entry,
            const Combinations& all);

} // namespace vkconst
