// A chapter with mistakes in it, to show that they are caught.
#include "vkmini.hpp"

namespace {

const vkmini::Glsl kBroken{"broken.frag", vkmini::here(), R"(
#version 460
void main() {
    undeclared = 1;
}
)"};

void chapter(vkmini::App& app) {
    std::string mistake;
    app.flags.choice("--mistake", mistake, {"hazard", "leak", "glsl"}, "What to get wrong");
    app.parse();
    if (mistake == "glsl") {
        app.start({16, 16}, kBroken);
        return;
    }
    app.start({16, 16});
    if (mistake == "leak") (void)app.vk.device->createFence({});
    const vkmini::Buffer buffer =
        createBuffer(app.vk, 64, vk::BufferUsageFlagBits::eTransferDst, vkmini::Memory::Device);
    app.run({[&](const vkmini::Frame& frame) {
        frame.cmd.fillBuffer(*buffer.buffer, 0, 64, 1);
        if (mistake == "hazard") frame.cmd.fillBuffer(*buffer.buffer, 0, 64, 2); // no barrier
        frame.beginRendering();
        frame.cmd.endRendering();
    }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "planted", "Mistakes on purpose", chapter);
}
