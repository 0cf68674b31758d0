// The formats that a shader's images can have, and pictures as their bytes.
#pragma once

#include "gpu/vulkan.hpp"
#include "plan/data_file.hpp"
#include "spirv/descriptor.hpp"

namespace vkconst {

struct TexelFormat {
    enum class Coding { Float, Unorm, Snorm, Int, Uint };
    vk::Format format = vk::Format::eUndefined;
    std::uint32_t channels = 0;
    std::uint32_t bits = 0; ///< of a channel; 10 for the formats that are packed into 32
    Coding coding = Coding::Unorm;

    bool isPacked() const { return bits == 10; }
    std::uint32_t bytes() const { return isPacked() ? 4 : channels * bits / 8; }
    /// What a channel holds for white.
    double white() const;
    bool isInteger() const { return coding == Coding::Int || coding == Coding::Uint; }
};

inline constexpr TexelFormat kComparedDepth{vk::Format::eD16Unorm, 1, 16};
inline constexpr TexelFormat kHalfFloats{vk::Format::eR16G16B16A16Sfloat, 4, 16,
                                         TexelFormat::Coding::Float};
inline constexpr TexelFormat kWrittenDepth{vk::Format::eD32Sfloat, 1, 32,
                                           TexelFormat::Coding::Float};

/// Four channels that hold any 32-bit number of this kind.
TexelFormat widestFormatFor(vkmini::Scalar type);
/// The one that the image declares, or else one that holds the picture's samples, if it has one.
TexelFormat formatFor(const vkmini::ImageType& image, const Picture* picture = nullptr);

/// An integer channel takes a sample as it is; any other takes it as a share of white.
/// Throws if an integer does not fit.
vkmini::Bytes encodeTexels(const Picture& picture, const TexelFormat& format);
/// With 8 bits a channel, and clipped to black and white.
vkmini::Image decodeTexels(vkmini::ByteView texels, const TexelFormat& format, std::uint32_t width,
                           std::uint32_t height);

/// Texels as a block that is one run-time array. Only the first `channels` count.
vkmini::Block layoutOf(const TexelFormat& format, std::uint32_t channels = 4);

} // namespace vkconst
