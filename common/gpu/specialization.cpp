#include "specialization.hpp"

#include "../base/error.hpp"

#include <bit>

namespace vkmini {
namespace {

/// Why the device cannot run this workgroup; empty if it can.
std::string workgroupProblem(const vk::PhysicalDeviceLimits& limits, const EntryPoint& entry) {
    if (entry.stage != Stage::Compute || !entry.workgroup) return {};
    const std::array<std::uint32_t, 3>& size = entry.workgroup->size;
    bool fits = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        fits = fits && size[axis] >= 1 && size[axis] <= limits.maxComputeWorkGroupSize[axis];
    }
    if (!fits ||
        std::uint64_t{size[0]} * size[1] * size[2] > limits.maxComputeWorkGroupInvocations) {
        return fmt::format(
            "the workgroup would be {}, and the device allows 1x1x1 to {} with {} invocations",
            fmt::join(size, "x"), fmt::join(limits.maxComputeWorkGroupSize, "x"),
            limits.maxComputeWorkGroupInvocations);
    }
    if (entry.sharedBytes > limits.maxComputeSharedMemorySize) {
        return fmt::format(
            "the workgroup would share {} bytes with padding, and the device allows {}",
            entry.sharedBytes, limits.maxComputeSharedMemorySize);
    }
    return {};
}

/// Why the push block does not fit the program's layout; empty if it does.
std::string pushProblem(const Program& program, const EntryPoint& entry) {
    for (const vk::PushConstantRange& range : program.ranges()) {
        if (entry.pushBlock &&
            range.stageFlags == static_cast<vk::ShaderStageFlagBits>(entry.stage) &&
            entry.pushBlock->rangeEnd() > range.offset + range.size) {
            return fmt::format(
                "the push block would end at byte {}, and the layout's range ends at {}; give "
                "the Program the largest values",
                entry.pushBlock->rangeEnd(), range.offset + range.size);
        }
    }
    return {};
}

/// Why an array of descriptors does not fit the program's layout; empty if all do.
std::string countProblem(const Program& program, const EntryPoint& entry) {
    for (const Descriptor& own : entry.descriptors) {
        for (const LayoutBinding& slot : program.bindings()) {
            if (slot.set != own.set || slot.binding != own.binding || own.count <= slot.count)
                continue;
            return fmt::format("'{}' would have {} descriptors, and the layout has {}; give the "
                               "Program the largest values",
                               own.label(), own.count, slot.count);
        }
    }
    return {};
}

} // namespace

Specialization::Specialization(const Vk& vk, const Program& program, const Constants& constants)
    : program_(program), data_(program.shaders().size()) {
    static_assert(std::endian::native == std::endian::little,
                  "a short value is a slot's first bytes");
    const std::vector<ConstantBits> values = program.resolve(constants);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Shader& shader = program.shaders()[i];
        const EntryPoint entry = shader.entryWith(values[i]);
        for (const std::string& problem :
             {workgroupProblem(vk.properties.limits, entry), pushProblem(program, entry),
              countProblem(program, entry)}) {
            if (!problem.empty())
                throw constantsError(shader.name(), shader.reflection(), values[i], problem);
        }
        auto& [entries, slots, info] = data_[i];
        for (const auto& [id, bits] : values[i]) {
            entries.emplace_back(id, static_cast<std::uint32_t>(slots.size() * sizeof bits),
                                 findConstant(shader.reflection(), id)->type.bytes());
            slots.push_back(bits);
        }
        info.setMapEntries(entries).setData<std::uint64_t>(slots);
        stages_.emplace_back(vk::PipelineShaderStageCreateFlags{}, shader.stage(), shader.module(),
                             shader.entry().name.c_str(), entries.empty() ? nullptr : &info);
    }
}

} // namespace vkmini
