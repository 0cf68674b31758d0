#include "engine/ubershader.hpp"

#include "edit/rewrite.hpp"

namespace vkconst {

Ubershader::Ubershader(const vkmini::Vk& vk, Job& job) : vk_(vk), job_(job) {
    const Subject& subject = job.subject();
    std::map<std::size_t, std::vector<RunTimeRewriter>> rewriters; // by build
    movable_ = subject.combinations.ids();
    for (const std::size_t index : subject.chosen) {
        const auto [stages, isNew] = rewriters.try_emplace(subject.combinations.buildOf(index));
        for (const vkmini::Spirv& spirv : isNew ? job.codeOf(index) : Code())
            movable_ = stages->second.emplace_back(spirv).movableAmong(movable_);
    }
    for (const auto& [build, stages] : rewriters) {
        for (const RunTimeRewriter& stage : stages)
            byBuild_[build].push_back(stage.rewritten(movable_, job.inputs().freeBinding()));
    }
}

Variant Ubershader::variantFor(std::size_t index) {
    const Subject& subject = job_.subject();
    vkmini::ConstantBits values = subject.combinations.bits(index);
    const vkmini::Bytes bytes = RunTimeRewriter::bufferFor(movable_, values);
    const vkmini::Buffer& buffer = buffers_.emplace_back(createBuffer(
        vk_, bytes.size(), vk::BufferUsageFlagBits::eUniformBuffer, vkmini::Memory::Upload));
    buffer.writeBytes(0, bytes);
    for (const std::uint32_t id : movable_) values.erase(id);
    const auto alike = byFixedValues_.find(values);
    Variant variant = job_.compileChanged(
        index, byBuild_.at(subject.combinations.buildOf(index)),
        bindBuffer(job_.inputs().freeBinding(), vk::DescriptorType::eUniformBuffer, buffer), values,
        alike != byFixedValues_.end() ? &alike->second : nullptr);
    byFixedValues_.emplace(values, variant);
    return variant;
}

} // namespace vkconst
