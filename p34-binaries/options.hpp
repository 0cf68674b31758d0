// The chapter's flags.
#pragma once

#include "plates.hpp"

struct Options {
    explicit Options(vkmini::App& app) {
        bool driverCache = false;
        app.flags.number("--plates", count, 1, kMaxPlates, "How many pipelines");
        app.flags.number("--first", first, 0, kMaxPlates - 1, "Which plate to start from");
        app.flags.choice("--way", way, {"binaries", "cache"}, "What to keep on disk");
        app.flags.number("--budget", budgetKib, 0, 128 * 1024,
                         "The most to keep of binaries, in KiB");
        app.flags.number("--threads", threads, 1, 256, "Threads that compile");
        app.flags.number("--find-threads", findThreads, 1, 256, "Threads that take what is stored");
        app.flags.toggle("--no-compile", noCompile,
                         "Leave out the plates that would need a compile");
        app.flags.text("--cache-dir", folder, "DIR",
                       "Where the file lives (default: your cache folder)");
        app.flags.toggle("--driver-cache", driverCache,
                         "Leave the driver's own disk cache on, which hides compiles");
        app.reportFlag();
        app.parse();
        if (!driverCache) vkmini::turnOffDriverCache();
    }

    int count = 32;
    int first = 0;
    int budgetKib = 64 * 1024;
    int threads = vkmini::coreCount();
    int findThreads = 1;
    bool noCompile = false;
    std::string way = "binaries";
    std::string folder = vkmini::userCacheFolder().string();
};
