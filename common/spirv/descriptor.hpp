// What a shader reads and writes, besides its constants.
#pragma once

#include "member.hpp"

namespace vkmini {

/// The values are those of VkDescriptorType.
enum class DescriptorKind : std::uint32_t {
    Sampler = 0,
    CombinedImageSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
    InputAttachment = 10,
    AccelerationStructure = 1000150000,
    Unknown = 0x7fffffff,
};

/// As VkDescriptorType spells it, in lower case: "uniform_buffer".
std::string_view kindName(DescriptorKind kind);

struct ImageType {
    /// The values are those of SPIR-V's Dim.
    enum class Shape : std::uint32_t { Line, Plane, Volume, Cube, Rectangle, Buffer, Subpass };
    Shape shape = Shape::Plane;
    bool arrayed = false;
    bool multisampled = false;
    bool depth = false; ///< declared for comparisons; some compilers leave that open
    Scalar texel = {};
    std::uint32_t format = 0; ///< a SPIR-V Image Format; 0 if it names none
};

struct Descriptor {
    std::string name; ///< the variable's; empty for a block without an instance name
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    DescriptorKind kind = DescriptorKind::Unknown;
    std::uint32_t count = 1;  ///< 0 for a run-time array
    ConstantIds sizedBy = {}; ///< the constants that the count follows from
    bool readOnly = true;
    bool writeOnly = false;
    std::optional<Block> block = {};
    std::optional<ImageType> image = {};

    /// As GLSL spells it, such as "usampler2DArray"; for a buffer, the block's name.
    std::string typeName() const;
    /// Safe to print, and never empty: its name, its block's, or "SET:BINDING".
    std::string label() const;
    /// Whether `text` is its name, its block's, or "SET:BINDING".
    bool isCalled(std::string_view text) const;
};

/// An input or output of a stage. Built-ins are left out, and a struct is given as its members.
struct Varying {
    std::string name;
    std::uint32_t location = 0;
    std::uint32_t component = 0;
    std::uint32_t index = 0; ///< 1 for a fragment output that is a blend's second source
    std::uint32_t block = 0; ///< the id of its interface block, if that has a location of its own
    Member type = {};        ///< numbers only, and without the dimension for a primitive's vertices
    bool perPatch = false;
    bool perPrimitive = false;

    /// Its vectors: one for each column of each element.
    std::uint64_t vectors() const;
    /// Two for a vector of more than 16 bytes.
    std::uint32_t locationsPerVector() const {
        return type.rows * type.scalar.bytes() > 16 ? 2 : 1;
    }
};

} // namespace vkmini
