#include "blend_modes.hpp"

#include <algorithm>

namespace vkmini {
namespace {

const Glsl kPorterDuff{"porter_duff.frag", here(), R"(
#version 460
// [porter-duff]
layout(constant_id = 0) const float A = 0.0;
layout(constant_id = 1) const float B = 0.0;
layout(constant_id = 2) const float C = 0.0;
layout(constant_id = 3) const float D = 0.0;
layout(constant_id = 4) const float E = 0.0;

vec4 blend(vec4 source, vec4 backdrop) {
    vec4 s = vec4(source.rgb * source.a, source.a);
    vec4 d = vec4(backdrop.rgb * backdrop.a, backdrop.a);
    return s * (A + B * d.a) + d * (C + D * s.a + E * s);
}
// [/porter-duff]
)"};

// The formulas are those of W3C Compositing and Blending Level 1.
const Glsl kAdvancedBlend{"advanced_blend.frag", here(), R"(
#version 460
vec3 screen(vec3 b, vec3 s) { return b + s - b * s; }

vec3 hardLight(vec3 b, vec3 s) {
    return mix(screen(b, 2.0 * s - 1.0), 2.0 * b * s, lessThanEqual(s, vec3(0.5)));
}

// [corners]
float dodge(float b, float s) { return b == 0.0 ? 0.0 : s == 1.0 ? 1.0 : min(1.0, b / (1.0 - s)); }
float burn(float b, float s) { return b == 1.0 ? 1.0 : s == 0.0 ? 0.0 : 1.0 - min(1.0, (1.0 - b) / s); }
// [/corners]

vec3 softLight(vec3 b, vec3 s) {
    vec3 lifted = mix(sqrt(b), ((16.0 * b - 12.0) * b + 4.0) * b, lessThanEqual(b, vec3(0.25)));
    return b + (2.0 * s - 1.0) * mix(lifted - b, b * (1.0 - b), lessThanEqual(s, vec3(0.5)));
}

float lowest(vec3 c) { return min(c.r, min(c.g, c.b)); }
float highest(vec3 c) { return max(c.r, max(c.g, c.b)); }
float luminosity(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }

vec3 withLuminosityOf(vec3 model, vec3 c) {
    float l = luminosity(model);
    c += l - luminosity(c);
    // Pull the colour towards its grey until it fits. The max() is for a grey that rounding has
    // put just outside.
    float low = lowest(c), high = highest(c);
    if (low < 0.0) c = l + (c - l) * l / max(l - low, 1e-6);
    if (high > 1.0) c = l + (c - l) * (1.0 - l) / max(high - l, 1e-6);
    return c;
}

vec3 withSaturationOf(vec3 model, vec3 c) {
    float spread = highest(c) - lowest(c);
    return spread > 0.0 ? (c - lowest(c)) * (highest(model) - lowest(model)) / spread : vec3(0.0);
}

// [advanced]
layout(constant_id = 0) const int MODE = -1;

vec3 mixColors(vec3 b, vec3 s) {
    switch (MODE) {
    case 0: return screen(b, s);
    case 1: return hardLight(s, b);
    case 2: return min(b, s);
    case 3: return max(b, s);
    case 4: return vec3(dodge(b.r, s.r), dodge(b.g, s.g), dodge(b.b, s.b));
    case 5: return vec3(burn(b.r, s.r), burn(b.g, s.g), burn(b.b, s.b));
    case 6: return hardLight(b, s);
    case 7: return softLight(b, s);
    case 8: return abs(b - s);
    case 9: return b + s - 2.0 * b * s;
    case 10: return b * s;
    case 11: return withLuminosityOf(b, withSaturationOf(b, s));
    case 12: return withLuminosityOf(b, withSaturationOf(s, b));
    case 13: return withLuminosityOf(b, s);
    case 14: return withLuminosityOf(s, b);
    }
    return s;
}

vec4 blend(vec4 s, vec4 b) {
    float both = s.a * b.a;
    return (s.a - both) * vec4(s.rgb, 1.0) + (b.a - both) * vec4(b.rgb, 1.0) +
           both * vec4(mixColors(b.rgb, s.rgb), 1.0);
}
// [/advanced]
)"};

const Glsl kBlendMain{"", here(), R"(
// [main]
layout(constant_id = 10) const bool STRAIGHT_ALPHA = false;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D backdrop;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec4 result = clamp(blend(texture(source, uv), texture(backdrop, uv)), 0.0, 1.0);
    pixel = STRAIGHT_ALPHA && result.a > 0.0 ? vec4(result.rgb / result.a, result.a) : result;
}
// [/main]
)"};

// [coefficients]
constexpr auto kPorterDuffModes = std::to_array<std::pair<const char*, std::array<float, 5>>>({
    {"clear", {0, 0, 0, 0, 0}},
    {"source", {1, 0, 0, 0, 0}},
    {"destination", {0, 0, 1, 0, 0}},
    {"source-over", {1, 0, 1, -1, 0}},
    {"destination-over", {1, -1, 1, 0, 0}},
    {"source-in", {0, 1, 0, 0, 0}},
    {"destination-in", {0, 0, 0, 1, 0}},
    {"source-out", {1, -1, 0, 0, 0}},
    {"destination-out", {0, 0, 1, -1, 0}},
    {"source-atop", {0, 1, 1, -1, 0}},
    {"destination-atop", {1, -1, 0, 1, 0}},
    {"xor", {1, -1, 1, -1, 0}},
    {"plus", {1, 0, 1, 0, 0}},
    {"modulate", {0, 0, 0, 0, 1}},
    {"screen", {1, 0, 1, 0, -1}},
});
// [/coefficients]

// In the order of MODE. Screen is in both lists, so this one needs another name.
constexpr std::array kAdvancedModes{"advanced-screen", "overlay",    "darken",     "lighten",
                                    "color-dodge",     "color-burn", "hard-light", "soft-light",
                                    "difference",      "exclusion",  "multiply",   "hue",
                                    "saturation",      "color",      "luminosity"};

constexpr int kTileWidth = 96;
constexpr int kTileHeight = 64;
constexpr int kTileGap = 8;
constexpr int kLabelRoom = 18;
constexpr int kSheetColumns = 5;

std::uint8_t ramp(int at, int from, int to) {
    return static_cast<std::uint8_t>(std::clamp((at - from) * 255 / (to - from), 0, 255));
}

Image paintTile(Pixel (*pixelAt)(int x, int y)) {
    Image image(kTileWidth, kTileHeight);
    for (int y = 0; y < kTileHeight; ++y) {
        for (int x = 0; x < kTileWidth; ++x) image.at(x, y) = pixelAt(x, y);
    }
    return image;
}

} // namespace

Glsl porterDuffShader() {
    return kPorterDuff.followedBy(kBlendMain);
}

Glsl advancedBlendShader() {
    return kAdvancedBlend.followedBy(kBlendMain);
}

const std::vector<BlendMode>& blendModes() {
    static const std::vector<BlendMode> modes = [] {
        std::vector<BlendMode> all;
        for (const auto& [name, k] : kPorterDuffModes) {
            all.push_back(
                {name, false, {{"A", k[0]}, {"B", k[1]}, {"C", k[2]}, {"D", k[3]}, {"E", k[4]}}});
        }
        for (std::size_t i = 0; i < kAdvancedModes.size(); ++i)
            all.push_back({kAdvancedModes[i], true, {{"MODE", i}}});
        return all;
    }();
    return modes;
}

Image sampleSource() {
    return paintTile([](int x, int y) {
        return Pixel{ramp(x, 56, 16), ramp(x, 2, 40), ramp(x, 30, 110), ramp(y, 58, 34)};
    });
}

Image sampleBackdrop() {
    return paintTile([](int x, int y) {
        return Pixel{ramp(y, 2, 30), ramp(y, 90, -60), ramp(y, 26, 6), ramp(x, 88, 56)};
    });
}

Box sheetTile(int index) {
    return {kTileGap + index % kSheetColumns * (kTileWidth + kTileGap),
            kLabelRoom + index / kSheetColumns * (kTileHeight + kLabelRoom), kTileWidth,
            kTileHeight};
}

Box sheetArea(int tiles) {
    return {0, 0, kTileGap + kSheetColumns * (kTileWidth + kTileGap),
            sheetTile(tiles - 1).y + kTileHeight + kTileGap};
}

} // namespace vkmini
