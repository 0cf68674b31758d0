// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "base/bytes.hpp"
#include "spirv/number.hpp"

#include <optional>
#include <vector>

namespace vkconst {

using Shape = std::vector<std::uint64_t>;

struct NumberAt {
    std::uint64_t offset = 0;
    vkmini::Scalar type;
};

struct NumpyArray {
    std::optional<vkmini::Scalar> type; ///< absent for an array of structs
    Shape shape;
    vkmini::Bytes data;                ///< little-endian, and with the last index changing fastest
    std::vector<NumberAt> record = {}; ///< the numbers of one struct
    std::uint64_t recordBytes = 0;
};

bool isNpy(vkmini::ByteView file);
/// Throws for a damaged file, and for one whose numbers or order no shader could use.
NumpyArray decodeNpy(vkmini::Bytes file);
vkmini::Bytes encodeNpy(vkmini::Scalar type, const Shape& shape, vkmini::ByteView data);

/// Such as "float32".
std::string numpyName(vkmini::Scalar type);

} // namespace vkconst
