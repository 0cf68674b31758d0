// Changing a valid SPIR-V module.
#pragma once

#include "spirv/stage.hpp"

#include <spirv/unified1/spirv.hpp>

#include <map>

namespace vkconst {

using Words = std::vector<std::uint32_t>;

struct Op {
    spv::Op opcode;
    Words operands = {};
};

class Editor {
public:
    explicit Editor(const vkmini::Spirv& spirv);
    vkmini::Spirv finish() const;

    std::uint32_t newId() { return header_[kBoundWord]++; }
    /// The id of a type that a module may declare only once, such as {OpTypeInt, {32, 0}}.
    std::uint32_t type(spv::Op opcode, const Words& operands = {});
    std::uint32_t uintConstant(std::uint32_t value);
    void decorate(std::uint32_t id, spv::Decoration decoration, const Words& values = {});

    /// Adds a global variable that every entry point may use.
    std::uint32_t addVariable(std::uint32_t pointee, spv::StorageClass storage);
    /// The declaration of a type; null if `id` is none.
    Op* typeAt(std::uint32_t id);
    /// The value of each such decoration, by the id that has it.
    std::map<std::uint32_t, std::uint32_t> decorated(spv::Decoration decoration) const;

    /// Adds a block at set 0, with members of these types, 8 bytes apart. Returns its variable.
    std::uint32_t addBlock(const Words& memberTypes, std::uint32_t binding,
                           spv::StorageClass storage);
    /// Appends to `to` an access chain to a member of such a block, and returns the pointer.
    std::uint32_t memberPointer(std::vector<Op>& to, std::uint32_t block, std::uint32_t index,
                                std::uint32_t memberType, spv::StorageClass storage);
    static constexpr std::uint32_t kMemberStride = 8;

    // The module's sections, in order.
    std::vector<Op> preamble; ///< capabilities to debug names
    std::vector<Op> annotations;
    std::vector<Op> globals; ///< types, constants and variables
    std::vector<Op> code;

private:
    static constexpr std::size_t kVersionWord = 1, kBoundWord = 3;
    void addExtension(std::string_view name);

    Words header_;
};

} // namespace vkconst
