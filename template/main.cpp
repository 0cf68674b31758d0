// Stripes, with their number as a specialization constant.
#include "vkmini.hpp"

namespace {

const vkmini::Glsl kStripes{"stripes.frag", vkmini::here(), R"(
#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
// [shader]
layout(constant_id = 0) const int STRIPES = 1;

void main() { pixel = vec4(int(uv.x * float(STRIPES)) % 2, uv.y, 0.25, 1.0); }
// [/shader]
)"};

void chapter(vkmini::App& app) {
    int stripes = 4;
    app.flags.number("--stripes", stripes, 1, 64, "How many stripes");
    const auto [fullscreen, fragment] =
        app.start({512, 256}, vkmini::kFullscreenTriangle, kStripes);
    const vkmini::Program program(app.vk, {fullscreen, fragment});
    vkmini::PipelineLibrary library(app.vk);

    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        library.get({program, {{"STRIPES", stripes}}, app.renderOptions()}).bind(frame.cmd);
        frame.cmd.draw(3, 1, 0, 0);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        stripes = std::clamp(stripes + vkmini::vertical(key), 1, 64);
    };
    app.run({draw, onKey, [&] { return fmt::format("{} stripes (Up, Down)", stripes); }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "template", "Stripes", chapter);
}
