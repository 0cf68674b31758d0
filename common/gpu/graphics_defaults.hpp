#pragma once

#include "vulkan.hpp"

#include <span>

namespace vkmini {

enum class Blend : std::uint32_t {
    Off,
    SourceOver, ///< for premultiplied colour
    Add,
};

/// What a graphics pipeline must know of the pass that it draws in.
struct RenderOptions {
    vk::Format format = vk::Format::eR8G8B8A8Unorm;
    vk::Format depthStencilFormat = vk::Format::eUndefined; ///< one with depth turns the test on
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;
    Blend blend = Blend::Off;
    std::uint32_t channels = 4; ///< how many of R, G, B and A the shader writes

    bool operator==(const RenderOptions&) const = default;
};

/// The fixed-function state that no chapter is about: triangles without vertex buffers, no
/// culling, dynamic viewport and scissor, one colour attachment, dynamic rendering.
class GraphicsDefaults {
public:
    explicit GraphicsDefaults(const RenderOptions& options);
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
