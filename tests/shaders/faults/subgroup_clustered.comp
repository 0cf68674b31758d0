#version 460
#extension GL_KHR_shader_subgroup_clustered : require
// A compute shader, because helper invocations may or may not count in a fragment's cluster.
layout(local_size_x = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D picture;
void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(subgroupClusteredAdd(0.25, 2))); }
