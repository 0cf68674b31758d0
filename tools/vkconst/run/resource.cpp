#include "run/resource.hpp"

namespace vkconst {
namespace {

using Shape = vkmini::ImageType::Shape;
using BufferUsage = vk::BufferUsageFlagBits;
using vkmini::use::kAny;

vk::ImageCreateInfo createInfoFor(const ImageShape& image) {
    using enum vk::ImageType;
    const Shape shape = image.type.shape;
    return {
        shape == Shape::Cube ? vk::ImageCreateFlagBits::eCubeCompatible : vk::ImageCreateFlags{},
        shape == Shape::Line     ? e1D
        : shape == Shape::Volume ? e3D
                                 : e2D,
        image.format.format,
        image.extent,
        1,
        image.layers,
        image.type.multisampled ? vk::SampleCountFlagBits::e4 : vk::SampleCountFlagBits::e1,
        vk::ImageTiling::eOptimal,
        image.usage | vk::ImageUsageFlagBits::eTransferSrc | vk::ImageUsageFlagBits::eTransferDst};
}

vk::ImageViewType viewTypeFor(const vkmini::ImageType& type) {
    using enum vk::ImageViewType;
    switch (type.shape) {
    case Shape::Line: return type.arrayed ? e1DArray : e1D;
    case Shape::Volume: return e3D;
    case Shape::Cube: return type.arrayed ? eCubeArray : eCube;
    default: return type.arrayed ? e2DArray : e2D;
    }
}

std::uint64_t inWholeWords(std::uint64_t size) {
    return vkmini::roundUp<std::uint64_t>(size, 4);
}

vkmini::Buffer staged(const vkmini::Vk& vk, vkmini::ByteView bytes) {
    vkmini::Buffer staging = createBuffer(vk, inWholeWords(bytes.size()), BufferUsage::eTransferSrc,
                                          vkmini::Memory::Staging);
    staging.write(staging.mapped.size() - 4, 0U);
    staging.writeBytes(0, bytes);
    return staging;
}

} // namespace

std::string ImageShape::problemOn(const vkmini::Vk& vk) const {
    const vk::ImageCreateInfo info = createInfoFor(*this);
    vk::ImageFormatProperties most;
    const vk::Result result = vk.phys.getImageFormatProperties(
        info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
    if (result != vk::Result::eSuccess || !(most.sampleCounts & info.samples))
        return fmt::format("{} has no such image in {}", vk.deviceName(),
                           vk::to_string(info.format));
    if (extent.width > most.maxExtent.width || extent.height > most.maxExtent.height) {
        return fmt::format("{}x{} is past the limit of {}, {}x{}", extent.width, extent.height,
                           vk.deviceName(), most.maxExtent.width, most.maxExtent.height);
    }
    return {};
}

std::uint64_t ImageShape::bytes() const {
    return std::uint64_t{extent.width} * extent.height * extent.depth * layers * format.bytes();
}

vkmini::Buffer createScratchBuffer(const vkmini::Vk& vk, std::uint64_t size,
                                   vk::BufferUsageFlags more) {
    return createBuffer(vk, inWholeWords(size),
                        more | BufferUsage::eStorageBuffer | BufferUsage::eTransferSrc |
                            BufferUsage::eTransferDst,
                        vkmini::Memory::Device);
}

vkmini::Buffer uploaded(const vkmini::Vk& vk, vkmini::ByteView bytes) {
    vkmini::Buffer buffer = createScratchBuffer(vk, bytes.size());
    const vkmini::Buffer staging = staged(vk, bytes);
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        cmd.copyBuffer(*staging.buffer, *buffer.buffer,
                       vk::BufferCopy(0, 0, staging.mapped.size()));
        vkmini::memoryBarrier(cmd, kAny, kAny);
    });
    return buffer;
}

void Resource::create(const vkmini::Vk& vk, vk::BufferUsageFlags bufferUsage, vk::Format texels) {
    if (image) {
        size = image->bytes();
        layout = layoutOf(image->format);
        image_ = createImage(vk, createInfoFor(*image), viewTypeFor(image->type),
                             imageRange().aspectMask);
    }
    buffer_ = createScratchBuffer(vk, size, bufferUsage);
    if (texels != vk::Format::eUndefined)
        texels_ = vk.device->createBufferViewUnique({{}, *buffer_.buffer, texels, 0, size});
}

vkmini::Use Resource::imageUse() const {
    using enum vk::ImageUsageFlagBits;
    const vk::ImageUsageFlagBits how = image ? image->usage : eSampled;
    return vkmini::use::anyIn(how == eStorage           ? vk::ImageLayout::eGeneral
                              : how == eColorAttachment ? vk::ImageLayout::eColorAttachmentOptimal
                                                        : vk::ImageLayout::eShaderReadOnlyOptimal);
}

vk::ImageSubresourceRange Resource::imageRange() const {
    const bool isDepth = image && image->format.format == kDepthFormat.format;
    return {isDepth ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor, 0, 1, 0,
            image ? image->layers : 1};
}

vk::BufferImageCopy Resource::imageCopy() const {
    const vk::ImageSubresourceRange range = imageRange();
    return {0,  0,
            0,  {range.aspectMask, 0, 0, range.layerCount},
            {}, image ? image->extent : vk::Extent3D()};
}

void Resource::copyFrom(vk::CommandBuffer cmd, vk::Buffer source) const {
    using vkmini::use::kCopyTarget;
    vkmini::memoryBarrier(cmd, kAny, kAny);
    if (!image) {
        cmd.copyBuffer(source, *buffer_.buffer, vk::BufferCopy(0, 0, inWholeWords(size)));
        vkmini::memoryBarrier(cmd, kAny, kAny);
        return;
    }
    imageBarrier(cmd, *image_.image, vkmini::use::kDiscard, kCopyTarget, imageRange());
    if (image->type.multisampled) { // nothing can be copied into one
        const auto color = image->format.isInteger()
                               ? vk::ClearColorValue(std::array{1, 1, 1, 1})
                               : vk::ClearColorValue(std::array{0.8F, 0.6F, 0.4F, 1.0F});
        cmd.clearColorImage(*image_.image, kCopyTarget.layout, color, imageRange());
    } else {
        cmd.copyBufferToImage(source, *image_.image, kCopyTarget.layout, imageCopy());
    }
    imageBarrier(cmd, *image_.image, kCopyTarget, imageUse(), imageRange());
}

void Resource::fill(const vkmini::Vk& vk, vkmini::ByteView bytes) {
    const vkmini::Buffer staging = staged(vk, bytes);
    if (writable) initial_ = createScratchBuffer(vk, size);
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        if (writable)
            cmd.copyBuffer(*staging.buffer, *initial_.buffer,
                           vk::BufferCopy(0, 0, inWholeWords(size)));
        copyFrom(cmd, *staging.buffer);
    });
}

void Resource::reset(vk::CommandBuffer cmd) const {
    if (writable) copyFrom(cmd, *initial_.buffer);
}

void Resource::fetch(vk::CommandBuffer cmd) const {
    using vkmini::use::kCopySource;
    vkmini::memoryBarrier(cmd, kAny, kAny);
    if (!image) return;
    imageBarrier(cmd, *image_.image, imageUse(), kCopySource, imageRange());
    cmd.copyImageToBuffer(*image_.image, kCopySource.layout, *buffer_.buffer, imageCopy());
    imageBarrier(cmd, *image_.image, kCopySource, imageUse(), imageRange());
    vkmini::memoryBarrier(cmd, kAny, kAny);
}

vkmini::Bytes Resource::read(const vkmini::Vk& vk) const {
    if (!canBeRead()) throw vkmini::Error("'{}' is multisampled, and cannot be read back", label);
    const vkmini::Buffer staging =
        createBuffer(vk, size, BufferUsage::eTransferDst, vkmini::Memory::Readback);
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        fetch(cmd);
        cmd.copyBuffer(*buffer_.buffer, *staging.buffer, vk::BufferCopy(0, 0, size));
        vkmini::memoryBarrier(cmd, kAny, vkmini::use::kHostRead);
    });
    return vkmini::Bytes(vkmini::bytesOf<std::byte>(staging.mapped));
}

vkmini::Image Resource::picture(const vkmini::Vk& vk) const {
    if (!image)
        throw vkmini::Error("'{}' is a buffer; give it a file that is no .png or .ppm", label);
    return decodeTexels(read(vk), image->format, image->extent.width, image->extent.height);
}

vkmini::Binding Resource::binding(std::uint32_t number, vkmini::DescriptorKind kind,
                                  vk::Sampler sampler) const {
    return {number,
            static_cast<vk::DescriptorType>(kind),
            {sampler, *image_.view, imageUse().layout},
            {*buffer_.buffer, 0, inWholeWords(size)},
            *texels_};
}

} // namespace vkconst
