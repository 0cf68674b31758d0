// The chapter's flags.
#pragma once

#include "material_list.hpp"

enum class Strategy { Block, Parallel, Ubershader, Background, Warm };

struct Options {
    explicit Options(vkmini::App& app) {
        const std::vector<std::string> names{"block", "parallel", "ubershader", "background",
                                             "warm"};
        bool driverCache = false;
        app.flags.number("--variants", objects, 1, kMaterialCount - 1,
                         "Objects, each of which gets a new material");
        app.flags.choice("--strategy", name, names, "How to get their pipelines");
        app.flags.number("--wave", wave, 0, 1000, "Which set of materials arrives");
        app.flags.toggle("--no-graph", noGraph, "Leave the frame times out of the window");
        app.flags.text("--cache-dir", folder, "DIR",
                       "Where cache and list live (default: your cache folder)");
        app.flags.toggle(
            "--driver-cache", driverCache,
            "Leave the driver's own disk cache on, which hides compiles that it has seen");
        app.reportFlag();
        app.flags.text("--save-shader", shaderFile, "FILE",
                       "Write the material's GLSL, for vkconst, and stop");
        app.parse();
        strategy = static_cast<Strategy>(std::ranges::find(names, name) - names.begin());
        if (!folder.empty()) list = vkmini::Path(folder) / "p29-materials.list";
        if (!driverCache) vkmini::turnOffDriverCache();
    }

    int objects = 256;
    int wave = 0;
    bool noGraph = false;
    std::string name = "background";
    Strategy strategy;
    std::string folder = vkmini::userCacheFolder().string();
    vkmini::Path list;
    std::string shaderFile;
};
