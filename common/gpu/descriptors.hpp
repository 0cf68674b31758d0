#pragma once

#include "program.hpp"
#include "resources.hpp"

namespace vkmini {

/// One descriptor.
struct Binding {
    std::uint32_t binding = 0;
    vk::DescriptorType type = {};
    vk::DescriptorImageInfo image = {};
    vk::DescriptorBufferInfo buffer = {};
    vk::BufferView texels = {};
    std::uint32_t element = 0; ///< in an array of descriptors
};

inline Binding bindTexture(std::uint32_t binding, const GpuImage& image, vk::Sampler sampler) {
    return {binding,
            vk::DescriptorType::eCombinedImageSampler,
            {sampler, *image.view, use::kShaderRead.layout}};
}

inline Binding bindBuffer(std::uint32_t binding, vk::DescriptorType type, const Buffer& buffer,
                          vk::DeviceSize range = VK_WHOLE_SIZE) {
    return {binding, type, {}, {*buffer.buffer, 0, range}};
}

/// A descriptor set that is written once, with its layout and pool.
struct DescriptorSet {
    vk::UniqueDescriptorSetLayout layout; ///< null if it is a program's
    vk::UniqueDescriptorPool pool;
    vk::DescriptorSet set;
};

/// A set in the layout that the program derived. Throws unless `bindings` give each of its
/// descriptors, as the kind that the shaders declare.
DescriptorSet createDescriptorSet(const Vk& vk, const Program& program,
                                  const std::vector<Binding>& bindings, std::uint32_t set = 0);

/// A set with a layout of its own, to give to Program. Name the stages that read it if it is bound
/// often: a driver may do work for each of them.
DescriptorSet createDescriptorSet(const Vk& vk, const std::vector<Binding>& bindings,
                                  vk::ShaderStageFlags stages = vk::ShaderStageFlagBits::eAll);

} // namespace vkmini
