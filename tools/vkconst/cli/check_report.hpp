#pragma once

#include "check/checker.hpp"

namespace vkconst {

struct CheckReport {
    std::string device;
    std::vector<std::pair<std::string, Verdict>> jobs; ///< with their names
};

void printCheck(const CheckReport& report);
void printCheckAsMarkdown(const CheckReport& report);
void printCheckAsJson(const CheckReport& report);

} // namespace vkconst
