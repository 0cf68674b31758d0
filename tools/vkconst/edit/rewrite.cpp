#include "edit/rewrite.hpp"

#include "base/text.hpp"
#include "edit/editor.hpp"
#include "spirv/instructions.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

namespace vkconst {
namespace {

using vkmini::Instruction;

/// The place of an instruction's operand in the module that it was read from.
std::size_t wordOf(const vkmini::Spirv& spirv, const Instruction& op, std::size_t operand) {
    return op.from(operand, 1).data() - spirv.data();
}

/// The validator's first line; empty for a valid module.
std::string complaintAbout(const vkmini::Spirv& spirv, bool scalarLayout) {
    std::string complaint = "no reason given";
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](auto, auto, const auto&, const char* message) { complaint = message; });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(scalarLayout);
    options.SetUniformBufferStandardLayout(true);
    options.SetAllowLocalSizeId(true);
    if (tools.Validate(spirv.data(), spirv.size(), options)) return {};
    return vkmini::printable(vkmini::split(complaint, '\n')[0]);
}

} // namespace

vkmini::Needs validateForDriver(Module& module) {
    // Older validators refuse a language that they do not know, such as Slang. It is only a remark.
    vkmini::forEachInstruction(module.spirv, [&](const Instruction& op) {
        if (op.opcode == spv::OpSource)
            module.spirv[wordOf(module.spirv, op, 0)] = spv::SourceLanguageUnknown;
    });
    if (const std::string complaint = complaintAbout(module.spirv, true); !complaint.empty())
        throw vkmini::Error("{} is not valid for Vulkan 1.3: {}", module.name, complaint);

    std::vector<vkmini::Need> needs = module.needs;
    if (!complaintAbout(module.spirv, false).empty()) needs.emplace_back("scalarBlockLayout");
    vkmini::Needs result;
    result.addShader(module.name, needs);
    return result;
}

bool isValid(const vkmini::Spirv& spirv) {
    return complaintAbout(spirv, true).empty();
}

std::uint32_t freeBindingOf(const vkmini::EntryPoint& entry) {
    std::uint32_t free = 0;
    for (const vkmini::Descriptor& own : entry.descriptors) {
        if (own.set == 0) free = std::max(free, own.binding + 1);
    }
    return free;
}

vkmini::Spirv withPushBlockInBuffer(const vkmini::Spirv& spirv, std::uint32_t binding) {
    Editor module(spirv);
    const auto replace = [](Op& op, spv::Op opcode, std::size_t operand, std::uint32_t from,
                            std::uint32_t to) {
        const bool matches = op.opcode == opcode && op.operands[operand] == from;
        if (matches) op.operands[operand] = to;
        return matches;
    };
    for (Op& op : module.preamble) {
        replace(op, spv::OpCapability, 0, spv::CapabilityStoragePushConstant8,
                spv::CapabilityUniformAndStorageBuffer8BitAccess);
        replace(op, spv::OpCapability, 0, spv::CapabilityStoragePushConstant16,
                spv::CapabilityUniformAndStorageBuffer16BitAccess);
    }
    for (Op& op : module.globals) {
        replace(op, spv::OpTypePointer, 1, spv::StorageClassPushConstant, spv::StorageClassUniform);
        if (!replace(op, spv::OpVariable, 2, spv::StorageClassPushConstant,
                     spv::StorageClassUniform))
            continue;
        module.decorate(op.operands[1], spv::DecorationDescriptorSet, {0});
        module.decorate(op.operands[1], spv::DecorationBinding, {binding});
    }
    return module.finish();
}

} // namespace vkconst
