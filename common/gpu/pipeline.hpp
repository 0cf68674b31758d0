#pragma once

#include "graphics_defaults.hpp"
#include "specialization.hpp"

namespace vkmini {

struct PipelineDescriptor {
    Program program;
    Constants constants = {};
    RenderOptions options = {}; ///< not used by a compute program
    VertexBuffers vertices = {};

    /// Equal for equal descriptors, however their constants were named or ordered.
    /// Throws if the constants do not fit the program.
    Bytes key() const;
    bool operator==(const PipelineDescriptor& other) const { return key() == other.key(); }
};

/// A graphics or compute pipeline. The constants are checked against shaders and device first.
/// Null if `flags` forbid compiling and a compile is needed.
vk::UniquePipeline createPipeline(const Vk& vk, const PipelineDescriptor& descriptor,
                                  vk::PipelineCache cache = {}, vk::PipelineCreateFlags flags = {});

/// Lavapipe keeps a compiler's state with each pipeline, and crashes when memory runs out. So a
/// program that will make thousands asks first. Throws if there is no room.
void requireRoomForPipelines(const Vk& vk, std::size_t count);

} // namespace vkmini

template <> struct std::hash<vkmini::PipelineDescriptor> {
    std::size_t operator()(const vkmini::PipelineDescriptor& descriptor) const {
        return vkmini::hashBytes(descriptor.key());
    }
};
