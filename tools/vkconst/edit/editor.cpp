#include "edit/editor.hpp"

#include "spirv/instructions.hpp"

#include <algorithm>
#include <cstring>

namespace vkconst {
namespace {

bool isInPreamble(spv::Op opcode) {
    constexpr std::array kOpcodes{
        spv::OpCapability,      spv::OpExtension,      spv::OpExtInstImport,   spv::OpMemoryModel,
        spv::OpEntryPoint,      spv::OpExecutionMode,  spv::OpExecutionModeId, spv::OpString,
        spv::OpSourceExtension, spv::OpSource,         spv::OpSourceContinued, spv::OpName,
        spv::OpMemberName,      spv::OpModuleProcessed};
    return std::ranges::find(kOpcodes, opcode) != kOpcodes.end();
}

bool isAnnotation(spv::Op opcode) {
    return (opcode >= spv::OpDecorate && opcode <= spv::OpGroupMemberDecorate) ||
           opcode == spv::OpDecorateId || opcode == spv::OpDecorateString ||
           opcode == spv::OpMemberDecorateString;
}

} // namespace

Editor::Editor(const vkmini::Spirv& spirv)
    : header_(spirv.begin(), spirv.begin() + vkmini::kSpirvHeaderWords) {
    vkmini::forEachInstruction(spirv, [&](const vkmini::Instruction& read) {
        const auto opcode = static_cast<spv::Op>(read.opcode);
        std::vector<Op>& section = !code.empty() || opcode == spv::OpFunction ? code
                                   : isInPreamble(opcode)                     ? preamble
                                   : isAnnotation(opcode)                     ? annotations
                                                                              : globals;
        section.push_back({opcode, {read.operands.begin(), read.operands.end()}});
    });
}

vkmini::Spirv Editor::finish() const {
    vkmini::Spirv spirv = header_;
    for (const std::vector<Op>* section : {&preamble, &annotations, &globals, &code}) {
        for (const auto& [opcode, operands] : *section) {
            spirv.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | opcode);
            spirv.insert(spirv.end(), operands.begin(), operands.end());
        }
    }
    return spirv;
}

std::uint32_t Editor::type(spv::Op opcode, const Words& operands) {
    for (const Op& op : globals) {
        if (op.opcode == opcode && std::ranges::equal(std::span(op.operands).subspan(1), operands))
            return op.operands[0];
    }
    Op& added = globals.emplace_back(opcode, operands);
    return *added.operands.insert(added.operands.begin(), newId());
}

std::uint32_t Editor::uintConstant(std::uint32_t value) {
    const std::uint32_t uintType = type(spv::OpTypeInt, {32, 0});
    globals.push_back({spv::OpConstant, {uintType, newId(), value}});
    return globals.back().operands[1];
}

void Editor::decorate(std::uint32_t id, spv::Decoration decoration, const Words& values) {
    annotations.push_back({spv::OpDecorate, {id, decoration}});
    std::ranges::copy(values, std::back_inserter(annotations.back().operands));
}

void Editor::addExtension(std::string_view name) {
    Words text(name.size() / 4 + 1);
    std::memcpy(text.data(), name.data(), name.size());
    const auto isCapability = [](const Op& op) { return op.opcode == spv::OpCapability; };
    preamble.insert(std::ranges::find_if_not(preamble, isCapability), {spv::OpExtension, text});
}

std::uint32_t Editor::addBlock(const Words& memberTypes, std::uint32_t binding,
                               spv::StorageClass storage) {
    const std::uint32_t block = newId();
    Op& declared = globals.emplace_back(spv::OpTypeStruct, memberTypes);
    declared.operands.insert(declared.operands.begin(), block);
    decorate(block, spv::DecorationBlock);
    for (std::uint32_t i = 0; i < memberTypes.size(); ++i) {
        annotations.push_back(
            {spv::OpMemberDecorate, {block, i, spv::DecorationOffset, i * kMemberStride}});
    }
    const std::uint32_t variable = addVariable(block, storage);
    decorate(variable, spv::DecorationDescriptorSet, {0});
    decorate(variable, spv::DecorationBinding, {binding});
    if (storage == spv::StorageClassStorageBuffer && header_[kVersionWord] < 0x10300)
        addExtension("SPV_KHR_storage_buffer_storage_class");
    return variable;
}

std::uint32_t Editor::addVariable(std::uint32_t pointee, spv::StorageClass storage) {
    const std::uint32_t pointer = type(spv::OpTypePointer, {storage, pointee});
    const std::uint32_t variable = newId();
    globals.push_back({spv::OpVariable, {pointer, variable, storage}});
    // From SPIR-V 1.4, entry points list all their globals.
    const bool isListed = storage == spv::StorageClassInput || header_[kVersionWord] >= 0x10400;
    for (Op& op : preamble) {
        if (op.opcode == spv::OpEntryPoint && isListed) op.operands.push_back(variable);
    }
    return variable;
}

Op* Editor::typeAt(std::uint32_t id) {
    const auto found = std::ranges::find_if(globals, [&](const Op& op) {
        return op.opcode >= spv::OpTypeVoid && op.opcode <= spv::OpTypeFunction &&
               op.operands[0] == id;
    });
    return found != globals.end() ? &*found : nullptr;
}

std::map<std::uint32_t, std::uint32_t> Editor::decorated(spv::Decoration decoration) const {
    std::map<std::uint32_t, std::uint32_t> values;
    for (const Op& op : annotations) {
        if (op.opcode == spv::OpDecorate &&
            op.operands[1] == static_cast<std::uint32_t>(decoration))
            values[op.operands[0]] = op.operands.back();
    }
    return values;
}

std::uint32_t Editor::memberPointer(std::vector<Op>& to, std::uint32_t block, std::uint32_t index,
                                    std::uint32_t memberType, spv::StorageClass storage) {
    const std::uint32_t pointerType = type(spv::OpTypePointer, {storage, memberType});
    const std::uint32_t pointer = newId();
    to.push_back({spv::OpAccessChain, {pointerType, pointer, block, uintConstant(index)}});
    return pointer;
}

} // namespace vkconst
