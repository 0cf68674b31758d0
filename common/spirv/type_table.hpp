// The types of a module, and their layout as decorated. Part of reflect().
#pragma once

#include "evaluator.hpp"

namespace vkmini::reader {

struct Type {
    std::uint32_t id = 0;
    Instruction op = {};
    Scalar scalar = {};
    std::uint32_t rows = 0; ///< 1 for a scalar, 0 for what is no number
    std::uint32_t columns = 1;
    const Type* element = nullptr;            ///< of an array
    std::optional<std::uint32_t> length = {}; ///< of an array, if it is known
    ConstantIds sizedBy = {};                 ///< the constants that its length follows from
    std::vector<const Type*> members = {};
    bool isBlock = false;
    std::size_t depth = 0;
    std::uint64_t structExtent = 0; ///< of a struct with offsets: where its last scalar ends
    std::uint64_t packedBytes = 0;  ///< with no padding at all
    std::uint64_t std430Bytes = 0;  ///< the most that a driver may give it in shared memory
    std::uint64_t std430Alignment = 1;
    bool specializable = false; ///< whether its size follows from a specialization constant

    const std::string* problem = nullptr; ///< how the constants break it or a part of it

    /// Where it ends, when it is put at the first place from `offset` on that suits it.
    std::uint64_t std430EndAfter(std::uint64_t offset) const;
    /// The same in shared memory, where blocks with offsets of their own all start at 0.
    std::uint64_t sharedEndAfter(std::uint64_t offset) const {
        return structExtent > 0 && isBlock ? std::max(offset, structExtent)
                                           : std430EndAfter(offset);
    }
    bool isBufferReference() const {
        return (is(spv::OpTypePointer) || is(spv::OpTypeForwardPointer)) &&
               op[1] == spv::StorageClassPhysicalStorageBuffer;
    }
    bool is(spv::Op opcode) const { return op.opcode == static_cast<std::uint32_t>(opcode); }
};

class TypeTable {
public:
    TypeTable(const Annotations& annotations, const Evaluator& constants)
        : annotations_(annotations), constants_(constants) {}

    /// Passes over what is not a type that it knows.
    void read(const Instruction& op);

    /// An empty Type for an id that is not known.
    const Type& typeOf(std::uint32_t id) const;

    /// The first way in which the constants break an array or a struct; empty if none.
    std::string problem() const { return problems_.empty() ? "" : problems_.front(); }

    /// Where its last scalar ends, as a member with these decorations.
    std::uint64_t extentOf(const Type& type, const Notes& member) const;

private:
    void noteProblem(Type& type, std::string problem) {
        type.problem = &problems_.emplace_back(std::move(problem));
    }
    void readArray(Type& type);
    void readStruct(Type& type);

    const Annotations& annotations_;
    const Evaluator& constants_;
    IdMap<Type> types_;
    Type unknown_;
    std::deque<std::string> problems_;
};

} // namespace vkmini::reader
