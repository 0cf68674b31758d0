#pragma once

#include "engine/result.hpp"

namespace vkconst {

/// How a snapshot's lines differ from those that were accepted; empty if they do not. Without a
/// tolerance, real numbers may differ as far as drivers do. Throws if `accepted` is damaged.
std::string compareLines(const std::vector<std::string>& accepted, const Snapshot& now,
                         std::optional<double> tolerance);

} // namespace vkconst
