#pragma once

#include "spirv/module.hpp"

#include <nlohmann/json_fwd.hpp>

namespace vkconst {

nlohmann::ordered_json reflectionJson(const vkmini::Module& module);
std::string reflectionTable(const vkmini::Module& module);

} // namespace vkconst
