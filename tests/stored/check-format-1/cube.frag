#version 460
layout(binding = 1) uniform sampler2D paint;
layout(push_constant) uniform Look { layout(offset = 64) vec3 tint; } look;

layout(location = 0) in vec2 surfaceUv;
layout(location = 1) in float light;
layout(location = 0) out vec4 pixel;

void main() { pixel = vec4(texture(paint, surfaceUv).rgb * look.tint * light, 1.0); }
