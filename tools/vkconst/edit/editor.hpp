// Changing a valid SPIR-V module.
#pragma once

#include "spirv/instructions.hpp"
#include "spirv/stage.hpp"

#include <spirv/unified1/spirv.hpp>

#include <map>

namespace vkconst {

using Words = std::vector<std::uint32_t>;

/// A vector that throws for an operand that is not there.
class Operands : public Words {
public:
    using Words::Words;
    Operands() = default;
    Operands(Words words) : Words(std::move(words)) {}

    std::uint32_t& operator[](std::size_t index) { return data()[checked(index)]; }
    const std::uint32_t& operator[](std::size_t index) const { return data()[checked(index)]; }
    std::uint32_t& front() { return (*this)[0]; }
    const std::uint32_t& front() const { return (*this)[0]; }
    std::uint32_t& back() { return (*this)[size() - 1]; }
    const std::uint32_t& back() const { return (*this)[size() - 1]; }

private:
    std::size_t checked(std::size_t index) const {
        if (index >= size()) throw vkmini::Error("damaged SPIR-V: an instruction is too short");
        return index;
    }
};

struct Op {
    spv::Op opcode;
    Operands operands = {};
};

/// A view of it, for code that only reads.
inline vkmini::Instruction instructionOf(const Op& op) {
    return {static_cast<std::uint32_t>(op.opcode), op.operands};
}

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
