// Making a whole pipeline around one stage, to run it or only to measure it.
#pragma once

#include "edit/partner_stage.hpp"
#include "gpu/pipeline.hpp"

namespace vkconst {

/// What a graphics pipeline draws into.
struct Attachments {
    struct Color {
        vk::Format format = vk::Format::eUndefined;
        std::uint32_t channels = 0; ///< the rest would be undefined, so they are masked
    };
    std::vector<Color> colors; ///< by location
    vk::Format depth = vk::Format::eUndefined;
    std::uint32_t viewMask = 0;
};

struct Assembly {
    Attachments attachments;
    vkmini::VertexBuffers vertices = {};
    vk::PipelineCreateFlags flags = {};
    bool isRobust = true; ///< false needs pipelineRobustness
};

/// The shader, with a made-up stage before or after it if a pipeline needs one. Constants may size
/// the inputs and outputs, so `entry` is the variant's.
vkmini::Program programAround(const vkmini::Vk& vk, const vkmini::Shader& shader,
                              const vkmini::EntryPoint& entry, const vkmini::Constants& constants,
                              Feed feed);

vk::UniquePipeline assemble(const vkmini::Vk& vk, const vkmini::Program& program,
                            const vkmini::Constants& constants, const Assembly& how);

} // namespace vkconst
