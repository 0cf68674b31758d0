#include "check/number_lines.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/comparison.hpp"

namespace vkconst {
namespace {

struct Run {
    std::string_view text;
    std::uint64_t count;
};

std::vector<Run> runsIn(const std::vector<std::string>& lines) {
    std::vector<Run> runs;
    for (const std::string& line : lines) {
        for (const std::string_view word : vkmini::split(line, ' ')) {
            const std::size_t star = word.find('*');
            const std::uint64_t count =
                star == word.npos
                    ? 1
                    : vkmini::parseNumber<std::uint64_t>(word.substr(star + 1)).value_or(0);
            if (count == 0 || word.empty())
                throw vkmini::Error("'{}' is no number", vkmini::printable(word));
            runs.push_back({word.substr(0, star), count});
        }
    }
    return runs;
}

double realIn(const Run& run) {
    return vkmini::parseNumber<double>(run.text).value_or(std::nan(""));
}

} // namespace

std::string compareLines(const std::vector<std::string>& accepted, const Snapshot& now,
                         std::optional<double> tolerance) {
    constexpr double kStoredDigits = 1e-4;
    // Vulkan lets a sine be off by 2^-11.
    const double share =
        std::max(tolerance.value_or(now.realBits == 16 ? 1e-2 : 2e-3), kStoredDigits);
    std::vector<Run> before = runsIn(accepted), after = runsIn(now.lines);
    std::vector<double> sizes;
    for (const Run& run : before) {
        if (const double size = std::abs(realIn(run)); size > 0 && std::isfinite(size))
            sizes.push_back(size);
    }
    const double usual = usualSizeAmong(sizes);
    const auto isSame = [&](const Run& old, const Run& run) {
        if (old.text == run.text || (old.text.ends_with("nan") && run.text.ends_with("nan")))
            return true;
        const double right = realIn(old);
        return now.realBits > 0 && std::isfinite(right) &&
               std::abs(realIn(run) - right) <= share * std::max(usual, std::abs(right));
    };
    const auto shown = [](const Run& run) {
        return run.text == "-" ? "unwritten" : vkmini::printable(run.text);
    };
    std::uint64_t at = 0, wrong = 0;
    std::string first;
    auto old = before.begin(), run = after.begin();
    while (old != before.end() && run != after.end()) {
        const std::uint64_t count = std::min(old->count, run->count);
        if (!isSame(*old, *run)) {
            if (wrong == 0)
                first = fmt::format("number {} is {}, and was {}", at, shown(*run), shown(*old));
            wrong += count;
        }
        at += count;
        old->count -= count;
        run->count -= count;
        if (old->count == 0) ++old;
        if (run->count == 0) ++run;
    }
    if (old != before.end() || run != after.end()) return "it has another length";
    return wrong == 0 ? "" : fmt::format("{} of {} numbers differ; {}", wrong, at, first);
}

} // namespace vkconst
