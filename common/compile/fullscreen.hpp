#pragma once

#include "glsl.hpp"

namespace vkmini {

/// Draw three vertices to cover the viewport. Location 0 runs from 0 to 1, from the top left.
inline const Glsl kFullscreenTriangle{"fullscreen.vert", here(), R"(
#version 460
layout(location = 0) out vec2 uv;
void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
)"};

} // namespace vkmini
