// Frame times as a graph and as figures.
#pragma once

#include "vkmini.hpp"

constexpr int kGraphHeight = 64;

/// A bar for each recent frame: a pixel to a millisecond, and red past two refreshes at 60 Hz.
inline void drawGraph(const vkmini::Frame& frame, std::span<const double> frameMs) {
    const int bottom = static_cast<int>(frame.extent.height);
    std::array<std::vector<vkmini::Box>, 2> bars;
    int x = 0;
    for (const double ms :
         frameMs.last(std::min<std::size_t>(frameMs.size(), frame.extent.width / 2))) {
        const int height = static_cast<int>(std::clamp<double>(ms, 1, kGraphHeight));
        bars[ms > 33 ? 1 : 0].push_back({std::exchange(x, x + 2), bottom - height, 2, height});
    }
    frame.fill(bars[0], {0.3F, 0.8F, 0.4F, 1});
    frame.fill(bars[1], {0.9F, 0.2F, 0.2F, 1});
    if (!frameMs.empty())
        frame.label(fmt::format("{:.1f} ms", frameMs.back()), 4, bottom - kGraphHeight + 4);
}

inline void reportTimes(const vkmini::App& app, const std::vector<double>& frameMs,
                        vkmini::Report report) {
    if (frameMs.empty()) return;
    const auto later = std::span(frameMs).subspan(1);
    const auto lastQuarter = later.last((later.size() + 3) / 4);
    report["frame_ms"] = frameMs;
    for (const auto& [name, ms] : {std::pair("first_frame_ms", frameMs[0]),
                                   {"median_frame_ms", vkmini::median(later)},
                                   {"p99_frame_ms", vkmini::percentile(later, 0.99)},
                                   {"worst_frame_ms", vkmini::percentile(later, 1)},
                                   {"steady_frame_ms", vkmini::median(lastQuarter)}}) {
        fmt::print("{:16}{:9.2f}\n", name, ms);
        report[name] = ms;
    }
    app.report(report);
}
