#pragma once

#include "spirv/number.hpp"
#include "spirv/stage.hpp"

#include <map>

namespace vkconst {

/// What the code does with a binding. Shaders often declare more than they do.
struct Usage {
    bool read = false;
    bool written = false;
    bool atomic = false;
    bool compared = false; ///< an image or sampler of a depth comparison
};

using Place = std::pair<std::uint32_t, std::uint32_t>; ///< set and binding

struct ModuleUsage {
    std::map<Place, Usage> bindings;
    bool hasAddresses = false;  ///< whether it may use buffer references
    bool castsIntegers = false; ///< to references
    bool castsPairs = false;    ///< the same for a uvec2
    /// The numbers behind such casts; plain words if they have several types.
    vkmini::Scalar castTo;
    bool hasAtomics = false;
    bool makesIntegers = false; ///< of floats, which may then index an array
    bool writesDepth = false;
    bool writesStencil = false;

    Usage of(Place place) const { return bindings.contains(place) ? bindings.at(place) : Usage{}; }
};

ModuleUsage usageOf(const vkmini::Spirv& spirv);

} // namespace vkconst
