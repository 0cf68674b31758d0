#include "edit/run_time.hpp"

#include "edit/editor.hpp"
#include "edit/passes.hpp"
#include "edit/rewrite.hpp"

namespace vkconst {
namespace {

/// The ids that a composite or an operation on constants is made from.
std::span<const std::uint32_t> partsOf(const Op& op) {
    const std::span<const std::uint32_t> operands = op.operands;
    if (op.opcode == spv::OpSpecConstantComposite) return operands.subspan(2);
    if (op.opcode != spv::OpSpecConstantOp) return {};
    if (operands[2] == spv::OpCompositeExtract) return operands.subspan(3, 1); // then literals
    if (operands[2] == spv::OpCompositeInsert || operands[2] == spv::OpVectorShuffle)
        return operands.subspan(3, 2);
    return operands.subspan(3);
}

/// Gives `constant` its value from a member. Narrow types lie in 32 bits, which needs no feature.
void loadConstant(Editor& module, std::vector<Op>& code, const Op& constant, std::uint32_t block,
                  std::uint32_t index, std::uint32_t memberType) {
    const std::uint32_t type = constant.operands[0], id = constant.operands[1];
    const std::uint32_t pointer =
        module.memberPointer(code, block, index, memberType, spv::StorageClassUniform);
    const std::uint32_t loaded = memberType == type ? id : module.newId();
    code.push_back({spv::OpLoad, {memberType, loaded, pointer}});
    if (memberType == type) return;
    const spv::Op kind = module.typeAt(type)->opcode;
    if (kind == spv::OpTypeBool) {
        code.push_back({spv::OpINotEqual, {type, id, loaded, module.uintConstant(0)}});
    } else if (kind == spv::OpTypeInt) {
        code.push_back({spv::OpSConvert, {type, id, loaded}});
    } else {
        const std::uint32_t pair = module.newId();
        code.push_back({spv::OpBitcast, {module.type(spv::OpTypeVector, {type, 2}), pair, loaded}});
        code.push_back({spv::OpCompositeExtract, {type, id, pair, 0}});
    }
}

/// The uses that need a constant, and that older validators do not check.
bool needsOneOf(const Op& op, const std::set<std::uint32_t>& ids) {
    std::span<const std::uint32_t> needed;
    if (op.opcode == spv::OpExecutionModeId || op.opcode == spv::OpDecorateId)
        needed = std::span(op.operands).subspan(2);
    if (op.opcode == spv::OpDecorate && op.operands[1] == spv::DecorationBuiltIn)
        needed = std::span(op.operands).first(1);
    if (op.opcode == spv::OpGroupNonUniformQuadSwap ||
        (op.opcode >= spv::OpGroupNonUniformIAdd && op.opcode <= spv::OpGroupNonUniformLogicalXor &&
         op.operands.size() == 6))
        needed = std::span(op.operands).last(1);
    return std::ranges::any_of(needed, [&](std::uint32_t id) { return ids.contains(id); });
}

/// Moves the constants, and all that is computed from them, to the start of the entry point. They
/// keep their ids, so no use of them changes. Returns those ids.
std::set<std::uint32_t> moveIntoCode(Editor& module, const ConstantIds& ids,
                                     std::uint32_t binding) {
    const auto specIds = module.decorated(spv::DecorationSpecId);
    std::set<std::uint32_t> moved;
    std::vector<Op> sources, derived;
    std::erase_if(module.globals, [&](const Op& op) {
        if (op.opcode < spv::OpSpecConstantTrue || op.opcode > spv::OpSpecConstantOp) return false;
        const auto specId = specIds.find(op.operands[1]);
        const bool isSource = specId != specIds.end() && ids.contains(specId->second);
        if (!isSource &&
            std::ranges::none_of(partsOf(op), [&](std::uint32_t id) { return moved.contains(id); }))
            return false;
        (isSource ? sources : derived).push_back(op);
        moved.insert(op.operands[1]);
        return true;
    });
    std::erase_if(module.annotations, [&](const Op& op) {
        return op.opcode == spv::OpDecorate && op.operands[1] == spv::DecorationSpecId &&
               moved.contains(op.operands[0]);
    });

    const auto indexOf = [&](const Op& source) {
        return static_cast<std::uint32_t>(
            std::distance(ids.begin(), ids.find(specIds.at(source.operands[1]))));
    };
    Words memberTypes(std::max<std::size_t>(ids.size(), 1), module.type(spv::OpTypeInt, {32, 0}));
    for (const Op& source : sources) {
        const Op& type = *module.typeAt(source.operands[0]);
        if (type.opcode != spv::OpTypeBool && type.operands[1] >= 32)
            memberTypes[indexOf(source)] = source.operands[0];
    }
    const std::uint32_t block = module.addBlock(memberTypes, binding, spv::StorageClassUniform);
    std::vector<Op> code;
    for (const Op& source : sources)
        loadConstant(module, code, source, block, indexOf(source), memberTypes[indexOf(source)]);
    for (Op& op : derived) {
        if (op.opcode == spv::OpSpecConstantOp) {
            op.opcode = static_cast<spv::Op>(op.operands[2]);
            op.operands.erase(op.operands.begin() + 2);
        } else {
            op.opcode = spv::OpCompositeConstruct;
        }
        code.push_back(op);
    }

    const std::uint32_t entry =
        std::ranges::find(module.preamble, spv::OpEntryPoint, &Op::opcode)->operands[1];
    auto start = std::ranges::find_if(module.code, [&](const Op& op) {
        return op.opcode == spv::OpFunction && op.operands[1] == entry;
    });
    for (start += 2; start->opcode == spv::OpVariable; ++start) { // past the label
        if (start->operands.size() < 4 || !moved.contains(start->operands[3])) continue;
        code.push_back({spv::OpStore, {start->operands[1], start->operands[3]}});
        start->operands.pop_back();
    }
    module.code.insert(start, code.begin(), code.end());
    return moved;
}

} // namespace

RunTimeRewriter::RunTimeRewriter(const vkmini::Spirv& spirv) : inlined_(inlined(spirv)) {}

ConstantIds RunTimeRewriter::movableAmong(const ConstantIds& ids) const {
    ConstantIds movable;
    for (const std::uint32_t id : ids) {
        Editor module(inlined_);
        const std::set<std::uint32_t> moved = moveIntoCode(module, {id}, 0);
        bool isNeeded = false;
        for (const std::vector<Op>* section :
             {&module.preamble, &module.annotations, &module.code}) {
            for (const Op& op : *section) isNeeded = isNeeded || needsOneOf(op, moved);
        }
        if (!isNeeded && isValid(module.finish())) movable.insert(id);
    }
    return movable;
}

vkmini::Spirv RunTimeRewriter::rewritten(const ConstantIds& ids, std::uint32_t binding) const {
    Editor module(inlined_);
    moveIntoCode(module, ids, binding);
    return module.finish();
}

vkmini::Bytes RunTimeRewriter::bufferFor(const ConstantIds& ids,
                                         const vkmini::ConstantBits& values) {
    static_assert(sizeof values.at(0) == Editor::kMemberStride);
    vkmini::Bytes bytes;
    for (const std::uint32_t id : ids) bytes += vkmini::bytesOfValue(values.at(id));
    return bytes;
}

} // namespace vkconst
