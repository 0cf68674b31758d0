#pragma once

#include "app/picture_view.hpp"
#include "subject.hpp"

namespace vkconst {

/// The images that all variants of a subject share, at one size.
struct Images {
    Images(const vkmini::Vk& vk, const vkmini::RenderOptions& options, vk::Extent2D size,
           const Subject& subject);

    vkmini::RenderOptions options;
    vk::Extent2D size;
    vk::UniqueSampler sampler;
    std::map<std::size_t, vkmini::GpuImage> textures; ///< by index in the reflection's variables
    std::unique_ptr<vkmini::PictureView> written;     ///< holds a compute shader's image
};

/// One variant of a subject, ready to draw. The images must outlive it.
class Preview {
public:
    Preview(const vkmini::Vk& vk, const Subject& subject, const Images& images,
            const vkmini::Constants& constants)
        : Preview(vk, subject, images, constants, nullptr) {}

    /// Throws if the driver would cut this variant's loops short.
    static void requireWholeLoops(const vkmini::Vk& vk, const Subject& subject,
                                  const Images& images, const vkmini::Constants& constants);

    /// Only the reader's shader: what a timer should see.
    void runShader(const vkmini::Frame& frame) const;
    /// The whole frame.
    void draw(const vkmini::Frame& frame) const;

    double compileMs() const { return compileMs_; }
    /// What the reader should be told: members left at zero, a block moved to a buffer.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    using Bindings = std::map<std::uint32_t, std::vector<vkmini::Binding>>; // by set

    Preview(const vkmini::Vk& vk, const Subject& subject, const Images& images,
            const vkmini::Constants& constants, const vkmini::Buffer* loopGuard);
    Bindings bindVariables(const vkmini::Vk& vk, const Subject& subject) const;
    vkmini::Spirv placePushBlock(const vkmini::Vk& vk, const Subject& subject,
                                 const vkmini::Block& block, Bindings& bindings);
    void bind(vk::CommandBuffer cmd) const;

    const Images* images_;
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
