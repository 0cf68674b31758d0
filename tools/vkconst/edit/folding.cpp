#include "edit/folding.hpp"

#include "edit/known_values.hpp"

#include <algorithm>
#include <utility>

namespace vkconst {
namespace {

Op scalarConstant(std::uint32_t type, std::uint32_t id, vkmini::Scalar scalar, std::uint64_t bits) {
    using enum vkmini::Scalar::Kind;
    if (scalar.kind == Bool)
        return {bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, {type, id}};
    // A narrow literal fills its word with its sign if it has one, and else with zeros.
    bits = scalar.kind == Int ? static_cast<std::uint64_t>(vkmini::signExtend(bits, scalar.bits))
                              : vkmini::truncateBits(bits, scalar.bits);
    Op constant{spv::OpConstant, {type, id, static_cast<std::uint32_t>(bits)}};
    if (scalar.bits == 64) constant.operands.push_back(static_cast<std::uint32_t>(bits >> 32));
    return constant;
}

class Folder {
public:
    explicit Folder(const vkmini::Spirv& spirv) : module_(spirv), known_(module_) {}

    vkmini::Spirv fold() {
        for (Op& op : std::exchange(module_.globals, {})) foldGlobal(std::move(op));
        for (std::size_t at = 0; at < module_.code.size(); ++at) foldCode(at);
        return module_.finish();
    }

private:
    void foldGlobal(Op op) {
        known_.readGlobal(op);
        if (op.opcode == spv::OpSpecConstantOp) foldExpression(op);
        const auto isLiteral = [&](std::uint32_t id) { return literals_.contains(id); };
        if (op.opcode == spv::OpSpecConstantComposite &&
            std::ranges::all_of(instructionOf(op).from(2), isLiteral))
            op.opcode = spv::OpConstantComposite;
        if (op.opcode >= spv::OpConstantTrue && op.opcode <= spv::OpConstantNull)
            literals_.insert(op.operands[1]);
        module_.globals.push_back(std::move(op));
    }

    void foldExpression(Op& op) {
        const std::uint32_t type = op.operands[0], id = op.operands[1];
        const KnownValues::Value* value = known_.valueOf(id);
        if (value == nullptr) return;
        const KnownValues::Shape& shape = *known_.shapeOf(type);
        if (shape.count == 0) return;
        if (shape.count == 1) {
            op = scalarConstant(type, id, shape.scalar, value->bits);
            return;
        }
        if (std::ranges::count(value->parts, nullptr) != 0) return;
        op = {spv::OpConstantComposite, {type, id}};
        for (std::uint32_t i = 0; i < shape.count; ++i) {
            const std::uint64_t bits = value->part(i)->bits;
            op.operands.push_back(addConstant(shape.componentType, shape.scalar, bits));
        }
    }

    std::uint32_t addConstant(std::uint32_t type, vkmini::Scalar scalar, std::uint64_t bits) {
        const std::uint32_t id = module_.newId();
        module_.globals.push_back(scalarConstant(type, id, scalar, bits));
        literals_.insert(id);
        return id;
    }

    void foldCode(std::size_t at) {
        Op& op = module_.code[at];
        if (op.opcode == spv::OpLabel) {
            skipLoopThatNeverRuns(at);
            earlierBlocks_.insert(op.operands[0]);
        } else if (op.opcode == spv::OpBranchConditional) {
            if (const auto condition = known_.conditionOf(op.operands[0])) decide(op, *condition);
        } else if (op.opcode == spv::OpSwitch) {
            foldSwitch(op);
        } else if (op.opcode == spv::OpSelect) {
            if (const auto condition = known_.conditionOf(op.operands[2])) {
                const std::uint32_t chosen = op.operands[*condition ? 3 : 4];
                op = {spv::OpCopyObject, {op.operands[0], op.operands[1], chosen}};
            }
        }
        known_.readCode(op);
    }

    void decide(Op& branch, bool condition) {
        if (literals_.contains(branch.operands[0])) return;
        const vkmini::Scalar boolean{vkmini::Scalar::Kind::Bool};
        branch.operands[0] = addConstant(module_.type(spv::OpTypeBool), boolean, condition ? 1 : 0);
    }

    /// SPIRV-Tools decides only a switch on 32 bits, so the cases are numbered anew. They all stay
    /// for now, because each OpPhi must agree with the branches.
    void foldSwitch(Op& op) {
        const KnownValues::Value* selector = known_.valueOf(op.operands[0]);
        if (selector == nullptr) return;
        const std::uint32_t width = selector->type.bits;
        if (width == 32 && literals_.contains(op.operands[0])) return;

        const std::size_t literalWords = width == 64 ? 2 : 1;
        Operands renumbered{0, op.operands[1]};
        std::uint32_t number = 0, taken = 0; // no case has the number 0
        for (std::size_t i = 2; i < op.operands.size(); i += literalWords + 1) {
            const std::uint64_t high = width == 64 ? op.operands[i + 1] : 0;
            renumbered.push_back(++number);
            renumbered.push_back(op.operands[i + literalWords]);
            if (vkmini::truncateBits(high << 32 | op.operands[i], width) == selector->bits)
                taken = number;
        }
        renumbered[0] = module_.uintConstant(taken);
        op.operands = std::move(renumbered);
    }

    /// The test of `for (i = 0; i < N; ++i)` is not a constant, but the first one may end the loop.
    void skipLoopThatNeverRuns(std::size_t label) {
        std::vector<Op>& code = module_.code;
        std::optional<std::uint32_t> exit;
        std::size_t at = label + 1;
        for (; at < code.size(); ++at) {
            const Op& op = code[at];
            const bool goesStraightOn = op.opcode == spv::OpBranch && exit &&
                                        code[at + 1].opcode == spv::OpLabel &&
                                        code[at + 1].operands[0] == op.operands[0];
            if (goesStraightOn) {
                ++at;
            } else if (op.opcode == spv::OpLabel || op.opcode == spv::OpBranchConditional) {
                break;
            } else if (op.opcode == spv::OpLoopMerge && !exit) {
                exit = op.operands[0];
            }
        }
        if (!exit || at == code.size() || code[at].opcode != spv::OpBranchConditional) return;

        Op& test = code[at];
        const auto condition = onFirstPass(std::span(code).subspan(label, at - label), test);
        if (condition && test.operands[*condition ? 1 : 2] == *exit) decide(test, *condition);
    }

    /// `start` is a loop from its first label up to `test`.
    std::optional<bool> onFirstPass(std::span<const Op> start, const Op& test) {
        bool isInHeader = true;
        for (const Op& op : start) {
            if (op.opcode == spv::OpLoopMerge) isInHeader = false;
            if (op.opcode == spv::OpPhi && isInHeader) {
                known_.assume(op.operands[1], valueOnEntry(op));
            } else {
                known_.readCode(op);
            }
        }
        const std::optional<bool> condition = known_.conditionOf(test.operands[0]);
        for (const Op& op : start) known_.forget(op); // none of it holds on later passes
        return condition;
    }

    /// Of two ways into a header, one is the back edge, and the other comes earlier in the module.
    const KnownValues::Value* valueOnEntry(const Op& phi) const {
        if (phi.operands.size() != 6) return nullptr;
        const bool isFirst = earlierBlocks_.contains(phi.operands[3]);
        const bool isSecond = earlierBlocks_.contains(phi.operands[5]);
        return isFirst != isSecond ? known_.valueOf(phi.operands[isFirst ? 2 : 4]) : nullptr;
    }

    Editor module_;
    KnownValues known_;
    std::set<std::uint32_t> literals_; ///< the constants that cannot be specialized
    std::set<std::uint32_t> earlierBlocks_;
};

} // namespace

vkmini::Spirv withValues(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values) {
    using enum vkmini::Scalar::Kind;
    Editor module(spirv);
    const auto ids = module.decorated(spv::DecorationSpecId);
    const auto isGiven = [&](std::uint32_t id) {
        return ids.contains(id) && values.contains(ids.at(id));
    };
    for (Op& op : module.globals) {
        if (op.opcode < spv::OpSpecConstantTrue || op.opcode > spv::OpSpecConstant ||
            !isGiven(op.operands[1]))
            continue;
        const Op& type = *module.typeAt(op.operands[0]);
        vkmini::Scalar scalar{Bool};
        if (type.opcode != spv::OpTypeBool) {
            const bool isSigned = type.opcode == spv::OpTypeInt && type.operands[2] != 0;
            scalar = {isSigned ? Int : Uint, type.operands[1]};
        }
        const std::uint32_t id = op.operands[1];
        op = scalarConstant(op.operands[0], id, scalar, values.at(ids.at(id)));
    }
    std::erase_if(module.annotations, [&](const Op& op) {
        return op.opcode == spv::OpDecorate && op.operands[1] == spv::DecorationSpecId &&
               isGiven(op.operands[0]);
    });
    return module.finish();
}

vkmini::Spirv withConstantsFolded(const vkmini::Spirv& spirv) {
    return Folder(spirv).fold();
}

} // namespace vkconst
