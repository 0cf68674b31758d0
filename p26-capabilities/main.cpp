// Constants that come from the device: one shader source, and no test left at run time.
#include "vkmini.hpp"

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
layout(constant_id = 1) const bool DILATE = true;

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
layout(constant_id = 0) const bool COVERAGE_IN_ALPHA = true;
layout(constant_id = 1) const bool SAMPLER_FILTERS = true;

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

struct DevicePush {
    vk::Bool32 SUPPORTS_DECAL;
};
VKMINI_MEMBERS(DevicePush, SUPPORTS_DECAL);

// [query]
struct Capabilities {
    bool filtersAtlas = false;
    bool decal = true; // every Vulkan device can; on OpenGL ES you have to ask
};

Capabilities queryCapabilities(vk::PhysicalDevice device, vk::Format atlasFormat) {
    const vk::FormatFeatureFlags features =
        device.getFormatProperties(atlasFormat).optimalTilingFeatures;
    return {bool(features & vk::FormatFeatureFlagBits::eSampledImageFilterLinear)};
}
// [/query]

constexpr int kTexels = 16;

/// Opaque out to its edges, with a hole. Premultiplied, as filtering needs.
vkmini::Image paintSprite() {
    vkmini::Image sprite(kTexels, kTexels);
    for (int y = 0; y < kTexels; ++y) {
        for (int x = 0; x < kTexels; ++x) {
            sprite.at(x, y) = {static_cast<std::uint8_t>(240 - x * 12),
                               static_cast<std::uint8_t>(40 + y * 12),
                               static_cast<std::uint8_t>(x * 14), 255};
        }
    }
    fillBoxes(sprite, {{4, 4, 5, 3}}, {0, 0, 0, 0});
    return sprite;
}

vkmini::GpuImage createAtlas(const vkmini::Vk& vk, vk::Format format) {
    vkmini::Image atlas(kTexels, kTexels, {255, 255, 255, 0});
    fillBoxes(atlas, vkmini::textBoxes("VK", 2, 4), {255, 255, 255, 255});
    if (format == vk::Format::eR8G8B8A8Unorm) return createTexture(vk, atlas);
    vkmini::Bytes coverage;
    for (const vkmini::Pixel& pixel : atlas.pixels) {
        const std::array real{static_cast<float>(pixel[3]) / 255};
        coverage += format == vk::Format::eR8Unorm ? vkmini::bytesOfValue(pixel[3])
                                                   : vkmini::bytesOf<float>(real);
    }
    return createTexture(vk, {kTexels, kTexels}, format, coverage);
}

struct Tile {
    const char* label;
    vkmini::PipelineFuture pipeline;
};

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
    if (noDecal) can.decal = false;
    if (noFilter) can.filtersAtlas = false;
    fmt::print("capabilities: decal {}, atlas {}, filtered by the {}\n", can.decal,
               vk::to_string(atlasFormat), can.filtersAtlas ? "sampler" : "shader");

    const vkmini::GpuImage sprite = createTexture(vk, paintSprite());
    const vkmini::GpuImage glyphs = createAtlas(vk, atlasFormat);
    // [samplers]
    using enum vk::SamplerAddressMode;
    const vk::UniqueSampler toEdge = createSampler(vk, vk::Filter::eLinear, eClampToEdge);
    const vk::UniqueSampler toBorder = createSampler(vk, vk::Filter::eLinear, eClampToBorder);
    const vk::UniqueSampler forAtlas =
        createSampler(vk, can.filtersAtlas ? vk::Filter::eLinear : vk::Filter::eNearest);
    const auto setWith = [&](vk::Sampler forSprite) {
        return createDescriptorSet(
            vk, {bindTexture(0, sprite, forSprite), bindTexture(1, glyphs, *forAtlas)});
    };
    const vkmini::DescriptorSet emulated = setWith(*toEdge);
    const vkmini::DescriptorSet native = setWith(*toBorder);
    // [/samplers]

    const auto programOf = [&](const vkmini::Shader& fragment) {
        return vkmini::Program(vk, {fullscreen, fragment}, {*native.layout});
    };
    const std::array byMacro{programOf(withoutDecal), programOf(withDecal)};
    const vkmini::Program byPush = programOf(atRunTime);
    const vkmini::Program byConstant = programOf(decal);
    const vkmini::Program filter = programOf(morphology);
    const vkmini::Program text = programOf(glyph);
    const vkmini::Push<DevicePush> push = byPush.push<DevicePush>();

    // [defaults]
    vkmini::PipelineLibrary library(vk);
    const auto blended = [&](const vkmini::Program& program, const vkmini::Constants& constants) {
        vkmini::RenderOptions options = app.renderOptions();
        const vkmini::Pipeline& standard = library.get({program, constants, options});
        options.blend = vkmini::Blend::SourceOver;
        return library.variant(standard, options); // takes no constants: it keeps the default's
    };
    const auto makeTiles = [&] {
        return std::vector<Tile>{
            {"decal: #define", blended(byMacro[can.decal ? 1 : 0], {})},
            {"decal: run time", blended(byPush, {})},
            {"decal: specialized", blended(byConstant, {{"SUPPORTS_DECAL", can.decal}})},
            {"dilate", blended(filter, {{"SUPPORTS_DECAL", can.decal}, {"DILATE", true}})},
            {"erode", blended(filter, {{"SUPPORTS_DECAL", can.decal}, {"DILATE", false}})},
            {"glyphs",
             blended(text, {{"COVERAGE_IN_ALPHA", atlasFormat == vk::Format::eR8G8B8A8Unorm},
                            {"SAMPLER_FILTERS", can.filtersAtlas}})},
        };
    };
    // [/defaults]
    std::vector<Tile> tiles = makeTiles();
    for (const Tile& tile : tiles) {
        const vkmini::PipelineDescriptor& built = tile.pipeline.get().descriptor;
        if (built.constants.empty()) continue;
        fmt::print("{} has {}\n", tile.label,
                   describeConstants(built.program.shaders()[1].reflection(),
                                     built.program.resolve(built.constants)[1]));
    }

    const auto draw = [&](const vkmini::Frame& target) {
        const vkmini::Frame frame = target.zoomedToWindow();
        frame.beginRendering();
        for (int i = 0; i < std::ssize(tiles); ++i) {
            const vkmini::Box area{8 + i % 3 * 136, 18 + i / 3 * 146, 128, 128};
            frame.label(tiles[i].label, area.x, area.y - 10);
            frame.checker(area);
            if (!frame.drawInto(area)) continue;
            const vkmini::Pipeline& pipeline = tiles[i].pipeline.get();
            const vkmini::Program& program = pipeline.descriptor.program;
            pipeline.bind(frame.cmd);
            program.bind(frame.cmd, can.decal && !edgeSampler ? native.set : emulated.set);
            if (program.identity() == byPush.identity())
                push(frame.cmd, {can.decal ? VK_TRUE : VK_FALSE});
            frame.cmd.draw(3, 1, 0, 0);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key == vkmini::Key::Space) can.decal = !can.decal;
        tiles = makeTiles();
    };
    app.run({draw, onKey, [&] {
                 return fmt::format("decal by the {} (Space)", can.decal ? "sampler" : "shader");
             }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p26-capabilities",
                              "Specialization constants set from what the device can do", chapter);
}
