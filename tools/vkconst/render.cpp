#include "app/app.hpp"
#include "base/error.hpp"
#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "commands.hpp"
#include "preview.hpp"

#include <algorithm>

namespace vkconst {
namespace {

constexpr double kWatchIntervalMs = 100;

vkmini::Constants constantsOf(const Subject& subject) {
    vkmini::Constants constants;
    for (const auto& [name, value] : subject.constants)
        constants.push_back(parseConstant(subject.module.reflection, name, value));
    return constants;
}

/// One version of the file, on the device at one size.
struct Shown {
    Shown(const vkmini::App& app, Subject loaded, vk::Extent2D size)
        : subject(std::move(loaded)), images(app.vk, app.renderOptions(), size, subject),
          preview(app.vk, subject, images, constantsOf(subject)) {
        Preview::requireWholeLoops(app.vk, subject, images, constantsOf(subject));
    }

    void printNotes() const {
        for (const std::string& note : preview.notes()) fmt::print(stderr, "note: {}\n", note);
    }

    Subject subject;
    Images images;
    Preview preview;
};

/// By content and by name, so it does not matter how an editor saves.
bool anyChanged(const std::vector<vkmini::Dependency>& files) {
    return std::ranges::any_of(
        files, [](const vkmini::Dependency& then) { return vkmini::lookAt(then.path) != then; });
}

} // namespace

int renderCommand(const Arguments& arguments) {
    bool watch = false;
    vkmini::App app(
        "vkconst render",
        "Draws a fragment shader over the whole target, or the image that a compute shader writes.",
        arguments);
    SubjectFlags flags(app.flags, "NAME=VALUE", "A specialization constant, by name or id");
    app.flags.toggle("--watch", watch, "Reload the window when the file or an include is saved");
    app.flags.example(
        "vkconst render rings.frag --spec RINGS=6 --push tint=1,0.5,0 --headless rings.png");
    app.parse();
    if (watch && app.headless())
        throw vkmini::UsageError("--watch needs a window; leave out --headless");

    Subject first = flags.load(app.settings.output.value_or(""));
    vk::Extent2D size = app.settings.size.value_or(vk::Extent2D(512, 512));
    app.vk.shaderPrintf = watch || vkmini::usesPrintf(first.module.spirv);
    app.start(size, first.needs);

    const auto show = [&](Subject subject) {
        const vkmini::Progress compiling("the driver is compiling " + subject.module.name);
        app.vk.device->waitIdle();
        return std::make_unique<Shown>(app, std::move(subject), size);
    };
    auto shown = show(std::move(first));
    shown->printNotes();

    vkmini::Stopwatch sinceLook;
    const auto reloadIfChanged = [&] {
        if (!watch || sinceLook.milliseconds() < kWatchIntervalMs) return;
        sinceLook = {};
        if (!anyChanged(flags.dependencies())) return;
        try {
            shown = show(flags.load({}));
            shown->printNotes();
            fmt::print(stderr, "reloaded\n");
        } catch (const vk::DeviceLostError&) {
            throw;
        } catch (const std::runtime_error& error) { // ours, or the driver's
            fmt::print(stderr, "error: {}\nkeeping the last good picture\n", error.what());
        }
    };
    const auto draw = [&](const vkmini::Frame& frame) {
        size = frame.extent;
        shown->preview.draw(frame);
    };
    const auto afterFrame = [&] {
        if (shown->images.written && shown->images.size != size) shown = show(shown->subject);
        reloadIfChanged();
        return false;
    };
    app.run({.draw = draw, .afterFrame = afterFrame});
    return 0;
}

} // namespace vkconst
