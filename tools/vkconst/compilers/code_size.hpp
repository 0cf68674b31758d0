// Which of a driver's statistics says how large a shader's code is.
#pragma once

#include "gpu/compiler.hpp"

namespace vkconst {

/// The instruction count, or else the code's size in bytes. Null if there is neither.
const vkmini::Statistic* sizeAmong(const std::vector<vkmini::Statistic>& statistics);
bool countsInstructions(const vkmini::Statistic& statistic);

} // namespace vkconst
