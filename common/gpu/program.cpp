#include "program.hpp"

#include "../base/error.hpp"

#include <set>

namespace vkmini {

std::vector<vk::PushConstantRange> splitIntoPushes(std::span<const vk::PushConstantRange> ranges) {
    std::set<std::uint32_t> edges;
    for (const vk::PushConstantRange& range : ranges)
        edges.insert({range.offset, range.offset + range.size});
    std::vector<vk::PushConstantRange> calls;
    std::uint32_t start = 0;
    for (const std::uint32_t end : edges) {
        vk::ShaderStageFlags stages;
        for (const vk::PushConstantRange& range : ranges) {
            if (range.offset <= start && end <= range.offset + range.size)
                stages |= range.stageFlags;
        }
        if (stages && end > start) calls.emplace_back(stages, start, end - start);
        start = end;
    }
    return calls;
}

Program::Program(const Vk& vk, std::vector<Shader> shaders,
                 const std::vector<vk::DescriptorSetLayout>& sets, const Constants& largest)
    : data_(std::make_shared<Data>()) {
    data_->shaders = std::move(shaders);
    const std::vector<ConstantBits> values = resolve(largest);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Shader& shader = data_->shaders[i];
        const std::optional<Block> block =
            (values[i].empty() ? shader.entry() : shader.entryWith(values[i])).pushBlock;
        if (!block || block->size == 0) continue;
        if (const std::uint32_t limit = vk.properties.limits.maxPushConstantsSize;
            block->rangeEnd() > limit) {
            throw Error("the push block of {} ends at byte {}, and {} allows {}; move some of it "
                        "to a uniform buffer",
                        shader.name(), block->rangeEnd(), vk.deviceName(), limit);
        }
        data_->ranges.emplace_back(shader.stage(), block->rangeOffset(),
                                   block->rangeEnd() - block->rangeOffset());
        data_->blocks.push_back(*block);
    }
    data_->layout = vk.device->createPipelineLayoutUnique({{}, sets, data_->ranges});
}

std::string Program::name() const {
    std::string names;
    for (const Shader& shader : shaders()) names += (names.empty() ? "" : " + ") + shader.name();
    return names;
}

std::vector<ConstantBits> Program::resolve(const Constants& constants) const {
    std::vector<const Reflection*> modules;
    for (const Shader& shader : shaders()) modules.push_back(&shader.reflection());
    try {
        return resolveConstants(modules, constants);
    } catch (const Error& error) {
        throw Error("{}: {}", shaders().back().name(), error.what());
    }
}

void Program::requireMatches(const Member& host) const {
    std::vector<const Block*> blocks;
    for (const Block& block : data_->blocks) blocks.push_back(&block);
    requireStructMatches(host, blocks);
}

} // namespace vkmini
