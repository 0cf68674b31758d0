// Compiling one stage to see how large it is. Nothing runs.
#pragma once

#include "engine/result.hpp"
#include "gpu/shader.hpp"

namespace vkconst {

class Meter {
public:
    /// With no device in `vk`, it measures only the SPIR-V.
    Meter(const vkmini::Vk& vk, bool withAssembly);

    /// From any thread, for a module with one entry point.
    /// Throws if the values are illegal, or the compiler refuses.
    Cost measure(const vkmini::Module& module, const vkmini::ConstantBits& values) const;

private:
    vk::UniquePipeline compile(const vkmini::Shader& shader, const vkmini::EntryPoint& entry,
                               const vkmini::ConstantBits& values) const;

    const vkmini::Vk& vk_;
    vk::PipelineCreateFlags flags_;
    std::uint32_t viewMask_ = 0; // with one view, gl_ViewIndex would fold
};

} // namespace vkconst
