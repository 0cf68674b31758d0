#include "app.hpp"

#include "../base/error.hpp"
#include "../base/platform.hpp"
#include "../base/progress.hpp"
#include "../base/stopwatch.hpp"
#include "../base/text.hpp"
#include "exit_status.hpp"

#include <future>

namespace vkmini {
namespace {

constexpr float kHeadlessFramesPerSecond = 60;
constexpr const char* kFirstFrame = "the first frame, for which the driver may be compiling";

vk::Extent2D parseSize(const std::string& flag, const std::string& text) {
    const std::string lower = lowercase(text);
    const std::vector<std::string_view> parts = split(lower, 'x');
    const std::uint32_t width = parseNumber<std::uint32_t>(parts.front()).value_or(0);
    const std::uint32_t height = parseNumber<std::uint32_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || width == 0 || height == 0) {
        throw UsageError("{} takes a width and a height above 0, such as 512x256, not '{}'", flag,
                         text);
    }
    return {width, height};
}

template <class T> T parseAtLeast(T min, const std::string& flag, const std::string& text) {
    const std::optional<T> number = parseNumber<T>(text);
    if (number && *number >= min && *number <= std::numeric_limits<T>::max()) return *number;
    throw UsageError("{} takes a number from {} up, not '{}'", flag, min, text);
}

} // namespace

void addDeviceFlags(Flags& flags, Vk& vk) {
    flags.text("--device", vk.deviceChoice, "NAME|INDEX",
               "Part of a device's name, or its index (default: the best GPU)");
    flags.action("--list-devices", "List the Vulkan devices and stop", [&vk] {
        vk.createInstance();
        fmt::print("{}\n", vk.describeDevices());
    });
    flags.toggle("--validate", vk.validate,
                 "Core and synchronization validation; any error fails the run");
}

void addSizeFlag(Flags& flags, const std::string& name, vk::Extent2D& value,
                 const std::string& help) {
    const std::string usual = fmt::format(" (default {}x{})", value.width, value.height);
    flags.custom(name, 1, 1, "WxH", value.width > 0 ? help + usual : help,
                 [name, &value](const std::vector<std::string>& words) {
                     value = parseSize(name, words[0]);
                 });
}

App::App(std::string name, const std::string& about, std::vector<std::string> arguments)
    : name_(std::move(name)), unparsed_(std::move(arguments)), flags(name_, about) {
    using Words = const std::vector<std::string>&;
    flags.custom("--headless", 0, 1, "[FILE]",
                 "Draw without a display, to a .ppm or .png (default out.ppm)",
                 [this](Words words) {
                     settings.output = words.empty() || words[0].empty() ? "out.ppm" : words[0];
                 });
    flags.custom("--size", 1, 1, "WxH", "Size of the picture or window",
                 [this](Words words) { settings.size = parseSize("--size", words[0]); });
    flags.custom("--frames", 1, 1, "N", "Stop after N frames; headless, save the last",
                 [this](Words words) { settings.frames = parseAtLeast(1, "--frames", words[0]); });
    flags.custom("--time", 1, 1, "SECONDS", "Hold any animation at this moment",
                 [this](Words words) { settings.time = parseAtLeast(0.0F, "--time", words[0]); });
    addDeviceFlags(flags, vk);
}

void App::sizeFlag(const std::string& name, vk::Extent2D& value, const std::string& help) {
    addSizeFlag(flags, name, value, help);
}

void App::reportFlag() {
    flags.text("--report", reportFile_, "FILE", "Write the figures as JSON");
}

void App::report(Report figures) const {
    if (reportFile_.empty()) return;
    figures["device"] = vk.deviceName();
    saveReport(reportFile_, figures);
}

void App::parse(Parser parser) {
    if (!unparsed_) return;
    const std::vector<std::string> arguments = std::move(*unparsed_);
    unparsed_.reset();
    if (parser != nullptr) {
        parser(flags, arguments);
    } else {
        flags.parse(arguments);
    }
    requireFolderOf(reportFile_);
    if (settings.output) {
        requireImageName(*settings.output);
        requireFolderOf(*settings.output);
        requireDifferentOutputs(*settings.output, reportFile_);
    }
}

void App::openInstance() {
    if (!headless()) window_ = std::make_unique<Window>();
    vk.createInstance(window_ ? window_->instanceExtensions() : std::vector<const char*>{});
}

void App::openDevice(vk::Extent2D size) {
    if (!window_) {
        vk.pickPhysicalDevice();
        vk.createDevice();
        headless_.init(vk, size.width, size.height);
        return;
    }
    surface_ = window_->createSurface(*vk.instance);
    vk.pickPhysicalDevice(*surface_);
    requireDrawableSize(vk, size);
    vk.createDevice({VK_KHR_SWAPCHAIN_EXTENSION_NAME});
    presenter_ = std::make_unique<Presenter>(vk, *surface_);
    window_->setTitle(name_);
    window_->show(size);
}

std::vector<Shader> App::startWith(vk::Extent2D size, const Needs& needs,
                                   std::initializer_list<ShaderSource> sources) {
    vk.needs.add(needs);
    parse();
    const auto compileAll = [&, cacheFolder = userCacheFolder()] {
        std::vector<Module> modules;
        for (const auto& [glsl, module] : sources) {
            modules.push_back(glsl != nullptr ? Module(glsl->name, compile(*glsl, cacheFolder))
                                              : *module);
        }
        return modules;
    };
    std::vector<Module> modules;
    if (vk.validate) { // the layer is set up through the environment, for the shaders at hand
        modules = compileAll();
        vk.shaderPrintf =
            vk.shaderPrintf || std::ranges::any_of(modules, usesPrintf, &Module::spirv);
        openInstance();
    } else { // loading the drivers takes about as long as compiling
        auto compiling = std::async(std::launch::async, compileAll);
        openInstance();
        modules = compiling.get();
    }
    for (const Module& module : modules) vk.needs.addShader(module.name, module.needs);
    openDevice(settings.size.value_or(size));
    fmt::print("device: {}, {}\n", vk.deviceName(), vk.driverName());

    std::vector<Shader> shaders;
    for (Module& module : modules) shaders.emplace_back(vk, std::move(module));
    return shaders;
}

RenderOptions App::renderOptions() const {
    return {.format = presenter_ ? presenter_->format() : Headless::kFormat};
}

void App::save(const Image& picture) const {
    requireNoValidationErrors();
    const Path path = settings.output.value_or("out.ppm");
    // check.py takes edges to be as exact as on most GPUs, unless the picture says otherwise.
    constexpr std::uint32_t kUsualSubpixelBits = 8;
    const std::uint32_t bits = vk.properties.limits.subPixelPrecisionBits;
    const bool isCoarse = vk.device && bits < kUsualSubpixelBits;
    saveImage(path, picture, isCoarse ? fmt::format("subPixelPrecisionBits {}", bits) : "");
    fmt::print("wrote {}\n", std::filesystem::absolute(path).lexically_normal().string());
}

void App::runHeadless(const Scene& scene) {
    bool more = true;
    for (int number = 0; settings.frames ? number < *settings.frames : more; ++number) {
        const float seconds =
            settings.time.value_or(static_cast<float>(number) / kHeadlessFramesPerSecond);
        std::optional<Progress> slow; // only the first: a thread for each frame would show in times
        if (number == 0) slow.emplace(kFirstFrame);
        headless_.render(use::kColorTarget.layout, [&](vk::CommandBuffer cmd) {
            const auto slot = static_cast<std::uint32_t>(number % kFramesInFlight);
            scene.draw({{cmd, *headless_.color.view, headless_.extent, slot}, number, seconds});
        });
        requireNoValidationErrors();
        more = scene.afterFrame();
    }
    save(headless_.read());
}

void App::runInWindow(const Scene& scene) {
    const Stopwatch clock;
    bool drew = true;
    std::optional<Progress> slow(kFirstFrame);
    for (int number = 0; number != settings.frames && !window_->closing(); number += drew ? 1 : 0) {
        for (const Key key : window_->poll(!drew)) {
            vk.device->waitIdle();
            if (scene.onKey) scene.onKey(key);
        }
        if (scene.title) window_->setTitle(name_ + ": " + scene.title());
        const float seconds =
            settings.time.value_or(static_cast<float>(clock.milliseconds() / 1000));
        drew = presenter_->present(window_->size(), [&](const Target& target) {
            scene.draw({target, number, seconds, window_->density()});
        });
        requireNoValidationErrors();
        // Only by now has the first frame been waited for.
        if (!drew || number == kFramesInFlight) slow.reset();
        if (drew) scene.afterFrame();
    }
    vk.device->waitIdle();
}

void App::run(const Scene& scene) {
    if (!vk.device) throw Error("call start() before run()");
    try {
        if (headless()) {
            runHeadless(scene);
        } else {
            runInWindow(scene);
        }
    } catch (...) {
        vk.finishWork();
        throw;
    }
}

int runChapter(int argc, char** argv, const char* name, const char* about, void (*chapter)(App&)) {
    return exitStatusOf([&] {
        App app(name, about, platform::arguments(argc, argv));
        chapter(app);
        return 0;
    });
}

} // namespace vkmini
