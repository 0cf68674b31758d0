// Times several ways of drawing the same picture.
#pragma once

#include "vkmini.hpp"

struct Rival {
    std::string name;
    std::function<void(vk::CommandBuffer)> draw;
};

/// Opens the device without a window, with the extension if the device has it.
inline bool openDevice(vkmini::App& app, const char* extension, void* features = nullptr) {
    app.vk.createInstance();
    app.vk.pickPhysicalDevice();
    const bool has = app.vk.hasExtension(extension);
    app.vk.createDevice(has ? std::vector{extension} : std::vector<const char*>{},
                        has ? features : nullptr);
    return has;
}

/// Adds "NAME/gpu" and "NAME/record" to the report, in ms for each round. A first, untimed round
/// warms up, and throws unless every rival draws the same picture. Returns that picture.
inline vkmini::Image race(const vkmini::Vk& vk, vk::Extent2D size, const std::vector<Rival>& rivals,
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

    const GpuTimer timer(vk);
    std::map<std::string, std::vector<double>> samples;
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < rivals.size(); ++i) {
            // Forwards and backwards in turn, so that no rival always follows the same other.
            const Rival& rival = rivals[round % 2 == 0 ? i : rivals.size() - 1 - i];
            samples[rival.name + "/gpu"].push_back(
                timer.milliseconds([&](vk::CommandBuffer cmd) { drawFrame(cmd, rival); }));
            samples[rival.name + "/record"].push_back(recordMs);
        }
    }
    report.insert(samples.begin(), samples.end());
    return first;
}
