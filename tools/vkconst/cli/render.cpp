#include "app/app.hpp"
#include "app/picture_view.hpp"
#include "base/stopwatch.hpp"
#include "cli/commands.hpp"
#include "cli/job_file.hpp"
#include "cli/plan_flags.hpp"
#include "process/watched_engine.hpp"

namespace vkconst {
namespace {

constexpr double kWatchIntervalMs = 100;
constexpr vk::Extent2D kUsualSize(512, 512);

Result renderOnce(WatchedEngine& engine, Plan plan, vk::Extent2D size, bool withNotes) {
    plan.width = size.width;
    plan.height = size.height;
    Result result =
        engine.run(plan, "the driver is compiling and running " + plan.builds[0].back().name);
    if (withNotes) printNotes(result.summary.notes);
    requireNoRefusal(result.summary);
    return result;
}

/// The files of one load. Shaders count by content, so it does not matter how an editor saves.
class Watched {
public:
    explicit Watched(const PlanFlags& flags) : flags_(flags), times_(dataTimes()) {}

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

    const PlanFlags& flags_;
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

void showInWindow(vkmini::App& app, PlanFlags& flags, bool watch) {
    std::optional<Plan> plan;
    tolerating(watch, [&] { plan = flags.load().plan; });
    vk::Extent2D size = app.settings.size.value_or(kUsualSize), drawnAt;
    app.start(size);
    std::optional<vkmini::PictureView> view;
    const auto redraw = [&](bool withNotes) {
        drawnAt = size;
        if (!plan) return;
        WatchedEngine engine;
        const Result result = renderOnce(engine, *plan, size, withNotes);
        app.vk.device->waitIdle();
        view.emplace(app.vk, app.renderOptions(), createTexture(app.vk, result.pictures.at(0)));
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
            plan = flags.load().plan;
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
    PlanFlags flags(app.flags, Goal::Render, app.vk);
    app.flags.toggle("--prove", flags.plan.mustProve,
                     "Fail if the result is flat or NaN, and so would make a poor test");
    app.flags.toggle("--watch", watch,
                     "Reload the window when the shader or one of its files is saved");
    app.flags.example(
        "vkconst render rings.frag --spec RINGS=6 --push tint=1,0.5,0 --headless rings.png");
    app.parse(parseWithJob);
    if (watch && app.headless())
        throw vkmini::UsageError("--watch needs a window; leave out --headless");

    if (!app.headless()) {
        showInWindow(app, flags, watch);
        return 0;
    }
    WatchedEngine engine;
    flags.plan.frames = app.settings.frames.value_or(1);
    const Result result = renderOnce(engine, flags.load(app.settings.output.value_or("")).plan,
                                     app.settings.size.value_or(kUsualSize), true);
    fmt::print("device: {}, {}\n", result.summary.device, result.summary.driver);
    app.save(result.pictures.at(0));
    return 0;
}

} // namespace vkconst
