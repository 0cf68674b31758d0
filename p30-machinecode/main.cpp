// What the compiler made of a constant: one shader three ways, with the driver's own counts.
#include "vkmini.hpp"

namespace {

const vkmini::Glsl kRipples{"ripples.frag", vkmini::here(), R"(
#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
// [shader]
layout(push_constant) uniform Look { float phase; int waves; bool glow; } look;
#if defined(SPECIALIZED)
layout(constant_id = 0) const int WAVES = 1;
layout(constant_id = 1) const bool GLOW = true;
#elif defined(PUSHED)
#define WAVES look.waves
#define GLOW look.glow
#endif

void main() {
    float height = 0.0;
    for (int i = 1; i <= WAVES; ++i) {
        height += abs(fract(uv.x * float(i) + uv.y + look.phase) - 0.5);
    }
    vec3 color = vec3(0.2, 1.0, 1.6) * height / float(WAVES) + 0.1;
    if (GLOW) color += vec3(0.9, 0.5, 0.1) * exp2(-8.0 * distance(uv, vec2(0.6, 0.3)));
    pixel = vec4(color, 1.0);
}
// [/shader]
)"};

struct Look {
    float phase;
    std::int32_t waves;
    vk::Bool32 glow;
};
VKMINI_MEMBERS(Look, phase, waves, glow);

constexpr std::array kWays{"#define", "specialized", "pushed"};

/// One tile: a way to give the shader these values.
struct Tile {
    std::string_view way;
    int waves;
    bool glow;
    std::string count = "-";

    // [ways]
    vkmini::PipelineDescriptor describe(const vkmini::Vk& vk, vkmini::RenderOptions options) const {
        const auto program = [&](const vkmini::Glsl& glsl) {
            return vkmini::Program(vk, {{vk, vkmini::kFullscreenTriangle}, {vk, glsl}});
        };
        if (way == "pushed") return {program(kRipples.with("PUSHED")), {}, options};
        if (way == "specialized")
            return {
                program(kRipples.with("SPECIALIZED")), {{"WAVES", waves}, {"GLOW", glow}}, options};
        const vkmini::Glsl defined =
            kRipples.with("WAVES", std::to_string(waves)).with("GLOW", glow ? "true" : "false");
        return {program(defined), {}, options};
    }
    // [/ways]
};

// [executable]
/// A pipeline is one or more executables. A driver may merge stages, so each has a set of them.
vk::PipelineExecutableInfoKHR fragmentStageOf(vk::Device device, vk::Pipeline pipeline) {
    const auto executables = device.getPipelineExecutablePropertiesKHR({pipeline});
    for (std::uint32_t index = 0; index < executables.size(); ++index) {
        if (executables[index].stages & vk::ShaderStageFlagBits::eFragment)
            return {pipeline, index};
    }
    throw vkmini::Error("the driver names no executable for the fragment stage");
}

/// Each driver has its own names. Returns the unit, and the figure.
std::pair<std::string, std::string> sizeOf(vk::Device device, vk::PipelineExecutableInfoKHR stage) {
    std::pair<std::string, std::string> size{"no counts", "-"};
    for (const auto& statistic : device.getPipelineExecutableStatisticsKHR(stage)) {
        if (statistic.format != vk::PipelineExecutableStatisticFormatKHR::eUint64) continue;
        const std::string_view name = statistic.name.data();
        const std::string value = std::to_string(statistic.value.u64);
        if (name == "Instructions" || name == "Instruction Count") return {"instructions", value};
        if (name == "Binary Size") size = {"bytes of code", value};
    }
    return size;
}
// [/executable]

// [assembly]
/// The driver lists the forms that the shader went through. The last is nearest to the machine.
std::string lastFormOf(vk::Device device, vk::PipelineExecutableInfoKHR stage) {
    auto forms = device.getPipelineExecutableInternalRepresentationsKHR(stage); // only their sizes
    if (forms.empty() || forms.back().isText == VK_FALSE) return "this driver shows no code\n";
    std::string text(forms.back().dataSize, '\0');
    forms.back().pData = text.data();
    auto count = static_cast<std::uint32_t>(forms.size());
    (void)device.getPipelineExecutableInternalRepresentationsKHR(&stage, &count, forms.data());
    return text.substr(0, text.find('\0'));
}
// [/assembly]

/// Fills in the tiles' counts, and returns their unit. A process has one device at a time, so this
/// one is closed before the app opens its own.
std::string countAll(const vkmini::App& app, std::span<Tile> tiles, bool showAssembly) {
    vkmini::Vk compiler;
    compiler.validate = app.vk.validate;
    compiler.deviceChoice = app.vk.deviceChoice;
    std::string unit = "no counts";
    if (!openCompiler(compiler)) {
        fmt::print("no counts: the device lacks VK_KHR_pipeline_executable_properties, and {}\n",
                   vkmini::noCompilerAdvice());
        return unit;
    }
    fmt::print("compiler: {}\n", compiler.deviceName());
    for (Tile& tile : tiles) {
        // [capture]
        vk::PipelineCreateFlags flags = vk::PipelineCreateFlagBits::eCaptureStatisticsKHR;
        if (showAssembly) flags |= vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR;
        const auto pipeline = createPipeline(compiler, tile.describe(compiler, {}), {}, flags);
        // [/capture]
        const auto stage = fragmentStageOf(*compiler.device, *pipeline);
        std::tie(unit, tile.count) = sizeOf(*compiler.device, stage);
        fmt::print("{:2} waves, glow {:3}  {:11} {:>5} {}\n", tile.waves, tile.glow ? "on" : "off",
                   tile.way, tile.count, unit);
        if (showAssembly) fmt::print("{}\n", lastFormOf(*compiler.device, stage));
    }
    return unit;
}

void chapter(vkmini::App& app) {
    int manyWaves = 16;
    int shift = 0;
    bool showAssembly = false;
    app.flags.number("--waves", manyWaves, 1, 99, "How many waves the last row has");
    app.flags.number("--shift", shift, -1000, 1000, "Moves the waves, by eighths of a turn");
    app.flags.toggle("--assembly", showAssembly, "Print each variant's machine code");
    app.parse();
    std::vector<Tile> tiles;
    for (const auto& [waves, glow] : {std::pair(2, false), {2, true}, {manyWaves, false}}) {
        for (const char* way : kWays) tiles.push_back({way, waves, glow});
    }
    vkmini::turnOffDriverCache(); // a pipeline from there may come without its figures
    const std::string unit = countAll(app, tiles, showAssembly);

    app.start({512, 296});
    std::vector<vkmini::Pipeline> pipelines;
    std::vector<vkmini::Push<Look>> pushes;
    for (const Tile& tile : tiles) {
        vkmini::Pipeline& own = pipelines.emplace_back(tile.describe(app.vk, app.renderOptions()));
        own.handle = createPipeline(app.vk, own.descriptor);
        pushes.push_back(own.descriptor.program.push<Look>());
    }
    const auto draw = [&](const vkmini::Frame& whole) {
        const vkmini::Frame frame = whole.zoomedToWindow();
        frame.beginRendering();
        frame.label(unit, 8, 8);
        for (int i = 0; i < std::ssize(tiles); ++i) {
            const Tile& tile = tiles[i];
            const int x = 104 + i % 3 * 136, y = 24 + i / 3 * 90;
            if (i < 3) frame.label(tile.way, x, 8);
            if (i % 3 == 0)
                frame.label(fmt::format("{} waves{}", tile.waves, tile.glow ? ", glow" : ""), 8, y);
            frame.label(tile.count, x, y + 68, vkmini::kWhite, 2);
            if (!frame.drawInto({x, y, 128, 64})) continue;
            pipelines[i].bind(frame.cmd);
            pushes[i](frame.cmd, {static_cast<float>(shift) / 8, tile.waves, tile.glow});
            frame.cmd.draw(3, 1, 0, 0);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) { shift += vkmini::vertical(key); };
    app.run({draw, onKey, [&] { return fmt::format("shift {} (Up, Down)", shift); }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p30-machinecode", "What the compiler made of a constant",
                              chapter);
}
