#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <variant>

namespace vkmini {

/// A shader's scalar type.
struct Scalar {
    enum class Kind { Bool, Int, Uint, Float };
    Kind kind = Kind::Uint;
    std::uint32_t bits = 32; ///< a shader's bool is passed as a VkBool32

    std::uint32_t bytes() const { return bits / 8; }
    /// As GLSL spells it.
    std::string name() const;
    bool operator==(const Scalar&) const = default;
};

/// A value that remembers whether it was a bool, an integer or a real number.
struct Number {
    std::variant<bool, std::int64_t, std::uint64_t, double> value;

    template <class T>
        requires std::is_arithmetic_v<T>
    Number(T number) {
        if constexpr (std::same_as<T, bool>) {
            value = number;
        } else if constexpr (std::floating_point<T>) {
            value = static_cast<double>(number);
        } else if constexpr (std::is_signed_v<T>) {
            value = static_cast<std::int64_t>(number);
        } else {
            value = static_cast<std::uint64_t>(number);
        }
    }
};

/// The bits of `number` as a `type`. Throws for another kind of number, or one out of range.
std::uint64_t encodeNumber(Scalar type, const Number& number);
Number decodeNumber(Scalar type, std::uint64_t bits);

/// The shortest text that reads back as the same value of that type.
std::string numberText(Scalar type, std::uint64_t bits);

std::uint64_t truncateBits(std::uint64_t bits, std::uint32_t width);
std::int64_t signExtend(std::uint64_t bits, std::uint32_t width);

} // namespace vkmini
