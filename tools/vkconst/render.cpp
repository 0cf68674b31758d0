#include "app/app.hpp"
#include "base/error.hpp"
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

/// One version of the file, on the device.
class Shown {
public:
    Shown(const vkmini::App& app, Subject subject, vk::Extent2D size)
        : app_(app), subject_(std::move(subject)), textures_(uploadTextures(app.vk, subject_)),
          preview_(previewAt(size)) {
        for (const std::string& note : preview_->notes()) fmt::print(stderr, "note: {}\n", note);
    }

    void draw(const vkmini::Frame& frame) const { preview_->draw(frame); }

    void resize(vk::Extent2D size) {
        if (preview_->fits(size)) return;
        app_.vk.device->waitIdle();
        preview_ = previewAt(size);
    }

private:
    std::unique_ptr<Preview> previewAt(vk::Extent2D size) const {
        return std::make_unique<Preview>(app_.vk, app_.renderOptions(), size, subject_, textures_,
                                         constantsOf(subject_));
    }

    const vkmini::App& app_;
    Subject subject_;
    Textures textures_;
    std::unique_ptr<Preview> preview_;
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
    app.vk.robustImages = true; // whole workgroups reach past the image's edge
    app.start(size);
    auto shown = std::make_unique<Shown>(app, std::move(first), size);

    vkmini::Stopwatch sinceLook;
    const auto reloadIfChanged = [&] {
        if (!watch || sinceLook.milliseconds() < kWatchIntervalMs) return;
        sinceLook = {};
        if (!anyChanged(flags.dependencies())) return;
        app.vk.device->waitIdle();
        try {
            shown = std::make_unique<Shown>(app, flags.load({}), size);
            fmt::print(stderr, "reloaded\n");
        } catch (const vk::DeviceLostError&) {
            throw;
        } catch (const std::runtime_error& error) { // ours, or the driver's
            fmt::print(stderr, "error: {}\nkeeping the last good picture\n", error.what());
        }
    };
    const auto draw = [&](const vkmini::Frame& frame) {
        size = frame.extent;
        shown->draw(frame);
    };
    const auto afterFrame = [&] {
        shown->resize(size);
        reloadIfChanged();
        return false;
    };
    app.run({.draw = draw, .afterFrame = afterFrame});
    return 0;
}

} // namespace vkconst
