#include "pipeline.hpp"

#include "../base/error.hpp"
#include "../base/platform.hpp"
#include "../base/text.hpp"

namespace vkmini {
namespace {

void requireVertexInputs(const Program& program, const VertexBuffers& vertices) {
    for (const Shader& shader : program.shaders()) {
        if (shader.entry().stage != Stage::Vertex) continue;
        for (const Varying& input : shader.entry().inputs) {
            for (std::uint32_t i = 0; i < input.vectors(); ++i) {
                const std::uint32_t location = input.location + i * input.locationsPerVector();
                const auto& all = vertices.attributes;
                if (std::ranges::find(all, location,
                                      &VkVertexInputAttributeDescription::location) != all.end())
                    continue;
                throw Error("{} reads '{}' at location {}, and the pipeline has no vertex "
                            "attribute there",
                            shader.name(), printable(input.name), location);
            }
        }
    }
}

} // namespace

Bytes PipelineDescriptor::key() const {
    Bytes key(bytesOfValue(program.identity()));
    if (!program.isCompute()) key += bytesOfValue(options);
    key.append(bytesOfValue(vertices.bindings.size()))
        .append(bytesOfValue(vertices.attributes.size()))
        .append(bytesOf(std::span(vertices.bindings)))
        .append(bytesOf(std::span(vertices.attributes)));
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
    if (const std::uint64_t room = platform::availableMemory() / kBytesEach; count > room) {
        throw Error("{} pipelines take about {} MiB on {}, which is past the limit of this "
                    "process's memory; ask for at most {}",
                    count, count * kBytesEach / kMiB, vk.deviceName(), room);
    }
}

vk::UniquePipeline createPipeline(const Vk& vk, const PipelineDescriptor& descriptor,
                                  vk::PipelineCache cache, vk::PipelineCreateFlags flags) {
    const Program& program = descriptor.program;
    const Specialization specialization(vk, program, descriptor.constants);
    const auto stages = specialization.stages();
    if (program.isCompute()) {
        return vk.device->createComputePipelineUnique(cache, {flags, stages[0], program.layout()})
            .value;
    }
    requireVertexInputs(program, descriptor.vertices);
    const GraphicsDefaults defaults(descriptor.options, descriptor.vertices);
    return vk.device
        ->createGraphicsPipelineUnique(
            cache, defaults.createInfo(stages, program.layout()).setFlags(flags))
        .value;
}

} // namespace vkmini
