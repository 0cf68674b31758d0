#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace vkmini {

/// The smallest sample that at least `share` of them do not exceed; 0 if there are none.
inline double percentile(std::span<const double> samples, double share) {
    if (samples.empty()) return 0;
    std::vector<double> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const double rank = std::ceil(share * static_cast<double>(samples.size()));
    return sorted[static_cast<std::size_t>(std::max(rank, 1.0)) - 1];
}

inline double median(std::span<const double> samples) {
    return percentile(samples, 0.5);
}

/// Samples of one time, in milliseconds. Half of them lie between low() and high().
struct Timing {
    std::vector<double> samples;

    double low() const { return percentile(samples, 0.25); }
    double median() const { return percentile(samples, 0.5); }
    double high() const { return percentile(samples, 0.75); }
};

} // namespace vkmini
