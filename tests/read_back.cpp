// Usage: read_back MODULE COUNT. Runs a compute shader with the raw bytes in MODULE.push,
// MODULE.constants and MODULE.entries, and prints the COUNT floats that it writes.
#include "vkmini.hpp"

namespace {

int readBack(const std::string& module, std::size_t count) {
    using namespace vkmini;
    const Bytes push = readFile(module + ".push", kMiB);
    const Bytes constants = readFile(module + ".constants", kMiB);
    const Bytes entryBytes = readFile(module + ".entries", kMiB);
    std::vector<vk::SpecializationMapEntry> entries;
    ByteView rest = entryBytes;
    for (VkSpecializationMapEntry entry{}; takeValue(rest, entry);) entries.emplace_back(entry);

    Vk vk;
    vk.validate = true;
    vk.open();
    const Shader shader(vk, module, spirvFromBytes(readFile(module, kMiB)));
    const Buffer numbers = createBuffer(vk, count * sizeof(float),
                                        vk::BufferUsageFlagBits::eStorageBuffer, Memory::Readback);
    const DescriptorSet set =
        createDescriptorSet(vk, {bindBuffer(0, vk::DescriptorType::eStorageBuffer, numbers)});
    const Program program(vk, {shader}, {*set.layout});
    const vk::SpecializationInfo specialization(static_cast<std::uint32_t>(entries.size()),
                                                entries.data(), constants.size(), constants.data());
    const vk::PipelineShaderStageCreateInfo stage({}, shader.stage(), shader.module(), "main",
                                                  &specialization);
    const vk::UniquePipeline pipeline =
        vk.device->createComputePipelineUnique({}, {{}, stage, program.layout()}).value;
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
        cmd.bindDescriptorSets(vk::PipelineBindPoint::eCompute, program.layout(), 0, set.set, {});
        cmd.pushConstants(program.layout(), shader.stage(), program.ranges().at(0).offset,
                          static_cast<std::uint32_t>(push.size()), push.data());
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
