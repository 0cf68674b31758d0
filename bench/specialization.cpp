// One shader with eight switches, set by a push constant, a specialization constant or a macro.
#include "vkmini.hpp"

namespace {

using namespace vkmini;

const Glsl kLights{"lights.frag", here(), R"(
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(push_constant) uniform Draw { int switches; } draw;
#if defined(MACRO)
const int SWITCHES = MACRO;
#elif defined(AT_RUN_TIME)
#define SWITCHES draw.switches
#else
layout(constant_id = 0) const int SWITCHES = 0;
#endif
#define ON(n) ((SWITCHES >> n & 1) != 0)
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 position = vec3(uv * 2.0 - 1.0, 0.0), eye = normalize(vec3(0, 0, 2) - position);
    vec3 normal = normalize(vec3(0.3 * sin(position.xy * 9.0), 1.0));
    vec3 color = vec3(0.02);
#ifdef UNROLL
    [[unroll]]
#endif
    for (int i = 0; i < 8; ++i) {
        vec3 toLight = vec3(i % 4, i / 4, 1) * 0.6 - vec3(0.9, 0.3, 0.0) - position;
        float away = length(toLight);
        vec3 light = toLight / away, halfway = normalize(light + eye);
        float facing = max(dot(normal, light), 0.0);
        vec3 lit = vec3(0.5, 0.4, 0.3) * facing;
        if (ON(0)) lit += pow(max(dot(normal, halfway), 0.001), 40.0);
        if (ON(1)) lit /= 1.0 + away * away;
        if (ON(2)) lit *= 0.3 + smoothstep(0.4, 0.8, light.z);
        if (ON(3)) lit += pow(1.001 - dot(halfway, eye), 5.0) * facing;
        if (ON(4)) lit *= 0.8 + 0.2 * sin(away * 20.0) * cos(light.x * 15.0);
        if (ON(5)) lit += vec3(0.2, 0.05, 0.0) * exp(-3.0 * away);
        if (ON(6)) lit *= 0.8 + 0.2 * cos(vec3(6.0, 7.0, 8.0) * facing);
        if (ON(7)) lit += 0.1 * sqrt(max(1.0 - pow(abs(dot(halfway, normal.zxy)) + 0.001, 2.0), 0.001));
        color += lit * 0.2;
    }
    pixel = vec4(color, 1.0);
}
)"};

void addStatistics(const Vk& vk, vk::Pipeline pipeline, const std::string& name, Report& report) {
    for (const Statistic& own : statisticsOf(vk, pipeline, vk::ShaderStageFlagBits::eFragment))
        report[fmt::format("{}/statistic/{}", name, own.name)] = own.value;
}

void measureDrawing(App& app, int rounds) {
    const Vk& vk = app.vk;
    const bool hasStatistics = vk.has(kExecutableInfo);
    const Shader vertex(vk, kFullscreenTriangle);
    const auto flags = hasStatistics ? vk::PipelineCreateFlagBits::eCaptureStatisticsKHR
                                     : vk::PipelineCreateFlags{};
    Report report;
    for (const int on : {2, 8}) {
        const int switches = (1 << on) - 1;
        std::vector<vk::UniquePipeline> pipelines;
        std::vector<Rival> rivals;
        const auto add = [&](const std::string& way, const Glsl& glsl, const Constants& constants) {
            const Program program(vk, {vertex, Shader(vk, glsl)});
            const vk::Pipeline pipeline =
                *pipelines.emplace_back(createPipeline(vk, {program, constants}, {}, flags));
            rivals.push_back({fmt::format("{} switches on: {}", on, way), [=](const Frame& frame) {
                                  const vk::CommandBuffer cmd = frame.cmd;
                                  cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, pipeline);
                                  cmd.pushConstants<int>(program.layout(),
                                                         vk::ShaderStageFlagBits::eFragment, 0,
                                                         switches);
                                  cmd.draw(3, 1, 0, 0);
                              }});
            if (hasStatistics) addStatistics(vk, pipeline, rivals.back().name, report);
        };
        // Whether the loop should be unrolled differs between them, so each is tried both ways.
        for (const auto& [how, glsl] :
             {std::pair("", kLights), {", unrolled", kLights.with("UNROLL")}}) {
            add(fmt::format("run-time values{}", how), glsl.with("AT_RUN_TIME"), {});
            add(fmt::format("specialized{}", how), glsl, {{"SWITCHES", switches}});
            add(fmt::format("#define{}", how), glsl.with("MACRO", std::to_string(switches)), {});
        }
        report.merge(
            race(vk, app.settings.size.value_or(vk::Extent2D(1920, 1080)), rivals, rounds));
    }
    app.report(report);
}

/// The time until `count` pipelines exist. Each way needs a process of its own.
void measureStartUp(App& app, int count, const std::string& way) {
    const Vk& vk = app.vk;
    const Shader vertex(vk, kFullscreenTriangle);
    const auto switchesOf = [](int variant) { return variant * 37 % 256; };
    const auto compileWithMacro = [&](int variant) {
        return compile(kLights.with("MACRO", std::to_string(switchesOf(variant))), {});
    };
    const Spirv specializable = compile(kLights, {}); // glslang sets itself up here, for every way
    std::vector<Spirv> shipped;
    for (int i = 0; i < count && way == "shipped"; ++i) shipped.push_back(compileWithMacro(i));

    const Stopwatch stopwatch;
    const auto programOf = [&](const Spirv& spirv) {
        return Program(vk, {vertex, Shader(vk, kLights.name, spirv)});
    };
    std::vector<vk::UniquePipeline> pipelines;
    if (way == "specialized") {
        const Program shared = programOf(specializable);
        for (int i = 0; i < count; ++i)
            pipelines.push_back(createPipeline(vk, {shared, {{"SWITCHES", switchesOf(i)}}}));
    } else {
        for (int i = 0; i < count; ++i) {
            pipelines.push_back(createPipeline(
                vk, {programOf(shipped.empty() ? compileWithMacro(i) : shipped[i])}));
        }
    }
    app.report({{"ms", stopwatch.milliseconds()}});
    app.save(renderToImage(vk, {64, 64}, [&](const Frame& frame) {
        frame.beginRendering();
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines.back());
        frame.cmd.draw(3, 1, 0, 0);
        frame.cmd.endRendering();
    }));
}

void benchmark(App& app) {
    int count = 31;
    std::string what = "drawing";
    app.flags.choice("--measure", what, {"drawing", "macro", "shipped", "specialized"},
                     "Drawing, or one way to start up");
    app.flags.number("--count", count, 1, 256, "Rounds, or variants");
    app.reportFlag();
    app.parse();
    turnOffDriverCache();
    app.vk.open({.optional = {kExecutableInfo}});
    if (what == "drawing") {
        measureDrawing(app, count);
    } else {
        measureStartUp(app, count, what);
    }
}

} // namespace

int main(int argc, char** argv) {
    return runChapter(argc, argv, "specialization", "Part of scripts/bench", benchmark);
}
