#pragma once

#include "program.hpp"

namespace vkmini {

/// A program's stages with their constants, checked against the shaders and the device. It is what
/// createPipeline hands to Vulkan, for those who create pipelines or shader objects themselves.
class Specialization {
public:
    Specialization(const Vk& vk, const Program& program, const Constants& constants);
    Specialization(const Specialization&) = delete;
    Specialization& operator=(const Specialization&) = delete;
    ~Specialization() = default;

    /// In the order of the program's shaders. They point into this object.
    std::span<const vk::PipelineShaderStageCreateInfo> stages() const& { return stages_; }
    void stages() const&& = delete;

private:
    struct StageData {
        std::vector<vk::SpecializationMapEntry> entries;
        std::vector<std::uint64_t> slots;
        vk::SpecializationInfo info;
    };

    Program program_;
    std::vector<StageData> data_;
    std::vector<vk::PipelineShaderStageCreateInfo> stages_;
};

} // namespace vkmini
