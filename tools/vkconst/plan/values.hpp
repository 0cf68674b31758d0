// NAME=VALUE from the command line, as the bits that a shader expects.
#pragma once

#include "spirv/constants.hpp"

#include <functional>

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

/// Where one number of a block lies.
struct Slot {
    const vkmini::Member* member = nullptr; ///< the innermost one that holds it
    std::uint64_t offset = 0;
    std::uint32_t column = 0;
    std::uint32_t row = 0;
};

/// A run-time array has none.
void forEachNumber(const vkmini::Member& member, const std::function<void(const Slot&)>& visit);
/// An array's first element, at offset 0 and as long as the stride.
vkmini::Member elementOf(const vkmini::Member& array);

void store(vkmini::Bytes& bytes, std::uint64_t offset, vkmini::Scalar type, std::uint64_t bits);

/// Whether a path such as "items[2].color" starts with one of the block's members.
bool hasPath(const vkmini::Block& block, std::string_view path);
/// As a shader would declare them, for messages.
std::string membersOf(const vkmini::Block& block);
/// Writes the values into the block's bytes, and returns their offsets.
std::vector<std::uint64_t> assign(const vkmini::Block& block, const Assignment& assignment,
                                  vkmini::Bytes& bytes);

} // namespace vkconst
