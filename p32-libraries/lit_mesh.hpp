// The quilt's patches as fine meshes, lit at each vertex. No material reads the light, so a driver
// that sees both stages together can drop all of it.
#pragma once

#include "vkmini.hpp"

constexpr int kCells = 8;   ///< along a patch's side
constexpr int kLights = 14; ///< with uv and the position, all the outputs that every device has

inline const vkmini::Glsl kLitMesh{"lit_mesh.vert", vkmini::here(), R"(
#version 460
layout(push_constant) uniform Patch { int material; int state; ivec2 grid; } own;
layout(binding = 0) uniform Lights { vec4 places[LIGHTS]; };
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 light[LIGHTS];
void main() {
    int cell = gl_VertexIndex / 6, which = gl_VertexIndex % 6;
    vec2 corner = vec2(cell % CELLS + (0x16 >> which & 1), cell / CELLS + (0x34 >> which & 1));
    uv = (vec2(own.state % 4, own.state / 4) + corner / float(CELLS)) / 4.0;
    vec2 tile = vec2(own.material % own.grid.x, own.material / own.grid.x);
    gl_Position = vec4((tile + uv) / vec2(own.grid) * 2.0 - 1.0, 0.0, 1.0);

    vec3 normal = normalize(vec3(uv - 0.5, 1.0));
    for (int i = 0; i < LIGHTS; ++i) {
        vec3 toLight = places[i].xyz - vec3(gl_Position.xy, 0.0), direction = normalize(toLight);
        float facing = max(dot(normal, direction), 0.0) / (1.0 + dot(toLight, toLight));
        float gloss = pow(max(dot(normal, normalize(direction + vec3(0, 0, 1))), 0.001), 32.0);
        light[i] = vec4((0.5 + 0.5 * direction) * facing, gloss) * places[i].w;
    }
}
)"};

inline vkmini::Glsl withLights(const vkmini::Glsl& glsl) {
    return glsl.with("LIGHTS", std::to_string(kLights)).with("CELLS", std::to_string(kCells));
}

struct Lights {
    Lights(const vkmini::Vk& vk, const vkmini::Program& program)
        : buffer(createBuffer(vk, kLights * sizeof(glm::vec4),
                              vk::BufferUsageFlagBits::eUniformBuffer, vkmini::Memory::Upload)),
          set(createDescriptorSet(vk, program,
                                  {bindBuffer(0, vk::DescriptorType::eUniformBuffer, buffer)})) {
        for (int i = 0; i < kLights; ++i)
            buffer.write(i * sizeof(glm::vec4), glm::vec4(std::cos(i), std::sin(i), 0.5, 0.2));
    }

    vkmini::Buffer buffer;
    vkmini::DescriptorSet set;
};
