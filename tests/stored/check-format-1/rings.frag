#version 460
layout(constant_id = 0) const int RINGS = 4;
layout(constant_id = 1) const bool SQUARE = false;

layout(push_constant) uniform Look {
    float shift;
    vec3 tint;
} look;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 away = abs(uv - 0.5);
    float reach = SQUARE ? max(away.x, away.y) : length(away);
    float wave = abs(fract(reach * 2.0 * float(RINGS) + look.shift) * 2.0 - 1.0);
    pixel = vec4(mix(look.tint, vec3(1.0), wave), 1.0);
}
