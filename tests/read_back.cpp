// Usage: read_back MODULE COUNT. Runs a compute shader with the raw bytes in MODULE.block,
// MODULE.constants and MODULE.entries, and prints the COUNT floats that it writes.
#include "vkmini.hpp"

namespace {

int readBack(const std::string& module, std::size_t count) {
    using namespace vkmini;
    const Bytes block = readFile(module + ".block", kMiB);
    const Bytes constants = readFile(module + ".constants", kMiB);
    const Bytes entryBytes = readFile(module + ".entries", kMiB);
    std::vector<vk::SpecializationMapEntry> entries;
    ByteView rest = entryBytes;
    for (VkSpecializationMapEntry entry{}; takeValue(rest, entry);) entries.emplace_back(entry);

    Vk vk;
    vk.validate = true;
    vk.open({.required = {"scalarBlockLayout"}});
    const Shader shader(vk, module, spirvFromBytes(readFile(module, kMiB)));
    const Buffer numbers = createBuffer(vk, count * sizeof(float),
                                        vk::BufferUsageFlagBits::eStorageBuffer, Memory::Readback);
    const Program program(vk, {shader});
    const Buffer given = createBuffer(vk, block.size(),
                                      vk::BufferUsageFlagBits::eUniformBuffer |
                                          vk::BufferUsageFlagBits::eStorageBuffer,
                                      Memory::Upload);
    given.writeBytes(0, block);
    std::vector bindings{bindBuffer(0, vk::DescriptorType::eStorageBuffer, numbers)};
    if (program.ranges().empty()) {
        const bool isUniform = program.bindings().at(1).kind == DescriptorKind::UniformBuffer;
        bindings.push_back(bindBuffer(
            1, isUniform ? vk::DescriptorType::eUniformBuffer : vk::DescriptorType::eStorageBuffer,
            given));
    }
    const DescriptorSet set = createDescriptorSet(vk, program, bindings);
    const vk::SpecializationInfo specialization(static_cast<std::uint32_t>(entries.size()),
                                                entries.data(), constants.size(), constants.data());
    const vk::PipelineShaderStageCreateInfo stage({}, shader.stage(), shader.module(), "main",
                                                  &specialization);
    const vk::UniquePipeline pipeline =
        vk.device->createComputePipelineUnique({}, {{}, stage, program.layout()}).value;
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
        program.bind(cmd, set.set);
        for (const vk::PushConstantRange& range : program.ranges())
            cmd.pushConstants(program.layout(), shader.stage(), range.offset,
                              static_cast<std::uint32_t>(block.size()), block.data());
        cmd.dispatch(1, 1, 1);
        memoryBarrier(cmd, use::kComputeStorage, use::kHostRead);
    });
    fmt::print(
        "{}\n",
        fmt::join(std::span(reinterpret_cast<const float*>(numbers.mapped.data()), count), " "));
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::exitStatusOf(
        [&] { return argc == 3 ? readBack(argv[1], std::stoul(argv[2])) : 2; });
}
