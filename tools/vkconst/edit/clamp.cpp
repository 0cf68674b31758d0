#include "edit/clamp.hpp"

#include "edit/editor.hpp"

namespace vkconst {
namespace {

class ArrayGuard {
public:
    explicit ArrayGuard(Editor& module) : module_(module) {
        for (const Op& op : module.globals) {
            if (op.opcode >= spv::OpTypeVoid && op.opcode <= spv::OpTypePointer)
                types_.emplace(op.operands[0], op);
            if (op.opcode == spv::OpConstant) literals_[op.operands[1]] = op.operands[2];
            noteTypeOf(op);
        }
    }

    void noteTypeOf(const Op& op) {
        const bool declaresType =
            op.opcode >= spv::OpTypeVoid && op.opcode <= spv::OpTypeForwardPointer;
        if (!declaresType && op.operands.size() > 1 && types_.contains(op.operands[0]))
            typeOf_[op.operands[1]] = &types_.at(op.operands[0]);
    }

    /// Appends to `code` what must come before the chain.
    void guard(Op& chain, std::vector<Op>& code) {
        constexpr std::size_t kBase = 2, kStorage = 1, kPointee = 2;
        const Op* pointer = typeOf_[chain.operands[kBase]];
        if (pointer == nullptr || (pointer->operands[kStorage] != spv::StorageClassWorkgroup &&
                                   pointer->operands[kStorage] != spv::StorageClassPrivate &&
                                   pointer->operands[kStorage] != spv::StorageClassFunction))
            return;
        std::uint32_t within = pointer->operands[kPointee];
        for (std::size_t i = kBase + 1; i < chain.operands.size() && types_.contains(within); ++i) {
            const Op& type = types_.at(within);
            std::uint32_t& index = chain.operands[i];
            if (type.opcode == spv::OpTypeStruct) {
                within = type.operands[1 + literals_.at(index)];
                continue;
            }
            within = type.operands[1];
            if (!literals_.contains(index)) index = guarded(index, lengthOf(type), code);
        }
    }

private:
    /// The id of an array's length, or of the count of a vector's or matrix's parts.
    std::uint32_t lengthOf(const Op& type) {
        return type.opcode == spv::OpTypeArray ? type.operands[2]
                                               : module_.uintConstant(type.operands[2]);
    }

    std::uint32_t guarded(std::uint32_t index, std::uint32_t length, std::vector<Op>& code) {
        const Op* type = typeOf_[index];
        const Op* lengthType = typeOf_[length];
        if (type == nullptr ||
            type->operands[1] != (lengthType != nullptr ? lengthType->operands[1] : 32))
            return index; // only integers of one width can be compared
        const std::uint32_t zero = module_.newId(), fits = module_.newId(), safe = module_.newId();
        module_.globals.push_back({spv::OpConstantNull, {type->operands[0], zero}});
        code.push_back({spv::OpULessThan, {module_.type(spv::OpTypeBool), fits, index, length}});
        code.push_back({spv::OpSelect, {type->operands[0], safe, fits, index, zero}});
        return safe;
    }

    Editor& module_;
    std::map<std::uint32_t, Op> types_;
    std::map<std::uint32_t, const Op*> typeOf_;
    std::map<std::uint32_t, std::uint32_t> literals_;
};

} // namespace

vkmini::Spirv withOwnArraysGuarded(const vkmini::Spirv& spirv) {
    Editor module(spirv);
    ArrayGuard guard(module);
    std::vector<Op> code;
    for (Op& op : module.code) {
        guard.noteTypeOf(op);
        if (op.opcode == spv::OpAccessChain || op.opcode == spv::OpInBoundsAccessChain)
            guard.guard(op, code);
        code.push_back(std::move(op));
    }
    module.code = std::move(code);
    return module.finish();
}

} // namespace vkconst
