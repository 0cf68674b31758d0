#include "pipeline.hpp"

#include "../base/error.hpp"
#include "../base/memory.hpp"

#include <bit>
#include <deque>

namespace vkmini {
namespace {

/// One stage's map entries and blob. It points into itself, so it stays where it was made.
class StageConstants {
public:
    StageConstants(const Reflection& module, const ConstantBits& values) {
        static_assert(std::endian::native == std::endian::little,
                      "a short value is a slot's first bytes");
        for (const SpecConstant& constant : module.constants) {
            const auto value = values.find(constant.id);
            if (value == values.end()) continue;
            entries_.emplace_back(constant.id, static_cast<std::uint32_t>(slots_.size() * 8),
                                  constant.type.bytes());
            slots_.push_back(value->second);
        }
        info_.setMapEntries(entries_).setData<std::uint64_t>(slots_);
    }
    StageConstants(const StageConstants&) = delete;
    StageConstants& operator=(const StageConstants&) = delete;
    ~StageConstants() = default;

    const vk::SpecializationInfo* info() const { return entries_.empty() ? nullptr : &info_; }

private:
    std::vector<vk::SpecializationMapEntry> entries_;
    std::vector<std::uint64_t> slots_;
    vk::SpecializationInfo info_;
};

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

} // namespace

Bytes PipelineDescriptor::key() const {
    Bytes key(bytesOfValue(program.identity()));
    if (!program.isCompute()) key += bytesOfValue(options);
    for (const ConstantBits& stage : program.resolve(constants)) {
        key += bytesOfValue(stage.size());
        for (const auto& [id, bits] : stage)
            key.append(bytesOfValue(id)).append(bytesOfValue(bits));
    }
    return key;
}

void requireRoomForPipelines(const Vk& vk, std::size_t count) {
    constexpr std::uint64_t kBytesEach = 3 * kMiB / 2; // Mesa 22.3 takes 1.3 MB once it has drawn
    if (!vk.isLavapipe()) return;
    if (const std::uint64_t room = availableMemory() / kBytesEach; count > room) {
        throw Error("{} pipelines take about {} MiB on {}, which is past the limit of this "
                    "process's memory; ask for at most {}",
                    count, count * kBytesEach / kMiB, vk.deviceName(), room);
    }
}

vk::UniquePipeline createPipeline(const Vk& vk, const PipelineDescriptor& descriptor,
                                  vk::PipelineCache cache, vk::PipelineCreateFlags flags) {
    const Program& program = descriptor.program;
    const std::vector<ConstantBits> values = program.resolve(descriptor.constants);
    std::deque<StageConstants> constants;
    std::vector<vk::PipelineShaderStageCreateInfo> stages;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Shader& shader = program.shaders()[i];
        const EntryPoint entry = shader.entryWith(values[i]);
        for (const std::string& problem :
             {workgroupProblem(vk.properties.limits, entry), pushProblem(program, entry)}) {
            if (!problem.empty())
                throw constantsError(shader.name(), shader.reflection(), values[i], problem);
        }
        stages.emplace_back(vk::PipelineShaderStageCreateFlags{}, shader.stage(), shader.module(),
                            shader.entry().name.c_str(),
                            constants.emplace_back(shader.reflection(), values[i]).info());
    }
    if (program.isCompute()) {
        return vk.device->createComputePipelineUnique(cache, {flags, stages[0], program.layout()})
            .value;
    }
    const GraphicsDefaults defaults(descriptor.options);
    return vk.device
        ->createGraphicsPipelineUnique(
            cache, defaults.createInfo(stages, program.layout()).setFlags(flags))
        .value;
}

} // namespace vkmini
