#include "stage.hpp"

#include "../base/files.hpp"
#include "../base/text.hpp"

#include <spirv/unified1/spirv.hpp>

#include <array>

namespace vkmini {
namespace {

struct StageSpelling {
    Stage stage;
    std::string_view ending;
    std::string_view name;
    spv::ExecutionModel model;
};

constexpr auto kStageSpellings = std::to_array<StageSpelling>({
    {Stage::Vertex, "vert", "vertex", spv::ExecutionModelVertex},
    {Stage::TessellationControl, "tesc", "tessellation_control",
     spv::ExecutionModelTessellationControl},
    {Stage::TessellationEvaluation, "tese", "tessellation_evaluation",
     spv::ExecutionModelTessellationEvaluation},
    {Stage::Geometry, "geom", "geometry", spv::ExecutionModelGeometry},
    {Stage::Fragment, "frag", "fragment", spv::ExecutionModelFragment},
    {Stage::Compute, "comp", "compute", spv::ExecutionModelGLCompute},
    {Stage::Task, "task", "task", spv::ExecutionModelTaskEXT},
    {Stage::Mesh, "mesh", "mesh", spv::ExecutionModelMeshEXT},
    {Stage::RayGeneration, "rgen", "ray_generation", spv::ExecutionModelRayGenerationKHR},
    {Stage::AnyHit, "rahit", "any_hit", spv::ExecutionModelAnyHitKHR},
    {Stage::ClosestHit, "rchit", "closest_hit", spv::ExecutionModelClosestHitKHR},
    {Stage::Miss, "rmiss", "miss", spv::ExecutionModelMissKHR},
    {Stage::Intersection, "rint", "intersection", spv::ExecutionModelIntersectionKHR},
    {Stage::Callable, "rcall", "callable", spv::ExecutionModelCallableKHR},
});

constexpr auto kShortEndings = std::to_array<std::pair<std::string_view, Stage>>({
    {"vs", Stage::Vertex},
    {"vsh", Stage::Vertex},
    {"tcs", Stage::TessellationControl},
    {"tes", Stage::TessellationEvaluation},
    {"gs", Stage::Geometry},
    {"gsh", Stage::Geometry},
    {"fs", Stage::Fragment},
    {"fsh", Stage::Fragment},
    {"cs", Stage::Compute},
    {"csh", Stage::Compute},
});

} // namespace

std::string_view stageName(Stage stage) {
    for (const StageSpelling& spelling : kStageSpellings) {
        if (spelling.stage == stage) return spelling.name;
    }
    return "unknown";
}

std::optional<Stage> stageNamed(std::string_view name) {
    for (const StageSpelling& spelling : kStageSpellings) {
        if (spelling.ending == name || spelling.name == name) return spelling.stage;
    }
    return std::nullopt;
}

std::optional<Stage> stageOfFile(std::string_view name) {
    Path path = lowercase(std::string(name));
    if (path.extension() == ".glsl") path = path.stem();
    if (!path.has_extension()) return std::nullopt;
    const std::string ending = path.extension().string().substr(1);
    for (const auto& [shorter, stage] : kShortEndings) {
        if (ending == shorter) return stage;
    }
    return stageNamed(ending);
}

Stage stageOfExecutionModel(std::uint32_t model) {
    if (model == spv::ExecutionModelTaskNV) return Stage::Task;
    if (model == spv::ExecutionModelMeshNV) return Stage::Mesh;
    for (const StageSpelling& spelling : kStageSpellings) {
        if (static_cast<std::uint32_t>(spelling.model) == model) return spelling.stage;
    }
    return Stage::Unknown;
}

std::vector<std::string> stageNames() {
    std::vector<std::string> names = stageEndings();
    for (const StageSpelling& spelling : kStageSpellings) {
        if (spelling.name != spelling.ending) names.emplace_back(spelling.name);
    }
    return names;
}

std::vector<std::string> stageEndings() {
    std::vector<std::string> endings;
    for (const StageSpelling& spelling : kStageSpellings) endings.emplace_back(spelling.ending);
    return endings;
}

} // namespace vkmini
