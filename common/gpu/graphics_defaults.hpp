#pragma once

#include "vulkan.hpp"

#include <span>

namespace vkmini {

enum class Blend : std::uint32_t {
    Off,
    SourceOver, ///< for premultiplied colour
};

/// What a graphics pipeline must know of the pass that it draws in.
struct RenderOptions {
    vk::Format format = vk::Format::eR8G8B8A8Unorm;
    vk::Format depthStencilFormat = vk::Format::eUndefined; ///< one with depth turns the test on
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;
    Blend blend = Blend::Off;
    std::uint32_t channels = 4; ///< how many of R, G, B and A the shader writes
    vk::CullModeFlagBits cull = vk::CullModeFlagBits::eNone; ///< counter-clockwise is the front

    bool operator==(const RenderOptions&) const = default;
};

/// Where a vertex shader's inputs come from. `vkconst header --program` writes both lists.
struct VertexBuffers {
    VertexBuffers() = default;
    VertexBuffers(std::span<const VkVertexInputBindingDescription> bindings,
                  std::span<const VkVertexInputAttributeDescription> attributes)
        : bindings(bindings.begin(), bindings.end()),
          attributes(attributes.begin(), attributes.end()) {}

    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
};

/// The fixed-function state that no chapter is about: a list of triangles,
/// dynamic viewport and scissor, one colour attachment, dynamic rendering.
class GraphicsDefaults {
public:
    explicit GraphicsDefaults(const RenderOptions& options, VertexBuffers vertices = {});
    GraphicsDefaults(const GraphicsDefaults&) = delete;
    GraphicsDefaults& operator=(const GraphicsDefaults&) = delete;
    ~GraphicsDefaults() = default;

    /// The result points into this object and into `stages`.
    vk::GraphicsPipelineCreateInfo
    createInfo(std::span<const vk::PipelineShaderStageCreateInfo> stages,
               vk::PipelineLayout layout) const&;
    void createInfo(std::span<const vk::PipelineShaderStageCreateInfo>,
                    vk::PipelineLayout) const&& = delete;

private:
    vk::Format format_;
    VertexBuffers vertices_;
    vk::PipelineVertexInputStateCreateInfo vertexInput_;
    vk::PipelineInputAssemblyStateCreateInfo assembly_;
    vk::PipelineViewportStateCreateInfo viewport_;
    vk::PipelineRasterizationStateCreateInfo rasterization_;
    vk::PipelineMultisampleStateCreateInfo multisample_;
    vk::PipelineDepthStencilStateCreateInfo depthStencil_;
    vk::PipelineColorBlendAttachmentState attachment_;
    vk::PipelineColorBlendStateCreateInfo blend_;
    std::array<vk::DynamicState, 2> dynamicStates_{vk::DynamicState::eViewport,
                                                   vk::DynamicState::eScissor};
    vk::PipelineDynamicStateCreateInfo dynamic_;
    vk::PipelineRenderingCreateInfo rendering_;
};

} // namespace vkmini
