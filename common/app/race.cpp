#include "race.hpp"

#include "../base/error.hpp"
#include "../gpu/timer.hpp"
#include "../target/headless.hpp"

namespace vkmini {
namespace {

void requireSamePicture(Headless& target, const std::vector<Rival>& rivals,
                        const std::vector<Record>& records) {
    const auto alike = [](const Pixel& a, const Pixel& b) { return pixelDistance(a, b) <= 2; };
    Image first;
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        target.render(use::kColorTarget.layout, records[i]);
        const Image picture = target.read();
        if (i == 0) first = picture;
        if (!std::ranges::equal(first.pixels, picture.pixels, alike))
            throw Error("'{}' drew another picture", rivals[i].name);
    }
    if (std::ranges::count(first.pixels, first.pixels[0]) == std::ssize(first.pixels))
        throw Error("the rivals drew one colour only, so their pictures cannot be compared");
}

} // namespace

Report race(const Vk& vk, vk::Extent2D size, const std::vector<Rival>& rivals, int rounds) {
    Headless target;
    target.init(vk, size.width, size.height);
    std::vector<Timing> recorded(rivals.size());
    std::vector<Record> records;
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        records.emplace_back([&, i](vk::CommandBuffer cmd) {
            const Frame frame{{cmd, *target.color.view, size}};
            frame.beginRendering();
            const Stopwatch recording;
            rivals[i].draw(frame);
            recorded[i].samples.push_back(recording.milliseconds());
            cmd.endRendering();
        });
    }
    requireSamePicture(target, rivals, records);

    const std::vector<Timing> onGpu = GpuTimer(vk).compareFrames(records, rounds);
    for (Timing& timing : recorded) // the earlier ones were to check and to warm up
        timing.samples.erase(timing.samples.begin(), timing.samples.end() - rounds);

    Report report;
    fmt::print("{:36}{:>12}{:>12}\n", "", "record (ms)", "GPU (ms)");
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        fmt::print("{:36}{:12.3f}{:12.3f}\n", rivals[i].name, recorded[i].median(),
                   onGpu[i].median());
        report[rivals[i].name + "/gpu"] = onGpu[i].samples;
        report[rivals[i].name + "/record"] = recorded[i].samples;
    }
    return report;
}

} // namespace vkmini
