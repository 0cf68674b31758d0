// NAME=VALUE from the command line, as the bits that a shader expects.
#pragma once

#include "spirv/constants.hpp"

namespace vkconst {

struct Assignment {
    std::string name;
    std::string value;
};

/// Splits each at its first '='. Throws UsageError for one that has none.
std::vector<Assignment> parseAssignments(const std::string& flag,
                                         const std::vector<std::string>& texts);

/// The name may be an id. The text is read as the constant's own type.
vkmini::Constant parseConstant(const vkmini::Reflection& module, const std::string& name,
                               std::string_view text);

struct PackedBlock {
    vkmini::Bytes bytes;               ///< from byte 0 to the end of the range
    std::vector<std::string> notGiven; ///< these are zero
};

PackedBlock packBlock(const vkmini::Block& block, const std::vector<Assignment>& values);

} // namespace vkconst
