#pragma once

#include "../gpu/descriptors.hpp"
#include "../gpu/pipeline.hpp"
#include "frame.hpp"

namespace vkmini {

/// Shows a picture in a frame, a texel to a unit from the top left, with its alpha unblended.
class PictureView {
public:
    /// `picture` must be in use::kShaderRead whenever it is drawn.
    PictureView(const Vk& vk, const RenderOptions& options, GpuImage picture);

    const GpuImage& picture() const { return picture_; }
    /// Records a whole frame: the background, and the picture on it.
    void draw(const Frame& frame) const;

private:
    GpuImage picture_;
    vk::UniqueSampler sampler_;
    Program program_;
    DescriptorSet set_;
    vk::UniquePipeline pipeline_;
};

} // namespace vkmini
