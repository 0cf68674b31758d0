#include "vkmini.hpp"

#include "rings.hpp" // written from rings.frag, when this is built

static void rings(vkmini::App& app) {
    const auto [vertex, fragment] =
        app.start({256, 256}, vkmini::kFullscreenTriangle, vkmini::loadGlsl("rings.frag"));
    const vkmini::Program program(app.vk, {vertex, fragment});
    const auto pipeline = createPipeline(app.vk, {program, {{"RINGS", 6}}, app.renderOptions()});

    app.run({[&](const vkmini::Frame& frame) {
        using Push = shaders::rings_frag::Push;
        const Push push{.shift = frame.seconds, .tint = {0.6F, 0.2F, 0.1F}};
        frame.beginRendering();
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline);
        frame.cmd.pushConstants(program.layout(), fragment.stage(), Push::kOffset, Push::kSize,
                                &push);
        frame.cmd.draw(3, 1, 0, 0);
        frame.cmd.endRendering();
    }});
}

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "rings", "Rings that drift", rings);
}
