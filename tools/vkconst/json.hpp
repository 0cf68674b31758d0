#pragma once

#include "base/error.hpp"
#include "spirv/number.hpp"

#include <nlohmann/json.hpp>

namespace vkconst {

using Json = nlohmann::ordered_json;

/// Infinity and NaN, which JSON lacks, become strings.
inline Json numberJson(vkmini::Scalar type, std::uint64_t bits) {
    std::string text = numberText(type, bits);
    if (type.kind == vkmini::Scalar::Kind::Float && text.find_first_of(".en") == std::string::npos)
        text += ".0";
    return Json::accept(text) ? Json::parse(text) : Json(text);
}

/// A module's names need not be UTF-8.
inline void printJson(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', true, Json::error_handler_t::replace));
}

} // namespace vkconst
