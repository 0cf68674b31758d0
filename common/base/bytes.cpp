#include "bytes.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace vkmini {

std::uint64_t hashBytes(ByteView bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace vkmini
