#include "graphics_defaults.hpp"

namespace vkmini {
namespace {

bool hasStencil(vk::Format format) {
    return format == vk::Format::eS8Uint || format == vk::Format::eD16UnormS8Uint ||
           format == vk::Format::eD24UnormS8Uint || format == vk::Format::eD32SfloatS8Uint;
}

} // namespace

GraphicsDefaults::GraphicsDefaults(const RenderOptions& options, VertexBuffers vertices)
    : format_(options.format), vertices_(std::move(vertices)) {
    VkPipelineVertexInputStateCreateInfo& input = vertexInput_;
    input.vertexBindingDescriptionCount = static_cast<std::uint32_t>(vertices_.bindings.size());
    input.pVertexBindingDescriptions = vertices_.bindings.data();
    input.vertexAttributeDescriptionCount = static_cast<std::uint32_t>(vertices_.attributes.size());
    input.pVertexAttributeDescriptions = vertices_.attributes.data();
    assembly_.setTopology(vk::PrimitiveTopology::eTriangleList);
    viewport_.setViewportCount(1).setScissorCount(1);
    rasterization_.setLineWidth(1.0F).setCullMode(options.cull);
    multisample_.setRasterizationSamples(options.samples);
    dynamic_.setDynamicStates(dynamicStates_);
    rendering_.setColorAttachmentFormats(format_);

    const vk::Format depthStencil = options.depthStencilFormat;
    if (hasStencil(depthStencil)) rendering_.setStencilAttachmentFormat(depthStencil);
    if (depthStencil != vk::Format::eUndefined && depthStencil != vk::Format::eS8Uint) {
        rendering_.setDepthAttachmentFormat(depthStencil);
        depthStencil_.setDepthTestEnable(VK_TRUE).setDepthWriteEnable(VK_TRUE).setDepthCompareOp(
            vk::CompareOp::eLessOrEqual);
    }

    constexpr vk::BlendFactor kKept = vk::BlendFactor::eOneMinusSrcAlpha;
    attachment_.setBlendEnable(options.blend == Blend::Off ? VK_FALSE : VK_TRUE)
        .setSrcColorBlendFactor(vk::BlendFactor::eOne)
        .setDstColorBlendFactor(kKept)
        .setSrcAlphaBlendFactor(vk::BlendFactor::eOne)
        .setDstAlphaBlendFactor(kKept)
        .setColorWriteMask(vk::ColorComponentFlags((1U << options.channels) - 1));
    blend_.setAttachments(attachment_);
}

vk::GraphicsPipelineCreateInfo
GraphicsDefaults::createInfo(std::span<const vk::PipelineShaderStageCreateInfo> stages,
                             vk::PipelineLayout layout) const& {
    return vk::GraphicsPipelineCreateInfo()
        .setStageCount(static_cast<std::uint32_t>(stages.size()))
        .setPStages(stages.data())
        .setPVertexInputState(&vertexInput_)
        .setPInputAssemblyState(&assembly_)
        .setPViewportState(&viewport_)
        .setPRasterizationState(&rasterization_)
        .setPMultisampleState(&multisample_)
        .setPDepthStencilState(&depthStencil_)
        .setPColorBlendState(&blend_)
        .setPDynamicState(&dynamic_)
        .setLayout(layout)
        .setPNext(&rendering_);
}

} // namespace vkmini
