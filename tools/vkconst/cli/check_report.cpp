#include "cli/check_report.hpp"

#include "base/text.hpp"
#include "cli/json.hpp"

namespace vkconst {
namespace {

const char* nameOf(Verdict::Status status) {
    constexpr std::array kNames{"ok", "changed", "unproven", "skipped", "error"};
    return kNames.at(static_cast<std::size_t>(status));
}

std::string wordFor(const Verdict& verdict) {
    return verdict.isNewlyAccepted ? "accepted" : nameOf(verdict.status);
}

/// What is worth telling of a job, a line at a time; nothing for one that is simply ok.
std::vector<std::string> linesAbout(const Verdict& verdict) {
    constexpr std::size_t kMostLines = 6;
    std::vector<std::string> lines;
    for (const auto* texts : {&verdict.reasons, &verdict.notes}) {
        for (const std::string& text : *texts) {
            for (const std::string_view line : vkmini::split(text, '\n')) lines.emplace_back(line);
        }
    }
    std::erase(lines, "");
    if (const std::size_t count = lines.size(); count > kMostLines + 1) {
        lines.resize(kMostLines);
        lines.push_back(fmt::format("and {} more lines, which --json has", count - kMostLines));
    }
    if (!verdict.differences.empty())
        lines.push_back("see " + verdict.differences.generic_string());
    if (lines.empty() && verdict.isNewlyAccepted) lines.emplace_back();
    return lines;
}

std::string totalsOf(const CheckReport& report) {
    std::map<std::string, std::size_t> counts;
    for (const auto& [name, verdict] : report.jobs) ++counts[wordFor(verdict)];
    std::vector<std::string> parts;
    for (const auto& [word, count] : counts) parts.push_back(fmt::format("{} {}", count, word));
    return fmt::format("{} job{}{}: {}", report.jobs.size(), report.jobs.size() == 1 ? "" : "s",
                       report.device.empty() ? "" : " on " + report.device, fmt::join(parts, ", "));
}

/// Names and messages come from users' files, and must stay text.
std::string inMarkdown(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("\\`*_[]<>|&~$@#!").contains(c)) escaped += '\\';
        escaped += c == '\n' || c == '\r' ? ' ' : c;
    }
    return escaped;
}

} // namespace

void printCheck(const CheckReport& report) {
    for (const auto& [name, verdict] : report.jobs) {
        const std::vector<std::string> lines = linesAbout(verdict);
        if (!lines.empty()) fmt::print("{:9} {}\n", wordFor(verdict), name);
        for (const std::string& line : lines) {
            if (!line.empty()) fmt::print("{:11} {}\n", "", line);
        }
    }
    fmt::print("{}\n", totalsOf(report));
}

void printCheckAsMarkdown(const CheckReport& report) {
    const char* heading = "| Job | Status | What |\n|---|---|---|\n";
    for (const auto& [name, verdict] : report.jobs) {
        std::vector<std::string> lines = linesAbout(verdict);
        if (lines.empty()) continue;
        std::ranges::transform(lines, lines.begin(), inMarkdown);
        fmt::print("{}| {} | {} | {} |\n", std::exchange(heading, ""), inMarkdown(name),
                   wordFor(verdict), fmt::join(lines, "<br>"));
    }
    fmt::print("\n{}\n", inMarkdown(totalsOf(report)));
}

void printCheckAsJson(const CheckReport& report) {
    Json json{{"device", report.device.empty() ? Json() : Json(report.device)},
              {"jobs", Json::array()}};
    for (const auto& [name, verdict] : report.jobs) {
        json["jobs"].push_back(
            {{"name", name},
             {"status", nameOf(verdict.status)},
             {"fails", verdict.fails},
             {"accepted", verdict.isNewlyAccepted},
             {"reasons", verdict.reasons},
             {"notes", verdict.notes},
             {"differences",
              verdict.differences.empty() ? Json() : Json(verdict.differences.generic_string())}});
    }
    printJson(json);
}

} // namespace vkconst
