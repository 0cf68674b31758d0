#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace vkmini {

using Bytes = std::string;
using ByteView = std::string_view;

template <class T> ByteView bytesOf(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Padding would carry stray bytes into files and hashes, so T may have none.
template <class T> ByteView bytesOfValue(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    return bytesOf(std::span<const T>(&value, 1));
}

/// Moves sizeof(T) bytes off the front of `bytes`. False if there are too few.
template <class T> [[nodiscard]] bool takeValue(ByteView& bytes, T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (bytes.size() < sizeof(T)) return false;
    std::memcpy(&value, bytes.data(), sizeof(T));
    bytes.remove_prefix(sizeof(T));
    return true;
}

/// XXH3, 64 bits. It finds damage; it does not resist an adversary.
std::uint64_t hashBytes(ByteView bytes, std::uint64_t seed = 0);

template <class T> constexpr T roundUp(T value, T multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

} // namespace vkmini
