#pragma once

#include <string_view>

namespace vkmini {

/// The most operators that stand on top of one another in preprocessed GLSL, whatever their
/// precedence. The items of a list, such as an array's values, count apart.
std::size_t deepestExpression(std::string_view glsl);

} // namespace vkmini
