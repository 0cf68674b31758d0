// A stage that is made to match a reader's, so that the two give a pipeline.
#pragma once

#include "compile/glsl.hpp"
#include "spirv/descriptor.hpp"

namespace vkconst {

enum class Feed {
    /// Instance 0 has floats from 0 to 1 from the top left, the normal of a dome, and integers of
    /// 0. In
    /// the next three no two inputs are equal: they are like that, of both signs, and larger.
    Visible,
    Opaque, ///< all different and none constant, so that a driver cannot fold them across stages
};

/// A triangle over the whole target that feeds these inputs.
vkmini::Glsl vertexStageFor(const std::vector<vkmini::Varying>& inputs, Feed feed);

/// Reads all these outputs, so that a driver drops none.
vkmini::Glsl fragmentStageFor(const std::vector<vkmini::Varying>& outputs);

} // namespace vkconst
