// The chapter's flags.
#pragma once

#include "way.hpp"

struct Options {
    Options(vkmini::App& app, const std::vector<Offer>& offers) {
        std::vector<std::string> names;
        std::ranges::transform(offers, std::back_inserter(names), &Offer::name);
        std::string memoryName = "device";
        app.flags.number("--objects", count, 1, 1'000'000, "How many stars");
        app.flags.choice("--way", way, names, "How each gets its values");
        app.flags.choice("--memory", memoryName, {"device", "host"}, "Where buffers should lie");
        app.flags.number("--cull", culled, 0, 1'000'000, "Leave out this many more in each frame");
        app.flags.toggle("--sorted", sorted, "Draw neighbouring stars one after another");
        app.flags.number("--compare", rounds, 0, 1000,
                         "First time every way, for this many rounds");
        app.flags.toggle("--detour", detour,
                         "Bind a pipeline of another layout between each push and its draw");
        app.reportFlag();
        app.parse();
        if (detour && way != "push") throw vkmini::UsageError("--detour goes with --way push");
        memory = memoryName == "device" ? vkmini::Memory::Upload : vkmini::Memory::Staging;
        needs.required = std::ranges::find(offers, way, &Offer::name)->needs;
        for (const Offer& offer : offers) needs.add({.optional = offer.needs});
    }

    /// When none is left, they all come back.
    std::size_t visibleIn(const vkmini::Frame& frame) const {
        return count - std::int64_t{culled} * frame.number % count;
    }

    int count = 100'000;
    int culled = 0;
    int rounds = 0;
    bool sorted = false;
    bool detour = false;
    std::string way = "instanced";
    vkmini::Memory memory;
    vkmini::Needs needs;
};
