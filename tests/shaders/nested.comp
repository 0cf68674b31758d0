#version 460
#extension GL_EXT_buffer_reference : require
// Nested structs, arrays of two ranks, a row-major matrix, and a reference to its own type.
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float value; };
struct Light { vec3 color; float range; vec2 cone; };
layout(push_constant) uniform Scene {
    Node head;
    Light lights[2];
    layout(row_major) mat2x3 skew;
    int grid[2][3];
} scene;
void main() {
    scene.head.next.value = scene.lights[1].cone.y + scene.skew[1].z + float(scene.grid[1][2]);
}
