#include "engine/assembly.hpp"

namespace vkconst {

vkmini::Program programAround(const vkmini::Vk& vk, const vkmini::Shader& shader,
                              const vkmini::EntryPoint& entry, const vkmini::Constants& constants,
                              Feed feed) {
    std::vector<vkmini::Shader> shaders;
    const auto add = [&](const vkmini::Glsl& partner) {
        shaders.emplace_back(vk, partner.name, compile(partner, vkmini::userCacheFolder()));
    };
    if (entry.stage == vkmini::Stage::Fragment) add(vertexStageFor(entry.inputs, feed));
    shaders.push_back(shader);
    if (entry.stage == vkmini::Stage::Vertex) add(fragmentStageFor(entry.outputs));
    return {vk, shaders, {}, constants};
}

vk::UniquePipeline assemble(const vkmini::Vk& vk, const vkmini::Program& program,
                            const vkmini::Constants& constants, const Assembly& how) {
    constexpr auto kOff = vk::PipelineRobustnessBufferBehaviorEXT::eDisabled;
    const vk::PipelineRobustnessCreateInfoEXT unchecked(
        kOff, kOff, kOff, vk::PipelineRobustnessImageBehaviorEXT::eDisabled);
    const void* robustness = how.isRobust ? nullptr : &unchecked;
    const vkmini::Specialization specialization(vk, program, constants);
    if (program.isCompute()) {
        vk::ComputePipelineCreateInfo info(how.flags, specialization.stages()[0], program.layout());
        return vk.device->createComputePipelineUnique({}, info.setPNext(robustness)).value;
    }

    const auto& outputs = program.entries().back().outputs;
    const bool hasSecondSource = std::ranges::count(outputs, 1U, &vkmini::Varying::index) > 0;
    std::vector<vk::Format> formats;
    std::vector<vk::PipelineColorBlendAttachmentState> blends;
    for (const auto& [format, channels] : how.attachments.colors) {
        formats.push_back(format);
        blends.emplace_back().setColorWriteMask(vk::ColorComponentFlags((1U << channels) - 1));
        if (!hasSecondSource) continue;
        blends.back()
            .setBlendEnable(VK_TRUE)
            .setSrcColorBlendFactor(vk::BlendFactor::eSrc1Color)
            .setSrcAlphaBlendFactor(vk::BlendFactor::eSrc1Alpha);
    }
    const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(blends);
    const vk::PipelineDepthStencilStateCreateInfo depth({}, VK_TRUE, VK_TRUE,
                                                        vk::CompareOp::eAlways);
    vk::PipelineRenderingCreateInfo rendering(how.attachments.viewMask, formats,
                                              how.attachments.depth);
    const vkmini::GraphicsDefaults defaults({}, how.vertices);
    vk::GraphicsPipelineCreateInfo info =
        defaults.createInfo(specialization.stages(), program.layout());
    info.setFlags(how.flags).setPColorBlendState(&blend).setPNext(&rendering.setPNext(robustness));
    if (how.attachments.depth != vk::Format::eUndefined) info.setPDepthStencilState(&depth);
    return vk.device->createGraphicsPipelineUnique({}, info).value;
}

} // namespace vkconst
