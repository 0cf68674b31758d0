// Where the numbers of a buffer lie, member by member.
#pragma once

#include "base/bytes.hpp"
#include "spirv/member.hpp"

#include <bit>

namespace vkconst {

/// All the numbers that one innermost member has, in every element of the arrays around it.
struct Field {
    std::string path;                   ///< such as "cells[].near"
    vkmini::Member member;              ///< that one, as if it were no array and lay at offset 0
    std::vector<std::uint64_t> offsets; ///< in the first element of the outermost array
    std::uint64_t stride = 0;           ///< of that array; 0 if there is none
    std::uint64_t elements = 1;
    std::uint32_t outermost = 0; ///< which of the block's members it is, or lies in

    vkmini::Scalar type() const { return member.scalar; }
    std::uint64_t size() const { return elements * offsets.size(); }
    std::uint64_t offsetOf(std::uint64_t number) const {
        return number / offsets.size() * stride + offsets[number % offsets.size()];
    }

    /// Calls visit(offset, element, index), with the index into `offsets`.
    template <class Visit> void forEach(Visit&& visit) const {
        for (std::uint64_t element = 0; element < elements; ++element) {
            for (std::size_t i = 0; i < offsets.size(); ++i)
                visit(element * stride + offsets[i], element, i);
        }
    }
};

/// An array that ends the block runs to the end of the `size` bytes. Padding is in no field.
std::vector<Field> fieldsOf(const vkmini::Block& block, std::uint64_t size);

/// A block that is one run-time array, with `count` numbers at the start of each element.
vkmini::Block arrayOf(const std::string& name, vkmini::Scalar type, std::uint32_t count,
                      std::uint32_t stride);

/// `bytes` must reach that far.
inline std::uint64_t bitsAt(vkmini::ByteView bytes, std::uint64_t offset, vkmini::Scalar type) {
    const auto load = [&](auto bits) -> std::uint64_t {
        std::memcpy(&bits, &bytes[offset], sizeof bits);
        return bits;
    };
    if (type.bits == 32) return load(std::uint32_t{});
    if (type.bits == 64) return load(std::uint64_t{});
    return type.bits == 16 ? load(std::uint16_t{}) : load(std::uint8_t{});
}

inline constexpr vkmini::Scalar kFloat{vkmini::Scalar::Kind::Float, 32};

inline double valueOf(std::uint64_t bits, vkmini::Scalar type) {
    if (type == kFloat) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::visit([](auto value) { return static_cast<double>(value); },
                      decodeNumber(type, bits).value);
}

inline double numberAt(vkmini::ByteView bytes, std::uint64_t offset, vkmini::Scalar type) {
    return valueOf(bitsAt(bytes, offset, type), type);
}

} // namespace vkconst
