// Compiling one stage to see how large it is. Nothing runs.
#pragma once

#include "gpu/compiler.hpp"
#include "gpu/shader.hpp"

namespace vkconst {

struct Cost {
    std::string skippedFor; ///< empty if it compiled
    std::vector<vkmini::Statistic> statistics;
    std::string assembly;
    std::size_t spirvBytes = 0; ///< of the folded module
    std::uint64_t spirvHash = 0;
};

class Meter {
public:
    /// With no device in `vk`, it measures only the SPIR-V.
    Meter(const vkmini::Vk& vk, const vkmini::EntryPoint& entry, bool withAssembly);

    /// From any thread. Throws if the values are illegal, or the compiler refuses.
    Cost measure(const vkmini::Module& module, const vkmini::ConstantBits& values) const;

private:
    vk::UniquePipeline compile(const vkmini::Shader& shader, const vkmini::EntryPoint& entry,
                               const vkmini::Constants& constants) const;

    const vkmini::Vk& vk_;
    std::string entryName_;
    vk::PipelineCreateFlags flags_;
    std::uint32_t viewMask_ = 0; // with one view, gl_ViewIndex would fold
};

} // namespace vkconst
