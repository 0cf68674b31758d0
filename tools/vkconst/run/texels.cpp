#include "run/texels.hpp"

#include "base/error.hpp"
#include "input/values.hpp"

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
    if (format.bits == 10) return {Scalar::Kind::Uint, 32};
    const bool isSigned = format.coding == Int || format.coding == Snorm;
    return {format.coding == Float ? Scalar::Kind::Float
            : isSigned             ? Scalar::Kind::Int
                                   : Scalar::Kind::Uint,
            format.bits};
}

double largestOf(const TexelFormat& format) {
    return std::exp2(format.bits - (channelType(format).kind == Scalar::Kind::Int ? 1 : 0)) - 1;
}

/// What a channel holds where a picture has 255.
double fullScale(const TexelFormat& format) {
    return format.coding == Float ? 1 : format.isInteger() ? 255 : largestOf(format);
}

std::uint32_t pack(const vkmini::Pixel& pixel, TexelFormat::Coding coding) {
    const glm::vec4 levels(pixel[0], pixel[1], pixel[2], pixel[3]);
    if (coding == Uint)
        return glm::packU3x10_1x2(glm::min(glm::uvec4(levels), glm::uvec4(255, 255, 255, 3)));
    return coding == Float ? glm::packF2x11_1x10(glm::vec3(levels) / 255.0F)
                           : glm::packUnorm3x10_1x2(levels / 255.0F);
}

glm::vec4 unpack(std::uint32_t word, TexelFormat::Coding coding) {
    if (coding == Uint) return glm::unpackU3x10_1x2(word);
    return (coding == Float ? glm::vec4(glm::unpackF2x11_1x10(word), 1)
                            : glm::unpackUnorm3x10_1x2(word)) *
           255.0F;
}

std::uint8_t toByte(double level) {
    return level > 0 ? static_cast<std::uint8_t>(std::lround(std::min(level, 255.0)))
                     : 0; // NaN is 0
}

} // namespace

TexelFormat formatFor(const vkmini::ImageType& image) {
    const bool isBuffer = image.shape == vkmini::ImageType::Shape::Buffer;
    std::uint32_t format = image.format;
    if (format == spv::ImageFormatUnknown || format > kStorageFormats.size()) {
        format = isBuffer ? spv::ImageFormatRgba32f : spv::ImageFormatRgba8;
        if (image.texel.kind == Scalar::Kind::Int) format = spv::ImageFormatRgba32i;
        if (image.texel.kind == Scalar::Kind::Uint) format = spv::ImageFormatRgba32ui;
    }
    return kStorageFormats.at(format - 1);
}

vkmini::Bytes encodeTexels(const vkmini::Image& picture, const TexelFormat& format) {
    if (format.format == eR8G8B8A8Unorm)
        return vkmini::Bytes(vkmini::bytesOf<vkmini::Pixel>(picture.pixels));
    const Scalar type = channelType(format);
    std::array<std::uint64_t, 256> levels{};
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const double value = static_cast<double>(level) / 255 * fullScale(format);
        levels[level] = type.kind == Scalar::Kind::Float
                            ? encodeNumber(type, value)
                            : std::llround(std::min(value, largestOf(format)));
    }
    vkmini::Bytes bytes(picture.pixels.size() * format.bytes(), '\0');
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const vkmini::Pixel& pixel = picture.pixels[i];
        if (format.bits == 10) store(bytes, i * 4, type, pack(pixel, format.coding));
        for (std::size_t channel = 0; channel < format.channels && format.bits != 10; ++channel)
            store(bytes, (i * format.channels + channel) * type.bytes(), type,
                  levels[pixel[channel]]);
    }
    return bytes;
}

vkmini::Image decodeTexels(vkmini::ByteView texels, const TexelFormat& format, std::uint32_t width,
                           std::uint32_t height) {
    vkmini::Image picture(width, height, {0, 0, 0, 255});
    if (format.format == eR8G8B8A8Unorm) {
        std::memcpy(picture.pixels.data(), texels.data(),
                    picture.pixels.size() * sizeof(vkmini::Pixel));
        return picture;
    }
    const Scalar type = channelType(format);
    const double toLevel = 255 / fullScale(format);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        for (std::uint32_t channel = 0; channel < format.channels; ++channel) {
            picture.pixels[i][channel] = toByte(
                format.bits == 10
                    ? unpack(static_cast<std::uint32_t>(numberAt(texels, i * 4, type)),
                             format.coding)[static_cast<int>(channel)]
                    : numberAt(texels, (i * format.channels + channel) * type.bytes(), type) *
                          toLevel);
        }
    }
    return picture;
}

vkmini::Block layoutOf(const TexelFormat& format) {
    const vkmini::Member texels{.name = "texels",
                                .array = {{0, format.bytes()}},
                                .scalar = channelType(format),
                                .rows = format.bits == 10 ? 1 : format.channels};
    return {"", 0, 0, {texels}, ""};
}

} // namespace vkconst
