#include "resources.hpp"

#include "../base/error.hpp"

namespace vkmini {
namespace {

struct Allocation {
    vk::UniqueDeviceMemory memory;
    bool isDeviceLocal;
};

Allocation allocate(const Vk& vk, const vk::MemoryRequirements& requirements, Memory memory,
                    const void* more = nullptr) {
    const vk::PhysicalDeviceMemoryProperties offered = vk.phys.getMemoryProperties();
    const std::vector<std::uint32_t> types = memoryTypesFor(memory, requirements, offered);
    for (const std::uint32_t type : types) {
        const bool isLocal(offered.memoryTypes[type].propertyFlags &
                           vk::MemoryPropertyFlagBits::eDeviceLocal);
        try {
            return {vk.device->allocateMemoryUnique({requirements.size, type, more}), isLocal};
        } catch (const vk::OutOfDeviceMemoryError&) {
            // The mappable part of a GPU's memory may be only 256 MiB, and shared with others.
            if (memory != Memory::Upload || type == types.back()) throw;
        }
    }
    throw Error("{} has no memory for {} MiB; ask for a smaller size", vk.deviceName(),
                requirements.size / kMiB);
}

vk::BufferImageCopy wholeImageCopy(vk::Extent2D extent) {
    return {0, 0, 0, kColorLayer, {}, vk::Extent3D(extent, 1)};
}

} // namespace

void Buffer::writeBytes(std::size_t offset, ByteView bytes) const {
    if (offset > mapped.size() || bytes.size() > mapped.size() - offset) {
        throw Error("{} bytes at offset {} do not fit in {} mapped bytes", bytes.size(), offset,
                    mapped.size());
    }
    std::memcpy(mapped.data() + offset, bytes.data(), bytes.size());
}

Buffer createBuffer(const Vk& vk, vk::DeviceSize size, vk::BufferUsageFlags usage, Memory memory) {
    Buffer result;
    result.buffer = vk.device->createBufferUnique({{}, size, usage});
    const bool hasAddress(usage & vk::BufferUsageFlagBits::eShaderDeviceAddress);
    const vk::MemoryAllocateFlagsInfo withAddress(vk::MemoryAllocateFlagBits::eDeviceAddress);
    Allocation got = allocate(vk, vk.device->getBufferMemoryRequirements(*result.buffer), memory,
                              hasAddress ? &withAddress : nullptr);
    result.memory = std::move(got.memory);
    result.isDeviceLocal = got.isDeviceLocal;
    vk.device->bindBufferMemory(*result.buffer, *result.memory, 0);
    if (hasAddress) result.address = vk.device->getBufferAddress({*result.buffer});
    if (memory != Memory::Device) {
        result.mapped = {static_cast<std::byte*>(vk.device->mapMemory(*result.memory, 0, size)),
                         size};
    }
    return result;
}

vk::UniqueImageView createColorView(const Vk& vk, vk::Image image, vk::Format format) {
    return vk.device->createImageViewUnique(
        {{}, image, vk::ImageViewType::e2D, format, {}, kWholeColorImage});
}

void requireDrawableSize(const Vk& vk, vk::Extent2D size) {
    const vk::PhysicalDeviceLimits& limits = vk.properties.limits;
    const std::uint32_t width = std::min(limits.maxFramebufferWidth, limits.maxImageDimension2D);
    const std::uint32_t height = std::min(limits.maxFramebufferHeight, limits.maxImageDimension2D);
    if (size.width > width || size.height > height) {
        throw Error("{}x{} is past the limit of {}; give a --size up to {}x{}", size.width,
                    size.height, vk.deviceName(), width, height);
    }
}

GpuImage createImage(const Vk& vk, vk::Extent2D extent, vk::Format format,
                     vk::ImageUsageFlags usage) {
    const std::uint32_t limit = vk.properties.limits.maxImageDimension2D;
    if (extent.width == 0 || extent.height == 0 || extent.width > limit || extent.height > limit) {
        throw Error("an image of {}x{} is outside the limit of {}; use 1 to {} pixels a side",
                    extent.width, extent.height, vk.deviceName(), limit);
    }
    const vk::ImageCreateInfo info({}, vk::ImageType::e2D, format, vk::Extent3D(extent, 1), 1, 1,
                                   vk::SampleCountFlagBits::e1, vk::ImageTiling::eOptimal, usage);
    return createImage(vk, info, vk::ImageViewType::e2D, vk::ImageAspectFlagBits::eColor);
}

GpuImage createImage(const Vk& vk, const vk::ImageCreateInfo& info, vk::ImageViewType viewType,
                     vk::ImageAspectFlags aspect) {
    GpuImage result;
    result.extent = vk::Extent2D(info.extent.width, info.extent.height);
    result.format = info.format;
    result.image = vk.device->createImageUnique(info);
    result.memory =
        allocate(vk, vk.device->getImageMemoryRequirements(*result.image), Memory::Device).memory;
    vk.device->bindImageMemory(*result.image, *result.memory, 0);
    result.view = vk.device->createImageViewUnique(
        {{}, *result.image, viewType, info.format, {}, {aspect, 0, 1, 0, info.arrayLayers}});
    return result;
}

GpuImage createTexture(const Vk& vk, vk::Extent2D extent, vk::Format format, ByteView texels) {
    GpuImage texture =
        createImage(vk, extent, format,
                    vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst);
    const Buffer staging =
        createBuffer(vk, texels.size(), vk::BufferUsageFlagBits::eTransferSrc, Memory::Staging);
    staging.writeBytes(0, texels);
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        imageBarrier(cmd, *texture.image, use::kDiscard, use::kCopyTarget);
        cmd.copyBufferToImage(*staging.buffer, *texture.image, use::kCopyTarget.layout,
                              wholeImageCopy(extent));
        imageBarrier(cmd, *texture.image, use::kCopyTarget, use::kShaderRead);
    });
    return texture;
}

GpuImage createTexture(const Vk& vk, const Image& image) {
    return createTexture(vk, {image.width, image.height}, vk::Format::eR8G8B8A8Unorm,
                         bytesOf<Pixel>(image.pixels));
}

vk::UniqueSampler createSampler(const Vk& vk, vk::Filter filter,
                                vk::SamplerAddressMode addressMode) {
    vk::SamplerCreateInfo info({}, filter, filter, vk::SamplerMipmapMode::eNearest, addressMode,
                               addressMode, addressMode);
    return vk.device->createSamplerUnique(
        info.setBorderColor(vk::BorderColor::eFloatTransparentBlack));
}

Image readImage(const Vk& vk, const GpuImage& image, const Use& current) {
    const vk::DeviceSize size =
        vk::DeviceSize{image.extent.width} * image.extent.height * sizeof(Pixel);
    const Buffer staging =
        createBuffer(vk, size, vk::BufferUsageFlagBits::eTransferDst, Memory::Readback);
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        imageBarrier(cmd, *image.image, current, use::kCopySource);
        cmd.copyImageToBuffer(*image.image, use::kCopySource.layout, *staging.buffer,
                              wholeImageCopy(image.extent));
        imageBarrier(cmd, *image.image, use::kCopySource, current);
        memoryBarrier(cmd, use::kCopyTarget, use::kHostRead); // a fence alone does not do this
    });
    Image result(image.extent.width, image.extent.height);
    std::memcpy(result.pixels.data(), staging.mapped.data(), size);
    return result;
}

} // namespace vkmini
