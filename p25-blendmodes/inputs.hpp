// What to blend, and in which mode, from the command line.
#pragma once

#include "blend_modes.hpp"
#include "sheet.hpp"

struct Inputs {
    Inputs(vkmini::App& app, const std::vector<BlendMode>& modes) {
        std::vector<std::string> names;
        std::ranges::transform(modes, std::back_inserter(names), &BlendMode::name);
        std::string name;
        std::string sourceFile;
        std::string backdropFile;
        app.flags.choice("--mode", name, names, "Draw one mode and not the sheet");
        app.flags.text("--source", sourceFile, "FILE", "Your own picture, to lay on top");
        app.flags.text("--backdrop", backdropFile, "FILE", "Your own picture, to lie below");
        app.flags.toggle("--reload", reloads, "Load the shaders anew in every frame");
        app.parse();
        if (sourceFile.empty() != backdropFile.empty())
            throw vkmini::UsageError("--source and --backdrop go together; give both");
        const vkmini::Path output = app.settings.output.value_or("");
        for (const std::string& input : {sourceFile, backdropFile})
            vkmini::requireDifferentFiles(input, output);

        const bool own = !sourceFile.empty();
        if (own) { // the source lies on the backdrop's top left corner, unscaled
            backdrop = vkmini::loadImage(backdropFile);
            source = vkmini::Image(backdrop.width, backdrop.height);
            paste(source, vkmini::loadImage(sourceFile));
        }
        mode = static_cast<int>(std::ranges::find(names, name) - names.begin());
        keepsAlpha = own && !name.empty() && vkmini::hasEnding(output, ".png");
        const std::uint32_t zoom = own ? 1 : 4;
        const vkmini::Box sheet = sheetArea(static_cast<int>(modes.size()));
        size = name.empty() ? vk::Extent2D(sheet.width, sheet.height)
                            : vk::Extent2D(backdrop.width * zoom, backdrop.height * zoom);
    }

    vkmini::Image source = sampleSource();
    vkmini::Image backdrop = sampleBackdrop();
    int mode;        ///< its index, or the number of modes for the whole sheet
    bool keepsAlpha; ///< the result is a layer, and does not lie over the checker
    bool reloads = false;
    vk::Extent2D size;
};
