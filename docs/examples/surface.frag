#version 460
layout(push_constant) uniform Look { layout(offset = 64) vec3 tint; float roughness; } look;

layout(location = 0) in vec2 surfaceUv;
layout(location = 1) in float light;
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 material;

void main() {
    color = vec4(look.tint * light, 1.0);
    material = vec2(sqrt(look.roughness), surfaceUv.x);
}
