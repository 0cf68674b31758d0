// Buffers and images. Each has its own allocation, which suits a handful of them; an engine with
// thousands would use an allocator.
#pragma once

#include "../base/image.hpp"
#include "barrier.hpp"
#include "memory_types.hpp"
#include "vk.hpp"

namespace vkmini {

struct Buffer {
    vk::UniqueDeviceMemory memory;
    vk::UniqueBuffer buffer;
    std::span<std::byte> mapped;
    vk::DeviceAddress address = 0; ///< with the usage eShaderDeviceAddress
    bool isDeviceLocal = false;    ///< where it ended up, which need not be where it was wanted

    template <class T> void write(std::size_t offset, const T& value) const {
        static_assert(std::is_trivially_copyable_v<T>);
        writeBytes(offset, bytesOf(std::span<const T>(&value, 1)));
    }
    void writeBytes(std::size_t offset, ByteView bytes) const;
};

Buffer createBuffer(const Vk& vk, vk::DeviceSize size, vk::BufferUsageFlags usage, Memory memory);

/// An image with one level, and its view.
struct GpuImage {
    vk::UniqueDeviceMemory memory;
    vk::UniqueImage image;
    vk::UniqueImageView view;
    vk::Extent2D extent;
    vk::Format format = vk::Format::eUndefined;
};

/// Throws unless the device can draw into an image of this size.
void requireDrawableSize(const Vk& vk, vk::Extent2D size);

GpuImage createImage(const Vk& vk, vk::Extent2D extent, vk::Format format,
                     vk::ImageUsageFlags usage);
/// Of any other shape than a plain 2D colour image.
GpuImage createImage(const Vk& vk, const vk::ImageCreateInfo& info, vk::ImageViewType viewType,
                     vk::ImageAspectFlags aspect);
vk::UniqueImageView createColorView(const Vk& vk, vk::Image image, vk::Format format);

/// An image filled with tightly packed `texels`, left ready for use::kShaderRead.
GpuImage createTexture(const Vk& vk, vk::Extent2D extent, vk::Format format, ByteView texels);
GpuImage createTexture(const Vk& vk, const Image& image);

/// With eClampToBorder, the border is transparent black.
vk::UniqueSampler
createSampler(const Vk& vk, vk::Filter filter,
              vk::SamplerAddressMode addressMode = vk::SamplerAddressMode::eClampToEdge);

/// Reads back an R8G8B8A8 image that is in `current` use, and leaves it so.
Image readImage(const Vk& vk, const GpuImage& image, const Use& current);

} // namespace vkmini
