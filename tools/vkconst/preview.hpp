#pragma once

#include "app/picture_view.hpp"
#include "subject.hpp"

namespace vkconst {

using Textures = std::map<std::size_t, vkmini::GpuImage>;
Textures uploadTextures(const vkmini::Vk& vk, const Subject& subject);

/// One variant of a subject, ready to draw at one size. The textures must outlive it.
class Preview {
public:
    Preview(const vkmini::Vk& vk, vkmini::RenderOptions options, vk::Extent2D size,
            const Subject& subject, const Textures& textures, const vkmini::Constants& constants);

    /// Only the reader's shader: what a timer should see.
    void runShader(const vkmini::Frame& frame) const;
    /// The whole frame.
    void draw(const vkmini::Frame& frame) const;

    /// False for a compute shader whose image has another size.
    bool fits(vk::Extent2D size) const { return !view_ || view_->picture().extent == size; }
    double compileMs() const { return compileMs_; }
    /// What the reader should be told: members left at zero, a block moved to a buffer.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    using Bindings = std::map<std::uint32_t, std::vector<vkmini::Binding>>; // by set

    Bindings bindVariables(const vkmini::Vk& vk, const vkmini::RenderOptions& options,
                           vk::Extent2D size, const Subject& subject, const Textures& textures);
    vkmini::Spirv placePushBlock(const vkmini::Vk& vk, const Subject& subject,
                                 const vkmini::Block& block, Bindings& bindings);
    void bind(vk::CommandBuffer cmd) const;

    vk::UniqueSampler sampler_;
    std::unique_ptr<vkmini::PictureView> view_; ///< holds a compute shader's image
    vkmini::Bytes push_;
    vkmini::Buffer pushBuffer_;
    std::vector<vkmini::DescriptorSet> sets_;
    std::unique_ptr<vkmini::Program> program_;
    vk::UniquePipeline pipeline_;
    std::array<std::uint32_t, 3> workgroup_{};
    double compileMs_ = 0;
    std::vector<std::string> notes_;
};

} // namespace vkconst
