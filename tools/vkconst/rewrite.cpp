#include "rewrite.hpp"

#include "base/text.hpp"
#include "spirv/instructions.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

namespace vkconst {
namespace {

using vkmini::Instruction;

// Those that Vulkan 1.3 has without a device extension.
constexpr std::string_view kCoreExtensions =
    " SPV_KHR_8bit_storage SPV_KHR_16bit_storage SPV_KHR_device_group SPV_KHR_float_controls"
    " SPV_KHR_integer_dot_product SPV_KHR_multiview SPV_KHR_non_semantic_info"
    " SPV_KHR_physical_storage_buffer SPV_KHR_shader_draw_parameters"
    " SPV_KHR_storage_buffer_storage_class SPV_KHR_subgroup_uniform_control_flow"
    " SPV_KHR_terminate_invocation SPV_KHR_variable_pointers SPV_KHR_vulkan_memory_model"
    " SPV_EXT_demote_to_helper_invocation SPV_EXT_descriptor_indexing"
    " SPV_EXT_shader_viewport_index_layer ";

/// The place of an instruction's operand in the module that it was read from.
std::size_t wordOf(const vkmini::Spirv& spirv, const Instruction& op, std::size_t operand) {
    return op.from(operand, 1).data() - spirv.data();
}

} // namespace

void validateForDriver(Module& module) {
    // Older validators refuse a language that they do not know, such as Slang. It is only a remark.
    vkmini::forEachInstruction(module.spirv, [&](const Instruction& op) {
        if (op.opcode == spv::OpSource)
            module.spirv[wordOf(module.spirv, op, 0)] = spv::SourceLanguageUnknown;
    });
    vkmini::forEachInstruction(module.spirv, [&](const Instruction& op) {
        if (op.opcode != spv::OpExtension || kCoreExtensions.contains(' ' + op.text(0) + ' '))
            return;
        throw vkmini::Error("{} needs {}, and only core Vulkan 1.3 can be supplied", module.name,
                            vkmini::printable(op.text(0)));
    });
    std::string complaint;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](auto, auto, const auto&, const char* message) { complaint = message; });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    if (!tools.Validate(module.spirv.data(), module.spirv.size(), options)) {
        throw vkmini::Error("{} is not valid for Vulkan 1.3: {}", module.name,
                            vkmini::printable(vkmini::split(complaint, '\n')[0]));
    }
}

vkmini::Spirv withPushBlockInBuffer(const vkmini::Spirv& spirv, std::uint32_t binding) {
    vkmini::Spirv result = spirv;
    vkmini::Spirv decorations;
    std::size_t firstDecoration = 0;
    vkmini::forEachInstruction(spirv, [&](const Instruction& op) {
        const auto replace = [&](spv::Op opcode, std::size_t operand, std::uint32_t from,
                                 std::uint32_t to) {
            const bool matches =
                op.opcode == static_cast<std::uint32_t>(opcode) && op[operand] == from;
            if (matches) result[wordOf(spirv, op, operand)] = to;
            return matches;
        };
        replace(spv::OpCapability, 0, spv::CapabilityStoragePushConstant8,
                spv::CapabilityUniformAndStorageBuffer8BitAccess);
        replace(spv::OpCapability, 0, spv::CapabilityStoragePushConstant16,
                spv::CapabilityUniformAndStorageBuffer16BitAccess);
        replace(spv::OpTypePointer, 1, spv::StorageClassPushConstant, spv::StorageClassUniform);
        if (replace(spv::OpVariable, 2, spv::StorageClassPushConstant, spv::StorageClassUniform)) {
            constexpr std::uint32_t kDecorate = 4U << 16 | spv::OpDecorate;
            decorations.insert(decorations.end(),
                               {kDecorate, op[1], spv::DecorationDescriptorSet, 0, kDecorate, op[1],
                                spv::DecorationBinding, binding});
        }
        if (op.opcode == spv::OpDecorate && firstDecoration == 0)
            firstDecoration = wordOf(spirv, op, 0) - 1;
    });
    result.insert(result.begin() + static_cast<std::ptrdiff_t>(firstDecoration),
                  decorations.begin(), decorations.end());
    return result;
}

} // namespace vkconst
