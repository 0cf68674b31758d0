// The formats that a shader's images can have, and pictures as their bytes.
#pragma once

#include "base/image.hpp"
#include "gpu/vulkan.hpp"
#include "spirv/descriptor.hpp"

namespace vkconst {

struct TexelFormat {
    enum class Coding { Float, Unorm, Snorm, Int, Uint };
    vk::Format format = vk::Format::eUndefined;
    std::uint32_t channels = 0;
    std::uint32_t bits = 0; ///< of a channel; 10 for the formats that are packed into 32
    Coding coding = Coding::Unorm;

    std::uint32_t bytes() const { return bits == 10 ? 4 : channels * bits / 8; }
    bool isInteger() const { return coding == Coding::Int || coding == Coding::Uint; }
};

inline constexpr TexelFormat kDepthFormat{vk::Format::eD16Unorm, 1, 16};

/// The one that the image declares, or else one that suits its type.
TexelFormat formatFor(const vkmini::ImageType& image);

/// A float channel takes 0 to 255 as 0 to 1, and an integer one as it is.
vkmini::Bytes encodeTexels(const vkmini::Image& picture, const TexelFormat& format);
vkmini::Image decodeTexels(vkmini::ByteView texels, const TexelFormat& format, std::uint32_t width,
                           std::uint32_t height);

/// Texels as a block that is one run-time array.
vkmini::Block layoutOf(const TexelFormat& format);

} // namespace vkconst
