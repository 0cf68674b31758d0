// Specialization constants: one fragment module, two pipelines, two checkerboards.
#include "vkmini.hpp"

namespace {

// Instance 0 is the left quad and instance 1 the right.
const vkmini::Glsl kQuad{"quad.vert", vkmini::here(), R"(
#version 460
layout(location = 0) out vec2 uv;
const vec2 CORNERS[] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
void main() {
    uv = CORNERS[gl_VertexIndex];
    vec2 centre = vec2(gl_InstanceIndex == 0 ? -0.48 : 0.48, 0.0);
    gl_Position = vec4(centre + (uv - 0.5) * 0.9, 0.0, 1.0);
}
)"};

const vkmini::Glsl kChecker{"checker.frag", vkmini::here(), R"(
#version 460
// [shader]
layout(constant_id = 0) const int CELLS = 2;
layout(constant_id = 1) const float BRIGHTNESS = 0.5;
layout(constant_id = 2) const bool SWAP = true;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    ivec2 cell = ivec2(uv * float(CELLS));
    bool odd = (cell.x + cell.y) % 2 == 1;
    vec3 color = odd != SWAP ? vec3(0.9, 0.15, 0.15) : vec3(0.15, 0.25, 0.9);
    pixel = vec4(color * BRIGHTNESS, 1.0);
}
// [/shader]
)"};

// [blob]
struct Constants {
    std::int32_t cells;
    float brightness;
    vk::Bool32 swap; // four bytes; a C++ bool has one
};

constexpr std::array kMapEntries{
    // constant_id, offset in the blob, size
    vk::SpecializationMapEntry(0, offsetof(Constants, cells), sizeof(Constants::cells)),
    vk::SpecializationMapEntry(1, offsetof(Constants, brightness), sizeof(Constants::brightness)),
    vk::SpecializationMapEntry(2, offsetof(Constants, swap), sizeof(Constants::swap)),
};
// [/blob]

// [specialize]
vk::UniquePipeline specialize(vk::Device device, const vkmini::GraphicsDefaults& defaults,
                              vk::PipelineLayout layout, vk::ShaderModule vertex,
                              vk::ShaderModule fragment, const Constants& constants) {
    vk::SpecializationInfo specialization;
    specialization.setMapEntries(kMapEntries).setDataSize(sizeof constants).setPData(&constants);

    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{{
        {{}, vk::ShaderStageFlagBits::eVertex, vertex, "main"},
        {{}, vk::ShaderStageFlagBits::eFragment, fragment, "main", &specialization},
    }};
    return device.createGraphicsPipelineUnique({}, defaults.createInfo(stages, layout)).value;
}
// [/specialize]

constexpr int kMaxCells = 64;

void chapter(vkmini::App& app) {
    std::array cells{4, 8};
    float brightness = 1;
    bool swap = false;
    app.flags.numbers("--cells", cells, 1, kMaxCells, "Cells across the left and the right quad");
    app.flags.number("--brightness", brightness, 0, 1, "Factor on both colours");
    app.flags.toggle("--swap", swap, "Exchange red and blue");
    const auto [quad, checker] = app.start({512, 256}, kQuad, kChecker);

    const vk::Device device = *app.vk.device;
    const vkmini::GraphicsDefaults defaults(app.renderOptions());
    const vk::UniquePipelineLayout layout = device.createPipelineLayoutUnique({});
    std::array<vk::UniquePipeline, 2> pipelines;
    // [two-pipelines]
    const auto buildPipelines = [&] {
        for (std::size_t side = 0; side < 2; ++side) {
            const Constants constants{cells[side], brightness, swap ? VK_TRUE : VK_FALSE};
            pipelines[side] =
                specialize(device, defaults, *layout, quad.module(), checker.module(), constants);
        }
    };
    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        for (std::uint32_t side = 0; side < 2; ++side) {
            frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[side]);
            frame.cmd.draw(6, 1, 0, side); // the vertex shader places the quad by this number
        }
        frame.cmd.endRendering();
    };
    // [/two-pipelines]
    const auto onKey = [&](vkmini::Key key) {
        cells[0] = std::clamp(cells[0] + vkmini::horizontal(key), 1, kMaxCells);
        cells[1] = std::clamp(cells[1] + vkmini::vertical(key), 1, kMaxCells);
        if (key == vkmini::Key::Space) swap = !swap;
        buildPipelines(); // a new value means a new pipeline
    };
    const auto title = [&] {
        return fmt::format("cells {},{} (arrows), swap {} (Space)", cells[0], cells[1], swap);
    };
    buildPipelines();
    app.run({draw, onKey, title});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p21-specconst", "One shader module, specialized twice",
                              chapter);
}
