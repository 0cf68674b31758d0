#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Array lengths that take arithmetic, logic, a select and a vector to work out.
// The offsets are explicit because glslang leaves room for one element of such an array.
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int RADIUS = 2;
layout(constant_id = 2) const bool WIDE = true;
layout(constant_id = 3) const int8_t SMALL = int8_t(-3);
layout(constant_id = 4) const uint64_t HUGE = 18446744073709551615ul;
layout(constant_id = 5) const double FINE = 1e-300lf;
layout(constant_id = 6) const float16_t HALF = 0.5hf;
const ivec2 PAIR = ivec2(RADIUS, 7).yx - ivec2(1, 0);
layout(push_constant) uniform Sizes {
    float taps[2 * RADIUS + 1];
    layout(offset = 20) float chosen[WIDE && RADIUS > 1 ? 3 : 1];
    layout(offset = 32) float mixed[(RADIUS << 2) / 3 % 5 - int(SMALL)];
    layout(offset = 52) float paired[PAIR.x - PAIR.y];
    layout(offset = 68) float group[gl_WorkGroupSize.y];
} sizes;
void main() {}
