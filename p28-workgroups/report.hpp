// What the search found, for the terminal and for --report.
#pragma once

#include "images.hpp"

// [shape]
struct Shape {
    int x;    ///< the workgroup's width
    int y;    ///< and height
    int rows; ///< of results, for each invocation

    bool operator==(const Shape&) const = default;
};
// [/shape]

constexpr Shape kUsualGuess{8, 8, 1};

template <class Blur> struct TrialOf {
    const Blur* blur;
    Shape shape;
    vkmini::Timing ms = {};
};

/// Prints and reports the trials, which are sorted. Returns the fastest of `ours`, whose first is
/// the plain kernel.
template <class Blur, class Trial = TrialOf<Blur>>
Trial reportOn(const vkmini::App& app, const std::vector<Trial>& trials,
               const std::array<Blur, 3>& ours, const Blur& rival, const Blur& copy,
               const Images& images) {
    std::vector<Trial> own = trials;
    std::erase_if(own,
                  [&](const Trial& trial) { return trial.blur == &rival || trial.blur == &copy; });
    const Trial& usual = *std::ranges::find_if(own, [&](const Trial& trial) {
        return trial.blur == &ours[0] && trial.shape == kUsualGuess;
    });
    const bool tooShort = own.front().ms.median() < vkmini::kTooShortToTimeMs;
    if (tooShort) fmt::print("too short to time, so there is no winner; give a larger --image\n");
    vkmini::Report report{
        {"image", std::vector<double>{1.0 * images.size().x, 1.0 * images.size().y}}};
    const auto tell = [&](const char* what, const std::string& key, const Trial& trial) {
        report[key + "_ms"] = trial.ms.median();
        if (tooShort) return;
        fmt::print("{:16}{:9.3f} ms ({:.3f} to {:.3f})  {}, workgroup {}x{}, {} rows\n", what,
                   trial.ms.median(), trial.ms.low(), trial.ms.high(), trial.blur->name,
                   trial.shape.x, trial.shape.y, trial.shape.rows);
    };
    const auto bestOf = [&](const Blur& blur) {
        return *std::ranges::find(trials, &blur, &Trial::blur);
    };
    tell("best", "best", own.front());
    tell("the usual guess", "usual", usual);
    tell("worst", "worst", own.back());
    for (const Blur& blur : ours) tell("best of its kind", blur.name, bestOf(blur));
    tell("radius pushed", "runtime_radius", bestOf(rival));
    tell("a copy", "copy", bestOf(copy));
    const vkmini::Record byDriver = [&](vk::CommandBuffer cmd) { images.copy(cmd); };
    const double driverMs = vkmini::GpuTimer(app.vk).compare({&byDriver, 1}, 7)[0].median();
    report["driver_copy_ms"] = driverMs;
    if (!tooShort) {
        fmt::print("{:16}{:9.3f} ms\nthe best reads and writes {:.0f} GB/s\n", "vkCmdCopyBuffer",
                   driverMs, 2e-6 * static_cast<double>(images.bytes()) / own.front().ms.median());
    }

    std::vector<double> table;
    for (const auto& [blur, shape, ms] : own)
        table.insert(table.end(), {1.0 * shape.x, 1.0 * shape.y, 1.0 * shape.rows, ms.median()});
    report["trials_x_y_rows_ms"] = table;
    app.report(report);
    return tooShort ? usual : own.front();
}
