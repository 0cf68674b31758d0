#pragma once

#include "number.hpp"

#include <optional>
#include <set>
#include <vector>

namespace vkmini {

using ConstantIds = std::set<std::uint32_t>;

struct Dimension {
    std::uint32_t length = 0; ///< 0 for a run-time array
    std::uint32_t stride = 0;
    ConstantIds sizedBy = {}; ///< the constants that the length follows from

    bool operator==(const Dimension& other) const {
        return length == other.length && stride == other.stride;
    }
};

/// A member of a shader's block, or of a C++ struct that is to match one.
struct Member {
    enum class Kind { Number, Struct, Reference };

    std::string name = {};    ///< empty in a stripped module
    std::uint32_t offset = 0; ///< from the start of the struct that holds it
    /// Stride times length for an array or matrix; a struct's leaves out its tail padding.
    std::uint32_t size = 0;
    std::vector<Dimension> array = {}; ///< outermost first; the rest describes one element

    Kind kind = Kind::Number;
    Scalar scalar = {}; ///< a reference is a uint64_t
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    std::uint32_t matrixStride = 0;
    bool rowMajor = false;
    std::string structName = {}; ///< of a struct, or of what a reference points to
    std::vector<Member> members = {};
    std::optional<std::size_t> pointee = {}; ///< of a reference, in Reflection::referencedBlocks

    /// As GLSL spells it, such as "vec3[4]".
    std::string typeName() const;
    /// The array's dimensions, then the matrix's and the vector's, in the order of memory.
    std::vector<Dimension> dimensions() const;
    /// The bytes up to the end of its last scalar. Some layouts put the next member there.
    std::uint32_t extent() const;
};

/// A push constant, uniform or storage block.
struct Block {
    std::string name;
    std::uint32_t offset = 0; ///< of the lowest member
    std::uint32_t size = 0;   ///< from there to the highest member's end, not rounded
    std::vector<Member> members;
    /// Set if even the constants' defaults make its members overlap, or if it has no members
    /// because it is past a limit.
    std::string problem;

    /// Sets `offset` and `size` from the members.
    void measure();
    /// Its last member, if that is an array whose length is chosen at run time or by a constant.
    const Member* openEnd() const;

    /// Rounded outwards to multiples of 4, as a VkPushConstantRange must be.
    std::uint32_t rangeOffset() const { return offset / 4 * 4; }
    std::uint32_t rangeEnd() const { return (offset + size + 3) / 4 * 4; }
};

/// Its name as it is safe to print, or "_N" for member N if it has none.
std::string labelOf(const Member& member, std::size_t index);

/// The indices of `members`, from the lowest offset to the highest.
std::vector<std::size_t> inOffsetOrder(const std::vector<Member>& members);

} // namespace vkmini
