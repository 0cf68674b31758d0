#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace vkmini {

/// The smallest sample that at least `share` of them do not exceed; 0 if there are none.
inline double percentile(std::vector<double> samples, double share) {
    if (samples.empty()) return 0;
    std::ranges::sort(samples);
    const double rank = std::ceil(share * static_cast<double>(samples.size()));
    return samples[static_cast<std::size_t>(std::max(rank, 1.0)) - 1];
}

inline double median(std::vector<double> samples) {
    return percentile(std::move(samples), 0.5);
}

} // namespace vkmini
