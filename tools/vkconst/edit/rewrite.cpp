#include "edit/rewrite.hpp"

#include "base/text.hpp"
#include "edit/editor.hpp"
#include "spirv/instructions.hpp"
#include "spirv/registry.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Instruction;

/// The place of an instruction's operand in the module that it was read from.
std::size_t wordOf(const vkmini::Spirv& spirv, const Instruction& op, std::size_t operand) {
    return op.from(operand, 1).data() - spirv.data();
}

/// SPIRV-Tools has no list of what it knows, so it is shown a module with only this declaration.
bool validatorKnows(const Instruction& declaration) {
    Editor probe({spv::MagicNumber, 0x10600, 0, 1, 0});
    probe.preamble = {
        {spv::OpCapability, {spv::CapabilityShader}},
        {spv::OpCapability, {spv::CapabilityLinkage}}, // so that it needs no entry point
        {static_cast<spv::Op>(declaration.opcode),
         {declaration.operands.begin(), declaration.operands.end()}},
        {spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}}};
    bool warned = false;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t level, auto, const auto&, auto) {
        warned = warned || level == SPV_MSG_WARNING;
    });
    if (declaration.opcode == spv::OpCapability) {
        std::string text;
        return tools.Disassemble(probe.finish(), &text);
    }
    tools.Validate(probe.finish());
    return !warned;
}

std::string capabilityName(std::uint32_t number) {
    using vkmini::registry::Capability, vkmini::registry::kCapabilities;
    const auto* known = std::ranges::find(kCapabilities, number, &Capability::number);
    if (known == std::end(kCapabilities)) return fmt::format("capability {}", number);
    return fmt::format("capability {} ({})", number, known->name);
}

} // namespace

std::string unknownToValidator(const vkmini::Spirv& spirv) {
    std::vector<std::string> names;
    vkmini::forEachInstruction(spirv, [&](const Instruction& op) {
        // With more than its one operand it is damaged, not new.
        if (op.opcode == spv::OpCapability && op.operands.size() == 1 && !validatorKnows(op))
            names.push_back(capabilityName(op[0]));
        if (op.opcode == spv::OpExtension && !validatorKnows(op))
            names.push_back(vkmini::printable(op.text(0).substr(0, vkmini::kMaxNameBytes)));
    });
    return fmt::format("{}", fmt::join(names, ", "));
}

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

vkmini::Needs validateForDriver(Module& module) {
    // Older validators refuse a language that they do not know, such as Slang. It is only a remark.
    vkmini::forEachInstruction(module.spirv, [&](const Instruction& op) {
        if (op.opcode == spv::OpSource)
            module.spirv[wordOf(module.spirv, op, 0)] = spv::SourceLanguageUnknown;
    });
    if (const std::string complaint = complaintAbout(module.spirv); !complaint.empty()) {
        if (const std::string unknown = unknownToValidator(module.spirv); !unknown.empty()) {
            throw vkmini::Error("this build's SPIRV-Tools is too old to check {}: it does not "
                                "know {}",
                                module.name, unknown);
        }
        throw vkmini::Error("{} is not valid for Vulkan 1.3: {}", module.name, complaint);
    }

    std::vector<vkmini::Need> needs = module.needs;
    if (!complaintAbout(module.spirv, false).empty()) needs.emplace_back("scalarBlockLayout");
    vkmini::Needs result;
    result.addShader(module.name, needs);
    return result;
}

bool isValid(const vkmini::Spirv& spirv) {
    return complaintAbout(spirv).empty();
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
