// Constants that come from the device: one shader source, and no test left at run time.
#include "vkmini.hpp"

#include "textures.hpp"

namespace {

const vkmini::Glsl kDecal{"decal.frag", vkmini::here(), R"(
#version 460
// [three-stages]
#if defined(BY_MACRO)       // first: one module for each answer
const bool SUPPORTS_DECAL = BY_MACRO;
#elif defined(AT_RUN_TIME)  // second: one module, and a test for every pixel
layout(push_constant) uniform Device { bool SUPPORTS_DECAL; };
#else                       // third: one module, and no test
layout(constant_id = 0) const bool SUPPORTS_DECAL = true;
#endif
// [/three-stages]
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
vec4 sampleDecal(vec2 at);
void main() { pixel = sampleDecal(uv * 2.0 - 0.5); }
)"};

const vkmini::Glsl kMorphology{"morphology.frag", vkmini::here(), R"(
#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
vec4 sampleDecal(vec2 at);
// [morphology]
layout(constant_id = 0) const bool SUPPORTS_DECAL = true;
layout(constant_id = 100) const bool DILATE = true;

void main() {
    vec4 result = vec4(DILATE ? 0.0 : 1.0);
    for (int i = 0; i < 9; ++i) {
        vec2 neighbour = vec2(i % 3 - 1, i / 3 - 1) / 16.0;
        vec4 value = sampleDecal(uv * 2.0 - 0.5 + neighbour);
        result = DILATE ? max(result, value) : min(result, value);
    }
    pixel = result;
}
// [/morphology]
)"};

const vkmini::Glsl kSampleDecal{"", vkmini::here(), R"(
// [sample-decal]
layout(binding = 0) uniform sampler2D sprite;

vec4 sampleDecal(vec2 at) {
    if (SUPPORTS_DECAL) return texture(sprite, at);

    // The sampler clamps to the edge. Keep only the share of the filter's footprint, one texel
    // wide, that lies inside the texture.
    vec2 texelsInside = min(at, 1.0 - at) * vec2(textureSize(sprite, 0));
    vec2 share = clamp(texelsInside + 0.5, 0.0, 1.0);
    return texture(sprite, at) * share.x * share.y;
}
// [/sample-decal]
)"};

const vkmini::Glsl kGlyph{"glyph.frag", vkmini::here(), R"(
#version 460
layout(binding = 1) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
// [glyph]
layout(constant_id = 1) const bool SAMPLER_FILTERS = true;
layout(constant_id = 2) const bool COVERAGE_IN_ALPHA = true;

vec4 sampleLinear(vec2 at) {
    if (SAMPLER_FILTERS) return texture(atlas, at);

    // The sampler gives the nearest texel. Mix the four around this point ourselves.
    vec2 size = vec2(textureSize(atlas, 0));
    vec2 corner = floor(at * size - 0.5) + 0.5, share = at * size - corner;
    vec4 rows[2];
    for (int y = 0; y < 2; ++y) {
        rows[y] = mix(texture(atlas, (corner + vec2(0, y)) / size),
                      texture(atlas, (corner + vec2(1, y)) / size), share.x);
    }
    return mix(rows[0], rows[1], share.y);
}

void main() {
    vec4 texel = sampleLinear(uv);
    pixel = vec4(0.1, 0.1, 0.4, 1.0) * (COVERAGE_IN_ALPHA ? texel.a : texel.r);
}
// [/glyph]
)"};

// [query]
/// In the order of their ids, which are the same in every shader.
struct Capabilities {
    vk::Bool32 supportsDecal;
    vk::Bool32 samplerFilters;
    vk::Bool32 coverageInAlpha;
};

Capabilities queryCapabilities(vk::PhysicalDevice device, vk::Format atlasFormat) {
    const vk::FormatFeatureFlags features =
        device.getFormatProperties(atlasFormat).optimalTilingFeatures;
    return {.supportsDecal = VK_TRUE, // every Vulkan device does; OpenGL ES has to be asked
            .samplerFilters = bool(features & vk::FormatFeatureFlagBits::eSampledImageFilterLinear),
            .coverageInAlpha = atlasFormat == vk::Format::eR8G8B8A8Unorm};
}
// [/query]

// [samplers]
vk::UniqueSampler samplerFor(vk::Device device, bool filters, bool decal) {
    const vk::Filter filter = filters ? vk::Filter::eLinear : vk::Filter::eNearest;
    const vk::SamplerAddressMode outside =
        decal ? vk::SamplerAddressMode::eClampToBorder : vk::SamplerAddressMode::eClampToEdge;
    vk::SamplerCreateInfo info({}, filter, filter, {}, outside, outside, outside);
    return device.createSamplerUnique(info.setBorderColor(vk::BorderColor::eFloatTransparentBlack));
}
// [/samplers]

// [factory]
/// Every pipeline is made here, so none can miss the device's answers.
struct Factory {
    vk::Device device;
    Capabilities can;
    vk::PipelineLayout layout;
    vk::ShaderModule vertex;
    vkmini::RenderOptions options;

    /// `own` is id 100, which each shader may use as it likes. The ids below are capabilities.
    vk::UniquePipeline create(vk::ShaderModule fragment, bool own = false) const {
        const std::array<vk::Bool32, 4> values{own, can.supportsDecal, can.samplerFilters,
                                               can.coverageInAlpha};
        constexpr std::uint32_t kSize = sizeof(vk::Bool32);
        std::vector<vk::SpecializationMapEntry> entries{{100, 0, kSize}};
        for (std::uint32_t id = 0; id + 1 < values.size(); ++id) // a shader ignores ids it lacks
            entries.emplace_back(id, (id + 1) * kSize, kSize);
        vk::SpecializationInfo constants;
        constants.setMapEntries(entries).setData<vk::Bool32>(values);

        using enum vk::ShaderStageFlagBits;
        const std::array stages{
            vk::PipelineShaderStageCreateInfo({}, eVertex, vertex, "main", &constants),
            vk::PipelineShaderStageCreateInfo({}, eFragment, fragment, "main", &constants)};
        const vkmini::GraphicsDefaults defaults(options);
        return device.createGraphicsPipelineUnique({}, defaults.createInfo(stages, layout)).value;
    }
};
// [/factory]

constexpr std::array kLabels{"decal: #define", "decal: run time", "decal: specialized",
                             "dilate",         "erode",           "glyphs"};

void chapter(vkmini::App& app) {
    bool noDecal = false;
    bool noFilter = false;
    bool edgeSampler = false;
    std::string atlas = "auto";
    app.flags.toggle("--assume-no-decal", noDecal, "Act as a device that cannot clamp to a border");
    app.flags.toggle("--assume-no-filter", noFilter,
                     "Act as a device that cannot filter the atlas");
    app.flags.toggle("--edge-sampler", edgeSampler,
                     "A mistake: clamp to the edge whatever the constant says");
    app.flags.choice("--atlas", atlas, {"auto", "r32f", "r8", "rgba8"},
                     "The glyph atlas's format; auto is r32f");
    const vkmini::Glsl decalSource = kDecal.followedBy(kSampleDecal);
    const auto [fullscreen, withDecal, withoutDecal, atRunTime, decal, morphology, glyph] =
        app.start({416, 300}, vkmini::kFullscreenTriangle, decalSource.with("BY_MACRO", "true"),
                  decalSource.with("BY_MACRO", "false"), decalSource.with("AT_RUN_TIME"),
                  decalSource, kMorphology.followedBy(kSampleDecal), kGlyph);
    const vkmini::Vk& vk = app.vk;

    const vk::Format atlasFormat = atlas == "r8"      ? vk::Format::eR8Unorm
                                   : atlas == "rgba8" ? vk::Format::eR8G8B8A8Unorm
                                                      : vk::Format::eR32Sfloat;
    Capabilities can = queryCapabilities(vk.phys, atlasFormat);
    if (noDecal) can.supportsDecal = VK_FALSE;
    if (noFilter) can.samplerFilters = VK_FALSE;
    fmt::print("capabilities: decal {}, atlas {}, filtered by the {}\n", bool(can.supportsDecal),
               vk::to_string(atlasFormat), can.samplerFilters ? "sampler" : "shader");

    const vkmini::GpuImage sprite = createTexture(vk, paintSprite());
    const vkmini::GpuImage glyphs = createAtlas(vk, atlasFormat);
    const vk::PushConstantRange range(vk::ShaderStageFlagBits::eFragment, 0, sizeof(vk::Bool32));
    std::array<vk::UniqueSampler, 2> samplers;
    vkmini::DescriptorSet set;
    vk::UniquePipelineLayout layout;
    std::array<vk::UniquePipeline, kLabels.size()> pipelines;
    const auto setUp = [&] {
        // [agree]
        samplers = {samplerFor(*vk.device, true, can.supportsDecal && !edgeSampler),
                    samplerFor(*vk.device, can.samplerFilters, false)};
        set = createDescriptorSet(
            vk, {bindTexture(0, sprite, *samplers[0]), bindTexture(1, glyphs, *samplers[1])});
        layout = vk.device->createPipelineLayoutUnique({{}, *set.layout, range});

        const Factory factory{
            *vk.device,
            can,
            *layout,
            fullscreen.module(),
            {.format = app.renderOptions().format, .blend = vkmini::Blend::SourceOver}};
        pipelines = {factory.create((can.supportsDecal ? withDecal : withoutDecal).module()),
                     factory.create(atRunTime.module()),
                     factory.create(decal.module()),
                     factory.create(morphology.module(), true),
                     factory.create(morphology.module(), false),
                     factory.create(glyph.module())};
        // [/agree]
    };
    setUp();

    const auto draw = [&](const vkmini::Frame& target) {
        const vkmini::Frame frame = target.zoomedToWindow();
        const vk::CommandBuffer cmd = frame.cmd;
        frame.beginRendering();
        cmd.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *layout, 0, set.set, {});
        // Only the second tile reads this.
        cmd.pushConstants<vk::Bool32>(*layout, vk::ShaderStageFlagBits::eFragment, 0,
                                      can.supportsDecal);
        for (int i = 0; i < std::ssize(kLabels); ++i) {
            const vkmini::Box area{8 + i % 3 * 136, 18 + i / 3 * 146, 128, 128};
            frame.label(kLabels[i], area.x, area.y - 10);
            frame.checker(area);
            if (!frame.drawInto(area)) continue;
            cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[i]);
            cmd.draw(3, 1, 0, 0);
        }
        cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key == vkmini::Key::Space) can.supportsDecal = !can.supportsDecal;
        setUp();
    };
    app.run({draw, onKey, [&] {
                 return fmt::format("decal by the {} (Space)",
                                    can.supportsDecal ? "sampler" : "shader");
             }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p26-capabilities",
                              "Specialization constants set from what the device can do", chapter);
}
