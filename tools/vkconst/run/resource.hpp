// One buffer or image of a shader's, on the device.
#pragma once

#include "gpu/descriptors.hpp"
#include "run/subject.hpp"
#include "run/texels.hpp"

namespace vkconst {

struct ImageShape {
    vkmini::ImageType type;
    TexelFormat format;
    vk::Extent3D extent;
    std::uint32_t layers = 1;
    vk::ImageUsageFlagBits usage = vk::ImageUsageFlagBits::eSampled;

    /// Why the device cannot have it; empty if it can.
    std::string problemOn(const vkmini::Vk& vk) const;
    std::uint64_t bytes() const;
};

class Resource {
public:
    std::string label;
    std::vector<std::string> names; ///< that a flag may call it by
    bool writable = false;
    Usage usage;
    vkmini::Block layout; ///< the types of its bytes
    std::uint64_t size = 0;
    std::optional<ImageShape> image;

    bool isCalled(std::string_view name) const { return std::ranges::count(names, name) > 0; }

    /// A buffer of `size` bytes, or `image`. `texels` is the format of a texel buffer.
    void create(const vkmini::Vk& vk, vk::BufferUsageFlags usage, vk::Format texels = {});
    /// Sets what it holds now, and after each reset.
    void fill(const vkmini::Vk& vk, vkmini::ByteView bytes);
    void reset(vk::CommandBuffer cmd) const;

    /// After this, `contents` has its present bytes, with an image's texels tightly packed.
    void fetch(vk::CommandBuffer cmd) const;
    const vkmini::Buffer& contents() const { return buffer_; }
    bool canBeRead() const { return !image || !image->type.multisampled; }
    vkmini::Bytes read(const vkmini::Vk& vk) const;
    /// The first layer of an image.
    vkmini::Image picture(const vkmini::Vk& vk) const;

    vk::ImageView view() const { return *image_.view; }
    vkmini::Binding binding(std::uint32_t number, vkmini::DescriptorKind kind,
                            vk::Sampler sampler) const;

private:
    vkmini::Use imageUse() const;
    vk::ImageSubresourceRange imageRange() const;
    vk::BufferImageCopy imageCopy() const;
    void copyFrom(vk::CommandBuffer cmd, vk::Buffer source) const;

    vkmini::Buffer buffer_;
    vkmini::Buffer initial_;
    vk::UniqueBufferView texels_;
    vkmini::GpuImage image_;
};

/// A buffer in the device's memory that kernels and copies may read and write, in whole words.
vkmini::Buffer createScratchBuffer(const vkmini::Vk& vk, std::uint64_t size,
                                   vk::BufferUsageFlags more = {});
vkmini::Buffer uploaded(const vkmini::Vk& vk, vkmini::ByteView bytes);

} // namespace vkconst
