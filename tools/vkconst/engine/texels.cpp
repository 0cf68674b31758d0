#include "engine/texels.hpp"

#include "base/error.hpp"
#include "plan/values.hpp"

#include <glm/gtc/packing.hpp>
#include <spirv/unified1/spirv.hpp>

#include <cmath>

namespace vkconst {
namespace {

using vkmini::Scalar;
using enum TexelFormat::Coding;
using enum vk::Format;

// In the order of SPIR-V's Image Format, from 1.
constexpr auto kStorageFormats = std::to_array<TexelFormat>({
    {eR32G32B32A32Sfloat, 4, 32, Float},
    {eR16G16B16A16Sfloat, 4, 16, Float},
    {eR32Sfloat, 1, 32, Float},
    {eR8G8B8A8Unorm, 4, 8, Unorm},
    {eR8G8B8A8Snorm, 4, 8, Snorm},
    {eR32G32Sfloat, 2, 32, Float},
    {eR16G16Sfloat, 2, 16, Float},
    {eB10G11R11UfloatPack32, 3, 10, Float},
    {eR16Sfloat, 1, 16, Float},
    {eR16G16B16A16Unorm, 4, 16, Unorm},
    {eA2B10G10R10UnormPack32, 4, 10, Unorm},
    {eR16G16Unorm, 2, 16, Unorm},
    {eR8G8Unorm, 2, 8, Unorm},
    {eR16Unorm, 1, 16, Unorm},
    {eR8Unorm, 1, 8, Unorm},
    {eR16G16B16A16Snorm, 4, 16, Snorm},
    {eR16G16Snorm, 2, 16, Snorm},
    {eR8G8Snorm, 2, 8, Snorm},
    {eR16Snorm, 1, 16, Snorm},
    {eR8Snorm, 1, 8, Snorm},
    {eR32G32B32A32Sint, 4, 32, Int},
    {eR16G16B16A16Sint, 4, 16, Int},
    {eR8G8B8A8Sint, 4, 8, Int},
    {eR32Sint, 1, 32, Int},
    {eR32G32Sint, 2, 32, Int},
    {eR16G16Sint, 2, 16, Int},
    {eR8G8Sint, 2, 8, Int},
    {eR16Sint, 1, 16, Int},
    {eR8Sint, 1, 8, Int},
    {eR32G32B32A32Uint, 4, 32, Uint},
    {eR16G16B16A16Uint, 4, 16, Uint},
    {eR8G8B8A8Uint, 4, 8, Uint},
    {eR32Uint, 1, 32, Uint},
    {eA2B10G10R10UintPack32, 4, 10, Uint},
    {eR32G32Uint, 2, 32, Uint},
    {eR16G16Uint, 2, 16, Uint},
    {eR8G8Uint, 2, 8, Uint},
    {eR16Uint, 1, 16, Uint},
    {eR8Uint, 1, 8, Uint},
    {eR64Uint, 1, 64, Uint},
    {eR64Sint, 1, 64, Int},
});

Scalar channelType(const TexelFormat& format) {
    if (format.isPacked()) return {Scalar::Kind::Uint, 32};
    const bool isSigned = format.coding == Int || format.coding == Snorm;
    return {format.coding == Float ? Scalar::Kind::Float
            : isSigned             ? Scalar::Kind::Int
                                   : Scalar::Kind::Uint,
            format.bits};
}

double largestOf(const TexelFormat& format) {
    return std::exp2(format.bits - (channelType(format).kind == Scalar::Kind::Int ? 1 : 0)) - 1;
}

/// Of a format that is not packed.
std::uint64_t encodeChannel(double sample, double white, const TexelFormat& format) {
    const Scalar type = channelType(format);
    if (format.coding == Float) return encodeNumber(type, sample / white);
    const double largest = largestOf(format);
    const bool isSigned = type.kind == Scalar::Kind::Int;
    if (!format.isInteger())
        return std::llround(std::clamp(sample / white, isSigned ? -1.0 : 0.0, 1.0) * largest);
    if (sample != std::trunc(sample) || sample > largest || sample < (isSigned ? -largest - 1 : 0))
        throw vkmini::Error("its sample {} does not fit {}", sample, vk::to_string(format.format));
    return std::llround(sample);
}

std::uint32_t pack(glm::vec4 samples, double white, TexelFormat::Coding coding) {
    if (coding == Uint)
        return glm::packU3x10_1x2(glm::min(glm::uvec4(samples), glm::uvec4(1023, 1023, 1023, 3)));
    samples /= static_cast<float>(white);
    return coding == Float ? glm::packF2x11_1x10(glm::vec3(samples))
                           : glm::packUnorm3x10_1x2(samples);
}

glm::vec4 unpack(std::uint32_t word, TexelFormat::Coding coding) {
    if (coding == Uint) return glm::unpackU3x10_1x2(word);
    return (coding == Float ? glm::vec4(glm::unpackF2x11_1x10(word), 1)
                            : glm::unpackUnorm3x10_1x2(word)) *
           255.0F;
}

template <class Real> std::uint8_t toByte(Real level) {
    return static_cast<std::uint8_t>(
        std::min<Real>(std::max<Real>(0, level + Real{0.5}), UINT8_MAX)); // NaN is 0
}

} // namespace

double TexelFormat::white() const {
    return coding == Float ? 1 : isInteger() ? UINT8_MAX : largestOf(*this);
}

TexelFormat widestFormatFor(Scalar type) {
    const std::uint32_t format = type.kind == Scalar::Kind::Int    ? spv::ImageFormatRgba32i
                                 : type.kind == Scalar::Kind::Uint ? spv::ImageFormatRgba32ui
                                                                   : spv::ImageFormatRgba32f;
    return kStorageFormats.at(format - 1);
}

TexelFormat formatFor(const vkmini::ImageType& image, const Picture* picture) {
    if (image.format != spv::ImageFormatUnknown && image.format <= kStorageFormats.size())
        return kStorageFormats.at(image.format - 1);
    const bool hasBytes = picture == nullptr || picture->white == UINT8_MAX;
    if (hasBytes && image.texel.kind == Scalar::Kind::Float &&
        image.shape != vkmini::ImageType::Shape::Buffer)
        return kStorageFormats.at(spv::ImageFormatRgba8 - 1);
    return widestFormatFor(image.texel);
}

vkmini::Bytes encodeTexels(const Picture& picture, const TexelFormat& format) {
    constexpr int kAlpha = 3;
    if (format.format == eR8G8B8A8Unorm && picture.type.bits == 8 && picture.white == UINT8_MAX &&
        picture.channels == 4)
        return picture.samples;
    const Scalar type = channelType(format);
    // An opaque picture's alpha may be more than an integer channel holds.
    const double opaque =
        format.isInteger() ? std::min(picture.white, largestOf(format)) : picture.white;
    const auto sampleAt = [&](std::size_t pixel, std::uint32_t channel) {
        if (channel >= picture.channels) return channel == kAlpha ? opaque : 0;
        const std::size_t offset = (pixel * picture.channels + channel) * picture.type.bytes();
        const double sample = numberAt(picture.samples, offset, picture.type);
        return channel == kAlpha && sample == picture.white ? opaque : sample;
    };
    const std::size_t pixels = std::size_t{picture.width} * picture.height;
    vkmini::Bytes bytes(pixels * format.bytes(), '\0');
    std::array<std::optional<std::uint64_t>, UINT8_MAX + 1>
        known; // most pictures have only these samples
    const auto encoded = [&](double sample) {
        if (picture.type != Scalar{Scalar::Kind::Uint, 8})
            return encodeChannel(sample, picture.white, format);
        std::optional<std::uint64_t>& bits = known.at(static_cast<std::size_t>(sample));
        return bits ? *bits : bits.emplace(encodeChannel(sample, picture.white, format));
    };
    for (std::size_t i = 0; i < pixels; ++i) {
        if (format.isPacked()) {
            const glm::vec4 samples(sampleAt(i, 0), sampleAt(i, 1), sampleAt(i, 2), sampleAt(i, 3));
            store(bytes, i * format.bytes(), type, pack(samples, picture.white, format.coding));
            continue;
        }
        for (std::uint32_t channel = 0; channel < format.channels; ++channel)
            store(bytes, (i * format.channels + channel) * type.bytes(), type,
                  encoded(sampleAt(i, channel)));
    }
    return bytes;
}

vkmini::Image decodeTexels(vkmini::ByteView texels, const TexelFormat& format, std::uint32_t width,
                           std::uint32_t height) {
    vkmini::Image picture(width, height, {0, 0, 0, 255});
    if (format.format == eR32G32B32A32Sfloat) { // the usual one, in a loop that compilers vectorize
        const auto* from = reinterpret_cast<const float*>(texels.data());
        auto* to = reinterpret_cast<std::uint8_t*>(picture.pixels.data());
        std::transform(from, from + picture.pixels.size() * 4, to,
                       [](float value) { return toByte(value * UINT8_MAX); });
        return picture;
    }
    const Scalar type = channelType(format);
    const double toLevel = UINT8_MAX / format.white();
    for (std::size_t i = 0, offset = 0; i < picture.pixels.size(); ++i, offset += format.bytes()) {
        for (std::uint32_t channel = 0; channel < format.channels; ++channel) {
            picture.pixels[i][channel] =
                toByte(format.isPacked()
                           ? unpack(static_cast<std::uint32_t>(bitsAt(texels, offset, type)),
                                    format.coding)[static_cast<int>(channel)]
                           : numberAt(texels, offset + std::size_t{channel} * type.bytes(), type) *
                                 toLevel);
        }
    }
    return picture;
}

vkmini::Block layoutOf(const TexelFormat& format, std::uint32_t channels) {
    return arrayOf("texels", channelType(format),
                   format.isPacked() ? 1 : std::min(channels, format.channels), format.bytes());
}

} // namespace vkconst
