// The files that hold a buffer's bytes or an image's samples, checked against the shader's types.
#pragma once

#include "base/image.hpp"
#include "plan/fields.hpp"
#include "plan/npy.hpp"

namespace vkconst {

inline constexpr std::uint64_t kMostDataBytes = 4096 * std::uint64_t{vkmini::kMiB};

/// What a file's numbers are for.
struct Destination {
    std::string label;
    vkmini::Block layout; ///< with no members if the types are not known
    Shape pixels = {};    ///< of an image, rows before columns; empty for a buffer
};

/// From a .npy file, or from raw bytes that do not look like something else.
vkmini::Bytes loadData(const vkmini::Path& file, const Destination& destination);
/// As .npy if the name says so, and else raw.
void saveData(const vkmini::Path& file, const Destination& source, vkmini::ByteView bytes);

/// An image's samples, as they were stored.
struct Picture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 4;
    vkmini::Scalar type = {vkmini::Scalar::Kind::Uint, 8};
    double white = UINT8_MAX; ///< the sample that stands for 1
    vkmini::Bytes samples;
    bool hasAlpha = true;

    explicit Picture(const vkmini::Image& image);
    /// From a PNG, a PPM or a .npy file.
    explicit Picture(const vkmini::Path& file);
};

} // namespace vkconst
