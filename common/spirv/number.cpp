#include "number.hpp"

#include "../base/error.hpp"

#include <glm/gtc/packing.hpp>

#include <bit>
#include <cmath>
#include <utility>

namespace vkmini {
namespace {

template <class Integer> std::uint64_t encodeInteger(Scalar type, Integer value) {
    const bool isSigned = type.kind == Scalar::Kind::Int;
    const std::uint64_t highest = truncateBits(UINT64_MAX, type.bits - (isSigned ? 1 : 0));
    const std::int64_t lowest = isSigned ? -static_cast<std::int64_t>(highest) - 1 : 0;
    if (std::cmp_less(value, lowest) || std::cmp_greater(value, highest)) {
        throw Error("{} is outside the range of {}, {} to {}", value, type.name(), lowest, highest);
    }
    return truncateBits(static_cast<std::uint64_t>(value), type.bits);
}

std::uint64_t encodeReal(Scalar type, double value) {
    if (type.bits == 64) return std::bit_cast<std::uint64_t>(value);
    const auto narrow = static_cast<float>(value);
    const std::uint64_t bits =
        type.bits == 16 ? glm::packHalf1x16(narrow) : std::bit_cast<std::uint32_t>(narrow);
    const double kept = std::get<double>(decodeNumber(type, bits).value);
    if (std::isinf(kept) && !std::isinf(value))
        throw Error("{} is outside the range of {}", value, type.name());
    if (kept == 0 && value != 0)
        throw Error("{} is outside the range of {}: it would become 0", value, type.name());
    return bits;
}

} // namespace

std::string Scalar::name() const {
    if (kind == Kind::Bool) return "bool";
    if (kind == Kind::Float && bits == 64) return "double";
    const char* stem = kind == Kind::Float ? "float" : kind == Kind::Int ? "int" : "uint";
    return bits == 32 ? stem : fmt::format("{}{}_t", stem, bits);
}

std::uint64_t truncateBits(std::uint64_t bits, std::uint32_t width) {
    return width >= 64 ? bits : bits & ((std::uint64_t{1} << width) - 1);
}

std::int64_t signExtend(std::uint64_t bits, std::uint32_t width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

std::uint64_t encodeNumber(Scalar type, const Number& number) {
    using enum Scalar::Kind;
    return std::visit(
        [&]<class T>(T value) -> std::uint64_t {
            if constexpr (std::same_as<T, bool>) {
                if (type.kind == Bool) return value ? 1 : 0;
            } else if constexpr (std::same_as<T, double>) {
                if (type.kind == Float) return encodeReal(type, value);
            } else {
                if (type.kind == Int || type.kind == Uint) return encodeInteger(type, value);
            }
            throw Error("its type is {}, and {} is {}; give it {}", type.name(), value,
                        std::same_as<T, bool>     ? "a bool"
                        : std::same_as<T, double> ? "a real number"
                                                  : "an integer",
                        type.kind == Bool    ? "true or false"
                        : type.kind == Float ? "a real number, such as 1.0"
                                             : "an integer");
        },
        number.value);
}

Number decodeNumber(Scalar type, std::uint64_t bits) {
    if (type.kind == Scalar::Kind::Bool) return bits != 0;
    if (type.kind == Scalar::Kind::Int) return signExtend(bits, type.bits);
    if (type.kind == Scalar::Kind::Uint) return truncateBits(bits, type.bits);
    if (type.bits == 64) return std::bit_cast<double>(bits);
    if (type.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return glm::unpackHalf1x16(static_cast<std::uint16_t>(bits));
}

std::string numberText(Scalar type, std::uint64_t bits) {
    const Number number = decodeNumber(type, bits);
    if (type.kind == Scalar::Kind::Float && type.bits < 64) {
        return fmt::format("{}", static_cast<float>(std::get<double>(number.value)));
    }
    return std::visit([](auto value) { return fmt::format("{}", value); }, number.value);
}

} // namespace vkmini
