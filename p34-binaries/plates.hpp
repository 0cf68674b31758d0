// The scene: a pipeline for each plate, and shaders whose SPIR-V is loaded only when it is needed.
#pragma once

#include "vkmini.hpp"

// Sand on a plate that vibrates in two modes gathers where the plate is still.
inline const vkmini::Glsl kPlate{"plate.frag", vkmini::here(), R"(
#version 460
layout(constant_id = 0) const int M = 0;
layout(constant_id = 1) const int N = 0;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

float mode(int across, int down) {
    vec2 turns = fract(0.5 * vec2(across, down) * uv + 0.5) - 0.5;
    return cos(6.2831853 * turns.x) * cos(6.2831853 * turns.y);
}

void main() {
    float swing = mode(M, N) - mode(N, M);
    float sand = 1.0 / (1.0 + 30.0 * swing * swing);
    vec3 plate = vec3(0.05, 0.16, 0.2) + vec3(0.0, 0.05, 0.08) * swing;
    float inside = smoothstep(0.0, 0.06, 0.5 - max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    pixel = vec4(mix(plate, vec3(1.0, 0.85, 0.55), sand) * inside, 1.0);
}
)"};

constexpr int kMaxPlates = 256;
constexpr std::size_t kStageCount = 2;

class Modules {
public:
    explicit Modules(const vkmini::Vk& vk) : vk_(vk) {}

    /// Changes whenever the shader does. An engine would take its asset's hash.
    static vkmini::Bytes nameOf(std::size_t stage) {
        return vkmini::Bytes(vkmini::bytesOfValue(vkmini::hashBytes(sourceOf(stage).source)));
    }

    /// From any thread.
    vk::ShaderModule get(std::size_t stage) {
        const std::lock_guard lock(mutex_);
        if (!modules_[stage])
            modules_[stage] = vk_.shader(compile(sourceOf(stage), vkmini::userCacheFolder()));
        return *modules_[stage];
    }

    bool isLoaded(std::size_t stage) const { return static_cast<bool>(modules_[stage]); }

private:
    static const vkmini::Glsl& sourceOf(std::size_t stage) {
        return stage == 0 ? vkmini::kFullscreenTriangle : kPlate;
    }

    const vkmini::Vk& vk_;
    std::mutex mutex_;
    std::array<vk::UniqueShaderModule, kStageCount> modules_;
};

/// One plate's create info, whose stages have no modules at first. It points into itself.
class Plate {
public:
    Plate(int number, const vkmini::GraphicsDefaults& defaults, vk::PipelineLayout layout)
        : info_(defaults.createInfo(stages_, layout)) {
        int n = 2; // pairs with M below N, in order: 1,2; 1,3; 2,3; 1,4 ...
        for (; number >= n - 1; ++n) number -= n - 1;
        modes_ = {number + 1, n};
        constants_.setMapEntries(kEntries).setData<std::int32_t>(modes_);
    }
    Plate(const Plate&) = delete;
    Plate& operator=(const Plate&) = delete;
    ~Plate() = default;

    const vk::GraphicsPipelineCreateInfo& withoutModules() const { return info_; }
    const vk::GraphicsPipelineCreateInfo& with(Modules& modules) {
        for (std::size_t i = 0; i < kStageCount; ++i) stages_[i].module = modules.get(i);
        return info_;
    }

private:
    static constexpr std::array<vk::SpecializationMapEntry, 2> kEntries{{{0, 0, 4}, {1, 4, 4}}};

    std::array<std::int32_t, 2> modes_{};
    vk::SpecializationInfo constants_;
    std::array<vk::PipelineShaderStageCreateInfo, kStageCount> stages_{
        {{{}, vk::ShaderStageFlagBits::eVertex, {}, "main"},
         {{}, vk::ShaderStageFlagBits::eFragment, {}, "main", &constants_}}};
    vk::GraphicsPipelineCreateInfo info_;
};
