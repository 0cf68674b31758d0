#include "picture_view.hpp"

#include "../compile/fullscreen.hpp"

namespace vkmini {
namespace {

Program pictureProgram(const Vk& vk) {
    const Glsl fetch{"picture.frag", here(), R"(
#version 460
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() { pixel = textureLod(picture, uv, 0.0); }
)"};
    return {vk, {Shader(vk, kFullscreenTriangle), Shader(vk, fetch)}};
}

} // namespace

PictureView::PictureView(const Vk& vk, const RenderOptions& options, GpuImage picture)
    : picture_(std::move(picture)), sampler_(createSampler(vk, vk::Filter::eNearest)),
      program_(pictureProgram(vk)),
      set_(createDescriptorSet(vk, program_, {bindTexture(0, picture_, *sampler_)})),
      pipeline_(createPipeline(vk, {program_, {}, options})) {}

void PictureView::draw(const Frame& frame) const {
    frame.beginRendering();
    frame.drawInto(
        {0, 0, static_cast<int>(picture_.extent.width), static_cast<int>(picture_.extent.height)});
    frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
    program_.bind(frame.cmd, set_.set);
    frame.cmd.draw(3, 1, 0, 0);
    frame.cmd.endRendering();
}

} // namespace vkmini
