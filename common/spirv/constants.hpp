// Specialization constants, set by name or id and checked against the shaders.
#pragma once

#include "../base/error.hpp"
#include "reflection.hpp"

namespace vkmini {

struct Constant {
    std::variant<std::string, std::uint32_t> key; ///< a name or an id
    Number value;

    Constant(std::string name, Number value) : key(std::move(name)), value(value) {}
    template <std::integral Id>
    Constant(Id id, Number value) : key(static_cast<std::uint32_t>(id)), value(value) {}
};

using Constants = std::vector<Constant>;

/// Null if the module has no constant of that name or id.
const SpecConstant* findConstant(const Reflection& module, const decltype(Constant::key)& key);

/// Such as "int CELLS = 2 (id 0), bool SWAP = true (id 2)".
std::string listConstants(const Reflection& module);

/// The bits for each module, in order. A constant goes to every module that has it. Throws for one
/// that none has, one given twice, a wrong type, a value out of range, or an id that has two names.
std::vector<ConstantBits> resolveConstants(std::span<const Reflection* const> modules,
                                           const Constants& constants);

/// Says that the shader `name` has `problem` with these values, and lists its constants.
Error constantsError(const std::string& name, const Reflection& module, const ConstantBits& values,
                     std::string_view problem);

/// Such as "CELLS = 4, SWAP = false".
std::string describeConstants(const Reflection& module, const ConstantBits& values);

} // namespace vkmini
