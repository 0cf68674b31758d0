#include "edit/loop_guard.hpp"

#include "edit/editor.hpp"
#include "spirv/instructions.hpp"

#include <map>

namespace vkconst {
namespace {

static_assert(offsetof(LoopGuard, cut) == Editor::kMemberStride);

/// void guard() { uint i = 0; do ++i; while (i < rounds); if (i != rounds) cut = 1; }
std::vector<Op> guardFunction(Editor& module, std::uint32_t function, std::uint32_t binding) {
    const std::uint32_t nothing = module.type(spv::OpTypeVoid);
    const std::uint32_t truth = module.type(spv::OpTypeBool);
    const std::uint32_t number = module.type(spv::OpTypeInt, {32, 0});
    const std::uint32_t signature = module.type(spv::OpTypeFunction, {nothing});
    constexpr auto kStorage = spv::StorageClassStorageBuffer;
    const std::uint32_t block = module.addBlock({number, number}, binding, kStorage);
    const std::uint32_t zero = module.uintConstant(0);
    const std::uint32_t one = module.uintConstant(1);
    std::array<std::uint32_t, 11> ids{};
    for (std::uint32_t& id : ids) id = module.newId();
    const auto [start, loop, next, after, report, end, rounds, before, count, more, differs] = ids;

    std::vector<Op> code{{spv::OpFunction, {nothing, function, 0, signature}},
                         {spv::OpLabel, {start}}};
    const std::uint32_t roundsPointer = module.memberPointer(code, block, 0, number, kStorage);
    const std::uint32_t cutPointer = module.memberPointer(code, block, 1, number, kStorage);
    code.insert(code.end(), {
                                {spv::OpLoad, {number, rounds, roundsPointer}},
                                {spv::OpBranch, {loop}},
                                {spv::OpLabel, {loop}},
                                {spv::OpPhi, {number, before, zero, start, count, next}},
                                {spv::OpLoopMerge, {after, next, spv::LoopControlDontUnrollMask}},
                                {spv::OpBranch, {next}},
                                {spv::OpLabel, {next}},
                                {spv::OpIAdd, {number, count, before, one}},
                                {spv::OpULessThan, {truth, more, count, rounds}},
                                {spv::OpBranchConditional, {more, loop, after}},
                                {spv::OpLabel, {after}},
                                {spv::OpINotEqual, {truth, differs, count, rounds}},
                                {spv::OpSelectionMerge, {end, 0}},
                                {spv::OpBranchConditional, {differs, report, end}},
                                {spv::OpLabel, {report}},
                                {spv::OpStore, {cutPointer, one}},
                                {spv::OpBranch, {end}},
                                {spv::OpLabel, {end}},
                                {spv::OpReturn},
                                {spv::OpFunctionEnd},
                            });
    return code;
}

} // namespace

bool hasLoops(const vkmini::Spirv& spirv) {
    bool found = false;
    vkmini::forEachInstruction(spirv, [&](const vkmini::Instruction& op) {
        found = found || op.opcode == spv::OpLoopMerge;
    });
    return found;
}

vkmini::Spirv withLoopGuard(const vkmini::Spirv& spirv, std::uint32_t binding) {
    Editor module(spirv);
    std::map<std::uint32_t, std::uint32_t> renamed; // each entry point's code moves to a new id
    for (const Op& op : module.preamble) {
        if (op.opcode == spv::OpEntryPoint) renamed.try_emplace(op.operands[1], module.newId());
    }
    const std::uint32_t guard = module.newId();
    std::vector<Op> code = guardFunction(module, guard, binding);
    const std::uint32_t nothing = module.type(spv::OpTypeVoid);

    // A discard would skip the guard, and a guard at each discard would use up rounds of its own,
    // even when it is not reached. Nobody looks at this picture, so a discard can simply return.
    std::uint32_t resultType = 0;
    for (Op& op : module.code) {
        if (op.opcode == spv::OpFunction) {
            resultType = op.operands[0];
            if (renamed.contains(op.operands[1])) op.operands[1] = renamed[op.operands[1]];
        }
        if (op.opcode == spv::OpDemoteToHelperInvocation) continue;
        if (op.opcode != spv::OpKill && op.opcode != spv::OpTerminateInvocation) {
            code.push_back(std::move(op));
        } else if (resultType == nothing) {
            code.push_back({spv::OpReturn});
        } else {
            const std::uint32_t zero = module.newId();
            module.globals.push_back({spv::OpConstantNull, {resultType, zero}});
            code.push_back({spv::OpReturnValue, {zero}});
        }
    }
    for (const auto& [entry, body] : renamed) {
        code.insert(code.end(), {{spv::OpFunction,
                                  {nothing, entry, 0, module.type(spv::OpTypeFunction, {nothing})}},
                                 {spv::OpLabel, {module.newId()}},
                                 {spv::OpFunctionCall, {nothing, module.newId(), body}},
                                 {spv::OpFunctionCall, {nothing, module.newId(), guard}},
                                 {spv::OpReturn},
                                 {spv::OpFunctionEnd}});
    }
    module.code = std::move(code);
    return module.finish();
}

} // namespace vkconst
