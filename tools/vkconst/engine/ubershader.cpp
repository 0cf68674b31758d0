#include "engine/ubershader.hpp"

#include "edit/rewrite.hpp"

namespace vkconst {

Ubershader::Ubershader(const vkmini::Vk& vk, Job& job) : vk_(vk), job_(job) {
    const Subject& subject = job.subject();
    const RunTimeRewriter rewriter(job.spirv());
    movable_ = rewriter.movableAmong(subject.combinations.ids());
    spirv_ = rewriter.rewritten(movable_, freeBindingOf(subject.entry()));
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
        index, spirv_,
        bindBuffer(freeBindingOf(subject.entry()), vk::DescriptorType::eUniformBuffer, buffer),
        constantsOf(subject.module.reflection, values),
        alike != byFixedValues_.end() ? &alike->second : nullptr);
    byFixedValues_.emplace(values, variant);
    return variant;
}

} // namespace vkconst
