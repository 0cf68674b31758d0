// Times several ways of drawing the same picture.
#pragma once

#include "vkmini.hpp"

struct Rival {
    std::string name;
    std::function<void(vk::CommandBuffer)> draw;
};

/// Adds "NAME/gpu" and "NAME/record" to the report, in ms for each round. Throws unless every rival
/// draws the same picture.
inline void race(const vkmini::Vk& vk, vk::Extent2D size, const std::vector<Rival>& rivals,
                 int rounds, vkmini::Report& report) {
    using namespace vkmini;
    Headless target;
    target.init(vk, size.width, size.height);
    double recordMs = 0;
    const auto drawFrame = [&](vk::CommandBuffer cmd, const Rival& rival) {
        Frame{{cmd, *target.color.view, size}}.beginRendering();
        const Stopwatch recording;
        rival.draw(cmd);
        recordMs = recording.milliseconds();
        cmd.endRendering();
    };

    Image first;
    for (const Rival& rival : rivals) {
        target.render(use::kColorTarget.layout,
                      [&](vk::CommandBuffer cmd) { drawFrame(cmd, rival); });
        const Image picture = target.read();
        if (first.pixels.empty()) first = picture;
        const auto near = [](const Pixel& a, const Pixel& b) { return pixelDistance(a, b) <= 2; };
        if (!std::ranges::equal(first.pixels, picture.pixels, near))
            throw Error("'{}' drew another picture", rival.name);
    }
    if (std::ranges::count(first.pixels, first.pixels[0]) == std::ssize(first.pixels))
        throw Error("the rivals drew nothing");

    std::vector<Record> records;
    for (const Rival& rival : rivals)
        records.emplace_back([&](vk::CommandBuffer cmd) { drawFrame(cmd, rival); });
    const std::vector<Timing> timings = GpuTimer(vk).compare(records, rounds);
    std::vector<std::vector<double>> recorded(rivals.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t turn = 0; turn < rivals.size(); ++turn) {
            const std::size_t i = round % 2 == 0 ? turn : rivals.size() - 1 - turn;
            target.render(use::kColorTarget.layout,
                          records[i]); // one buffer, reused as a frame's is
            recorded[i].push_back(recordMs);
        }
    }
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        report[rivals[i].name + "/gpu"] = timings[i].samples;
        report[rivals[i].name + "/record"] = recorded[i];
    }
}
