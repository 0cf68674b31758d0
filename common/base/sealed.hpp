#pragma once

#include "bytes.hpp"

#include <array>

namespace vkmini {

/// Tells one kind of sealed file from another.
struct SealFormat {
    std::array<char, 4> magic;
    std::uint32_t version;
};

/// Puts format, length and checksum in front of `content`.
Bytes seal(SealFormat format, ByteView content);

/// The content of a sealed file, as a view into it. Throws the reason if it is not whole.
ByteView unseal(SealFormat format, ByteView file);

} // namespace vkmini
