#version 460
layout(binding = 0) uniform Scene {
    mat4 camera;
    vec3 toLight;
    float ambient;
} scene;
layout(push_constant) uniform Object { mat4 place; } object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec2 surfaceUv;
layout(location = 1) out float light;

void main() {
    surfaceUv = uv;
    light = scene.ambient + max(dot(mat3(object.place) * normal, scene.toLight), 0.0);
    gl_Position = scene.camera * object.place * vec4(position, 1.0);
}
