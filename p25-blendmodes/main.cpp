// Thirty blend modes from two shaders, kept in a pipeline library.
// The shaders are in common/scenes/blend_modes.cpp, because p27-backends draws them too.
#include "vkmini.hpp"

namespace {

using vkmini::BlendMode;

struct Inputs {
    vkmini::Image source;
    vkmini::Image backdrop;
};

/// The source lies on the backdrop's top left corner, unscaled, and is transparent elsewhere.
Inputs loadInputs(const std::string& sourceFile, const std::string& backdropFile) {
    Inputs inputs{{}, vkmini::loadImage(backdropFile)};
    inputs.source = vkmini::Image(inputs.backdrop.width, inputs.backdrop.height);
    paste(inputs.source, vkmini::loadImage(sourceFile));
    return inputs;
}

// [blender]
struct Blender {
    vkmini::Program porterDuff;
    vkmini::Program advanced;
    vk::DescriptorSet inputs;
    vkmini::PipelineLibrary library;

    vkmini::PipelineDescriptor describe(const BlendMode& mode,
                                        const vkmini::RenderOptions& options) const {
        return {mode.advanced ? advanced : porterDuff, mode.constants, options};
    }

    void draw(vk::CommandBuffer cmd, const vkmini::PipelineDescriptor& descriptor) {
        library.get(descriptor).bind(cmd);
        descriptor.program.bind(cmd, inputs);
        cmd.draw(3, 1, 0, 0);
    }
};
// [/blender]

// [straight]
vkmini::Image blendToImage(const vkmini::Vk& vk, Blender& blender, const BlendMode& mode,
                           vk::Extent2D size) {
    vkmini::PipelineDescriptor descriptor = blender.describe(mode, {});
    descriptor.constants.emplace_back("STRAIGHT_ALPHA", true);
    return renderToImage(vk, size, [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        blender.draw(frame.cmd, descriptor);
        frame.cmd.endRendering();
    });
}
// [/straight]

void chapter(vkmini::App& app) {
    const std::vector<BlendMode>& modes = vkmini::blendModes();
    const int count = static_cast<int>(modes.size());
    std::vector<std::string> names;
    std::ranges::transform(modes, std::back_inserter(names), &BlendMode::name);
    std::string name;
    std::string sourceFile;
    std::string backdropFile;
    app.flags.choice("--mode", name, names, "Draw one mode and not the sheet");
    app.flags.text("--source", sourceFile, "FILE", "Your own picture, to lay on top");
    app.flags.text("--backdrop", backdropFile, "FILE", "Your own picture, to lie below");
    app.parse();
    if (sourceFile.empty() != backdropFile.empty())
        throw vkmini::UsageError("--source and --backdrop go together; give both");
    const bool own = !sourceFile.empty();
    const vkmini::Path output = app.settings.output.value_or("");
    for (const std::string& input : {sourceFile, backdropFile})
        vkmini::requireDifferentFiles(input, output);
    const Inputs inputs = own ? loadInputs(sourceFile, backdropFile)
                              : Inputs{vkmini::sampleSource(), vkmini::sampleBackdrop()};

    // The index of a mode, or `count` for the sheet.
    auto shown = static_cast<int>(std::ranges::find(names, name) - names.begin());
    const std::uint32_t zoom = own ? 1 : 4;
    const vkmini::Box sheet = vkmini::sheetArea(count);
    const vk::Extent2D size =
        shown == count ? vk::Extent2D(sheet.width, sheet.height)
                       : vk::Extent2D(inputs.backdrop.width * zoom, inputs.backdrop.height * zoom);
    const auto [fullscreen, porterDuff, advanced] =
        app.start(size, vkmini::kFullscreenTriangle, vkmini::porterDuffShader(),
                  vkmini::advancedBlendShader());

    const vkmini::GpuImage source = createTexture(app.vk, inputs.source);
    const vkmini::GpuImage backdrop = createTexture(app.vk, inputs.backdrop);
    // Nearest, because filtering straight alpha would mix in the colour of transparent texels.
    const vk::UniqueSampler sampler = createSampler(app.vk, vk::Filter::eNearest);
    // Both programs derive the same set layout from their shaders, so one set serves both.
    const vkmini::Program porterDuffProgram(app.vk, {fullscreen, porterDuff});
    const vkmini::DescriptorSet set =
        createDescriptorSet(app.vk, porterDuffProgram,
                            {bindTexture(0, source, *sampler), bindTexture(1, backdrop, *sampler)});
    Blender blender{porterDuffProgram,
                    {app.vk, {fullscreen, advanced}},
                    set.set,
                    vkmini::PipelineLibrary(app.vk)};

    if (own && shown != count && vkmini::hasEnding(output, ".png")) {
        app.save(blendToImage(app.vk, blender, modes[shown], app.settings.size.value_or(size)));
        return;
    }

    // [request]
    vkmini::RenderOptions overChecker = app.renderOptions();
    overChecker.blend = vkmini::Blend::SourceOver;
    if (shown == count) { // start them all now, on every core; get() then waits or helps
        for (const BlendMode& mode : modes)
            blender.library.request(blender.describe(mode, overChecker));
    }
    // [/request]

    const auto drawMode = [&](const vkmini::Frame& frame, const BlendMode& mode,
                              const vkmini::Box& area) {
        frame.checker(area);
        if (frame.drawInto(area)) blender.draw(frame.cmd, blender.describe(mode, overChecker));
    };
    const auto draw = [&](const vkmini::Frame& target) {
        const vkmini::Frame frame = target.zoomedToWindow();
        frame.beginRendering();
        if (shown != count) drawMode(frame, modes[shown], frame.tile(0, 1, 1));
        for (int i = 0; shown == count && i < count; ++i) {
            const vkmini::Box tile = vkmini::sheetTile(i);
            frame.label(modes[i].name, tile.x, tile.y - 10);
            drawMode(frame, modes[i], tile);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        shown = (shown + count + 1 + vkmini::horizontal(key)) % (count + 1);
    };
    app.run({draw, onKey,
             [&] { return (shown == count ? "all modes" : names[shown]) + " (Left, Right)"; }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p25-blendmodes", "Thirty blend modes from two shaders",
                              chapter);
}
