// The two blend shaders and their 30 modes. Chapter 27 draws them too.
#pragma once

#include "vkmini.hpp"

inline const vkmini::Glsl kPorterDuff{"porter_duff.frag", vkmini::here(), R"(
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
inline const vkmini::Glsl kAdvancedBlend{"advanced_blend.frag", vkmini::here(), R"(
#version 460
vec3 screen(vec3 b, vec3 s) { return b + s - b * s; }

vec3 hardLight(vec3 b, vec3 s) {
    return mix(screen(b, 2.0 * s - 1.0), 2.0 * b * s, lessThanEqual(s, vec3(0.5)));
}

// [corners]
float dodge(float b, float s) { return b == 0.0 ? 0.0 : s == 1.0 ? 1.0 : min(1.0, b / (1.0 - s)); }
float burn(float b, float s) {
    return b == 1.0 ? 1.0 : s == 0.0 ? 0.0 : 1.0 - min(1.0, (1.0 - b) / s);
}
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
    case 1: return hardLight(s, b);  // overlay
    case 2: return min(b, s);  // darken
    case 3: return max(b, s);  // lighten
    case 4: return vec3(dodge(b.r, s.r), dodge(b.g, s.g), dodge(b.b, s.b));
    case 5: return vec3(burn(b.r, s.r), burn(b.g, s.g), burn(b.b, s.b));
    case 6: return hardLight(b, s);
    case 7: return softLight(b, s);
    case 8: return abs(b - s);  // difference
    case 9: return b + s - 2.0 * b * s;  // exclusion
    case 10: return b * s;  // multiply
    case 11: return withLuminosityOf(b, withSaturationOf(b, s));  // hue
    case 12: return withLuminosityOf(b, withSaturationOf(s, b));  // saturation
    case 13: return withLuminosityOf(b, s);  // color
    case 14: return withLuminosityOf(s, b);  // luminosity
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

inline const vkmini::Glsl kBlendMain{"", vkmini::here(), R"(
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

constexpr std::uint32_t kStraightAlphaId = 10;

// [modes]
struct BlendMode {
    std::string name;
    std::array<float, 5> coefficients = {};     ///< A to E, for the Porter-Duff shader
    std::optional<std::uint32_t> selector = {}; ///< MODE, for the advanced shader
};

inline std::vector<BlendMode> blendModes() {
    std::vector<BlendMode> modes;
    for (const auto& [name, coefficients] : kPorterDuffModes) modes.push_back({name, coefficients});
    for (std::uint32_t i = 0; i < kAdvancedModes.size(); ++i)
        modes.push_back({kAdvancedModes[i], {}, i});
    return modes;
}
// [/modes]
