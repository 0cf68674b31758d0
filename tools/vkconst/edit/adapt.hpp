// Changes that let a module run on its own, outside the program that it was written for.
#pragma once

#include "spirv/stage.hpp"

#include <map>

namespace vkconst {

/// The length that an array of descriptors gets if its own is open, or longer than twice this.
inline constexpr std::uint32_t kBindlessLength = 8;

/// - Only the entry point at `entryIndex` stays.
/// - A storage image that names no format gets one: using a format unnamed is optional for each.
/// - An input attachment becomes a texture that is read at the fragment's place.
/// - A bindless array gets kBindlessLength descriptors, and its indices wrap around.
/// - Variables that share a binding and cannot share a descriptor are moved apart.
vkmini::Spirv adapted(const vkmini::Spirv& spirv, std::size_t entryIndex);

/// The output that is a blend's second source becomes a plain one, so that it can be seen.
vkmini::Spirv withSecondSourceAt(const vkmini::Spirv& spirv, std::uint32_t location);

/// With these specialization constants' ids replaced.
vkmini::Spirv withConstantIds(const vkmini::Spirv& spirv,
                              const std::map<std::uint32_t, std::uint32_t>& changes);

} // namespace vkconst
