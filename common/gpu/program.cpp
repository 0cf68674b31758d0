#include "program.hpp"

#include "../base/error.hpp"

namespace vkmini {
namespace {

std::vector<vk::PushConstantRange> asVulkan(const std::vector<PushRange>& ranges) {
    std::vector<vk::PushConstantRange> result;
    for (const auto& [stages, offset, size] : ranges)
        result.emplace_back(vk::ShaderStageFlags(stages), offset, size);
    return result;
}

} // namespace

Program::Program(const Vk& vk, std::vector<Shader> shaders,
                 const std::vector<vk::DescriptorSetLayout>& sets, const Constants& largest)
    : data_(std::make_shared<Data>()) {
    data_->shaders = std::move(shaders);
    const std::vector<ConstantBits> values = resolve(largest);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Shader& shader = data_->shaders[i];
        data_->entries.push_back(values[i].empty() ? shader.entry() : shader.entryWith(values[i]));
        const std::optional<Block>& block = data_->entries.back().pushBlock;
        if (!block) continue;
        if (const std::uint32_t limit = vk.properties.limits.maxPushConstantsSize;
            block->rangeEnd() > limit) {
            throw Error("the push block of {} ends at byte {}, and {} allows {}; move some of it "
                        "to a uniform buffer",
                        shader.name(), block->rangeEnd(), vk.deviceName(), limit);
        }
    }
    data_->ranges = asVulkan(pushRangesOf(entries()));
    data_->sets = sets;
    if (sets.empty()) deriveSetLayouts(vk);
    data_->layout = vk.device->createPipelineLayoutUnique({{}, data_->sets, data_->ranges});
}

void Program::deriveSetLayouts(const Vk& vk) {
    data_->bindings = bindingsOf(entries());
    std::vector<std::vector<vk::DescriptorSetLayoutBinding>> sets;
    for (const auto& [set, binding, kind, count, stages] : bindings()) {
        if (const std::uint32_t limit = vk.properties.limits.maxBoundDescriptorSets; set >= limit)
            throw Error("{} uses set {}, and {} has {} sets", name(), set, vk.deviceName(), limit);
        if (count == 0 || kind == DescriptorKind::Unknown) {
            throw Error(
                "{} does not tell the count or kind of set {}, binding {}; give the Program "
                "its set layouts",
                name(), set, binding);
        }
        sets.resize(set + 1);
        sets[set].emplace_back(binding, static_cast<vk::DescriptorType>(kind), count,
                               vk::ShaderStageFlags(stages));
    }
    for (const std::vector<vk::DescriptorSetLayoutBinding>& set : sets) {
        data_->derivedSets.push_back(vk.device->createDescriptorSetLayoutUnique({{}, set}));
        data_->sets.push_back(*data_->derivedSets.back());
    }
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

std::vector<vk::PushConstantRange> Program::checkedPushes(const Member& host) const {
    std::vector<const Block*> blocks;
    for (const EntryPoint& entry : entries()) {
        if (entry.pushBlock) blocks.push_back(&*entry.pushBlock);
    }
    requireStructMatches(host, blocks);
    return asVulkan(splitIntoPushes(pushRangesOf(entries())));
}

std::vector<const Block*> Program::blocksCalled(std::string_view name) const {
    std::vector<const Block*> blocks;
    std::set<std::string> others;
    for (const EntryPoint& entry : entries()) {
        for (const Descriptor& descriptor : entry.descriptors) {
            if (!descriptor.block) continue;
            if (descriptor.isCalled(name)) blocks.push_back(&*descriptor.block);
            others.insert(descriptor.label());
        }
    }
    if (blocks.empty()) {
        throw Error("{} has no uniform or storage block '{}'. It has: {}", this->name(), name,
                    fmt::join(others, ", "));
    }
    return blocks;
}

} // namespace vkmini
