#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vkmini {

using Spirv = std::vector<std::uint32_t>;

/// The values are those of VkShaderStageFlagBits.
enum class Stage : std::uint32_t {
    Unknown = 0,
    Vertex = 0x1,
    TessellationControl = 0x2,
    TessellationEvaluation = 0x4,
    Geometry = 0x8,
    Fragment = 0x10,
    Compute = 0x20,
    Task = 0x40,
    Mesh = 0x80,
    RayGeneration = 0x100,
    AnyHit = 0x200,
    ClosestHit = 0x400,
    Miss = 0x800,
    Intersection = 0x1000,
    Callable = 0x2000,
};

/// "vertex", "fragment" and so on.
std::string_view stageName(Stage stage);

/// From a stage's name or its file ending, such as "frag".
std::optional<Stage> stageNamed(std::string_view name);

/// From a name such as blur.comp, blur.cs or blur.comp.glsl.
std::optional<Stage> stageOfFile(std::string_view name);

Stage stageOfExecutionModel(std::uint32_t model);

std::vector<std::string> stageEndings();
/// All that stageNamed knows.
std::vector<std::string> stageNames();

} // namespace vkmini
