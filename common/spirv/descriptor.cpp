#include "descriptor.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <array>

namespace vkmini {

std::string_view kindName(DescriptorKind kind) {
    using enum DescriptorKind;
    switch (kind) {
    case Sampler: return "sampler";
    case CombinedImageSampler: return "combined_image_sampler";
    case SampledImage: return "sampled_image";
    case StorageImage: return "storage_image";
    case UniformTexelBuffer: return "uniform_texel_buffer";
    case StorageTexelBuffer: return "storage_texel_buffer";
    case UniformBuffer: return "uniform_buffer";
    case StorageBuffer: return "storage_buffer";
    case InputAttachment: return "input_attachment";
    case AccelerationStructure: return "acceleration_structure";
    default: return "unknown";
    }
}

std::string Descriptor::typeName() const {
    if (block) return block->name.empty() ? "block" : block->name;
    if (!image) return std::string(kindName(kind));
    constexpr std::array kShapes{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
    using enum DescriptorKind;
    const Scalar::Kind texel = image->texel.kind;
    return fmt::format("{}{}{}{}{}{}",
                       texel == Scalar::Kind::Float ? ""
                       : texel == Scalar::Kind::Int ? "i"
                                                    : "u",
                       kind == CombinedImageSampler                         ? "sampler"
                       : kind == InputAttachment                            ? "subpassInput"
                       : kind == StorageImage || kind == StorageTexelBuffer ? "image"
                                                                            : "texture",
                       kShapes.at(std::to_underlying(image->shape)),
                       image->multisampled ? "MS" : "", image->arrayed ? "Array" : "",
                       image->depth && kind == CombinedImageSampler ? "Shadow" : "");
}

std::string Descriptor::label() const {
    if (!name.empty()) return printable(name);
    return block && !block->name.empty() ? printable(block->name)
                                         : fmt::format("{}:{}", set, binding);
}

bool Descriptor::isCalled(std::string_view text) const {
    return !text.empty() && (text == name || (block && text == block->name) ||
                             text == fmt::format("{}:{}", set, binding));
}

std::uint64_t Varying::vectors() const {
    std::uint64_t count = type.columns;
    for (const Dimension& dimension : type.array)
        count = std::min<std::uint64_t>(count * dimension.length, UINT32_MAX);
    return count;
}

} // namespace vkmini
