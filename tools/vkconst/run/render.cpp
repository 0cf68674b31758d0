#include "app/app.hpp"
#include "app/picture_view.hpp"
#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "commands.hpp"
#include "run/checker.hpp"

namespace vkconst {
namespace {

constexpr double kWatchIntervalMs = 100;

/// Runs the shader once, and writes what --save asks for.
vkmini::Image renderOnce(const vkmini::Vk& vk, const Subject& subject, vk::Extent2D size,
                         bool withNotes) {
    const vkmini::Progress progress("the driver is compiling and running " + subject.module->name);
    Job job(vk, subject, size);
    const Variant variant = job.compile(0);
    if (withNotes) job.printNotes();
    job.requireWholeLoops(0);
    std::string mistake;
    if (subject.expected.empty()) {
        job.run(variant);
    } else {
        mistake = Checker(vk, job).check(variant);
    }
    vkmini::requireNoValidationErrors();
    job.save();
    if (!mistake.empty()) throw vkmini::Error("{}", mistake);
    return job.picture(variant);
}

/// The files of one load. Shaders count by content, so it does not matter how an editor saves.
class Watched {
public:
    explicit Watched(const SubjectFlags& flags) : flags_(flags), times_(dataTimes()) {}

    bool changed() {
        const bool dataChanged = std::exchange(times_, dataTimes()) != times_;
        return dataChanged ||
               std::ranges::any_of(flags_.dependencies(), [](const vkmini::Dependency& then) {
                   return vkmini::lookAt(then.path) != then;
               });
    }

private:
    std::vector<std::filesystem::file_time_type> dataTimes() const {
        std::vector<std::filesystem::file_time_type> times;
        std::error_code absent;
        for (const vkmini::Path& file : flags_.dataFiles())
            times.push_back(last_write_time(file, absent));
        return times;
    }

    const SubjectFlags& flags_;
    std::vector<std::filesystem::file_time_type> times_;
};

/// With `watch`, a mistake in the shader or its inputs is printed, and the window stays.
void tolerating(bool watch, const std::function<void()>& work) {
    try {
        work();
    } catch (const vkmini::UsageError&) {
        throw;
    } catch (const vk::DeviceLostError&) {
        throw;
    } catch (const std::runtime_error& error) { // ours, or the driver's
        if (!watch) throw;
        fmt::print(stderr, "error: {}\nwaiting for the next save\n", error.what());
    }
}

void showInWindow(vkmini::App& app, SubjectFlags& flags, std::optional<Subject> subject,
                  vk::Extent2D size, bool watch) {
    std::optional<vkmini::PictureView> view;
    vk::Extent2D drawnAt;
    const auto redraw = [&](bool withNotes) {
        drawnAt = size;
        if (!subject) return;
        const vkmini::Image picture = renderOnce(app.vk, *subject, size, withNotes);
        app.vk.device->waitIdle();
        view.emplace(app.vk, app.renderOptions(), createTexture(app.vk, picture));
    };
    Watched files(flags);
    tolerating(watch, [&] { redraw(true); });

    const auto draw = [&](const vkmini::Frame& frame) {
        size = frame.extent;
        if (view) return view->draw(frame);
        frame.beginRendering();
        frame.cmd.endRendering();
    };
    vkmini::Stopwatch sinceLook;
    const auto afterFrame = [&] {
        if (size != drawnAt) tolerating(watch, [&] { redraw(false); });
        if (!watch || sinceLook.milliseconds() < kWatchIntervalMs) return false;
        sinceLook = {};
        if (!files.changed()) return false;
        tolerating(true, [&] {
            subject.emplace(flags.load({}));
            redraw(true);
            fmt::print(stderr, "reloaded\n");
        });
        return false;
    };
    app.run({.draw = draw, .afterFrame = afterFrame});
}

} // namespace

int renderCommand(const Arguments& arguments) {
    bool watch = false;
    vkmini::App app(
        "vkconst render",
        "Draws a fragment shader over the whole target, or what a compute shader writes. "
        "Inputs that are not given are made up.",
        arguments);
    SubjectFlags flags(app.flags, 1);
    flags.addSaveFlag(app.flags);
    flags.addExpectFlags(app.flags);
    app.flags.toggle("--watch", watch,
                     "Reload the window when the shader or one of its files is saved");
    app.flags.example(
        "vkconst render rings.frag --spec RINGS=6 --push tint=1,0.5,0 --headless rings.png");
    app.parse();
    if (watch && app.headless())
        throw vkmini::UsageError("--watch needs a window; leave out --headless");

    std::optional<Subject> subject;
    tolerating(watch, [&] { subject.emplace(flags.load(app.settings.output.value_or(""))); });
    const vk::Extent2D size = app.settings.size.value_or(vk::Extent2D(512, 512));
    app.vk.shaderPrintf = watch || (subject && vkmini::usesPrintf(subject->module->spirv));
    if (subject) {
        openDeviceFor(*subject, [&] { app.start(size, subject->needs); });
    } else {
        app.start(size, {.required = {"robustBufferAccess", "robustImageAccess"}});
    }
    if (subject && app.headless()) {
        app.save(renderOnce(app.vk, *subject, size, true));
    } else {
        showInWindow(app, flags, subject, size, watch);
    }
    return 0;
}

} // namespace vkconst
