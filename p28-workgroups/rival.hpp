#pragma once

#include "vkmini.hpp"

// The rival, for a radius that is pushed. No array's length or index depends on it.
inline const vkmini::Glsl kAnyRadius{"any_radius.comp", vkmini::here(), R"(
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(push_constant) uniform Job { ivec2 size; int stride; int radius; } job;
layout(binding = 0) restrict readonly buffer Source { vec4 source[]; };
layout(binding = 1) restrict writeonly buffer Result { vec4 result[]; };
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const int ROWS = 1;

vec4 load(int x, int y) {
    return uint(x) < job.stride && uint(y) < job.size.y ? source[y * job.stride + x] : vec4(0.0);
}

void main() {
    const int x = int(gl_GlobalInvocationID.x), top = int(gl_GlobalInvocationID.y) * ROWS;
    const int radius = job.radius, reach = (radius + 3) / 4;
    if (x >= job.stride) return;

    vec4 sums[ROWS];
    [[unroll]] for (int y = 0; y < ROWS; ++y) sums[y] = vec4(0.0);
    for (int i = -reach; i <= reach; ++i) {
        mat4 near;  // 1 where a float of this column is within the radius of a result
        [[unroll]] for (int lane = 0; lane < 4; ++lane)
            near[lane] = step(abs(4 * i + lane - vec4(0, 1, 2, 3)), vec4(radius));
        vec4 column = vec4(0.0);  // a running sum: one row enters, and one leaves
        for (int y = -radius; y < radius; ++y) column += load(x + i, top + y);
        [[unroll]] for (int y = 0; y < ROWS; ++y) {
            column += load(x + i, top + y + radius);
            sums[y] += near * column;
            column -= load(x + i, top + y - radius);
        }
    }
    const float scale = 1.0 / float((2 * radius + 1) * (2 * radius + 1));
    [[unroll]] for (int y = 0; y < ROWS; ++y) {
        if (top + y < job.size.y) result[(top + y) * job.stride + x] = sums[y] * scale;
    }
}
)"};
