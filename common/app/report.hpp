#pragma once

#include "../base/files.hpp"

#include <map>
#include <variant>
#include <vector>

namespace vkmini {

/// A program's figures, by name.
using Report = std::map<std::string, std::variant<double, std::string, std::vector<double>>>;

/// Writes it as one JSON object.
void saveReport(const Path& path, const Report& report);

} // namespace vkmini
