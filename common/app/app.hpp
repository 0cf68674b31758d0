#pragma once

#include "../gpu/graphics_defaults.hpp"
#include "../gpu/shader.hpp"
#include "../target/headless.hpp"
#include "../target/window.hpp"
#include "flags.hpp"
#include "frame.hpp"
#include "report.hpp"

namespace vkmini {

struct Scene {
    /// Records one frame. It must not wait for the device: an image has been acquired.
    std::function<void(const Frame&)> draw;
    /// Called with the device idle, so it may replace pipelines.
    std::function<void(Key)> onKey = {};
    /// The values to show in the window's title.
    std::function<std::string()> title = {};
    /// Called when a frame is presented or, headless, finished. Headless without --frames, another
    /// frame follows if it returns true.
    std::function<bool()> afterFrame = [] { return false; };
};

/// The flags that every chapter has.
struct Settings {
    std::optional<Path> output; ///< set in headless mode
    std::optional<vk::Extent2D> size;
    std::optional<int> frames;
    std::optional<float> time;
};

/// Adds --device, --list-devices and --validate.
void addDeviceFlags(Flags& flags, Vk& vk);

/// Adds a flag that takes WxH. A size of 0x0 stands for no default.
void addSizeFlag(Flags& flags, const std::string& name, vk::Extent2D& value,
                 const std::string& help);

/// A shader as App::start takes it: text to compile, or SPIR-V such as a generated header's kSpirv.
/// It only points to them, so that no chapter compiles the code that copies a Module.
struct ShaderSource {
    ShaderSource(const Glsl& text) : glsl(&text) {}
    ShaderSource(const Module& code) : module(&code) {}

    const Glsl* glsl = nullptr;
    const Module* module = nullptr;
};

/// Flags, device, and the frame loop for a window or a picture.
class App {
public:
    App(std::string name, const std::string& about, std::vector<std::string> arguments);

    void sizeFlag(const std::string& name, vk::Extent2D& value, const std::string& help);
    /// Adds --report FILE. report() then writes that file, if it was asked for.
    void reportFlag();
    void report(Report figures) const;

    /// Stands in for flags.parse, in a program that rewrites its arguments.
    using Parser = void (*)(Flags& flags, const std::vector<std::string>& arguments);
    /// Reads the command line, once. start() does it if the chapter has not.
    void parse(Parser parser = nullptr);

    /// Compiles the GLSL, and opens a device that has what it and `needs` require, and the window
    /// if there is one. `size` is the default for --size.
    template <std::convertible_to<ShaderSource>... Sources>
    std::array<Shader, sizeof...(Sources)> start(vk::Extent2D size, const Needs& needs,
                                                 const Sources&... sources) {
        [[maybe_unused]] const std::vector<Shader> shaders = startWith(size, needs, {sources...});
        [[maybe_unused]] std::size_t next = 0;
        return {((void)sources, shaders[next++])...};
    }
    template <std::convertible_to<ShaderSource>... Sources>
    auto start(vk::Extent2D size, const Sources&... sources) {
        return start(size, Needs{}, sources...);
    }

    /// Draws until the window closes, or draws and saves the picture. Whether it returns or
    /// throws, the device is idle, so the caller may destroy what the frames used.
    void run(const Scene& scene);

    /// What pipelines that draw into a frame must be made for.
    RenderOptions renderOptions() const;
    bool headless() const { return settings.output.has_value(); }
    /// Writes the picture that --headless names, and says so.
    void save(const Image& picture) const;

private:
    std::vector<Shader> startWith(vk::Extent2D size, const Needs& needs,
                                  std::initializer_list<ShaderSource> sources);
    void openInstance();
    void openDevice(vk::Extent2D size);
    void runHeadless(const Scene& scene);
    void runInWindow(const Scene& scene);

    // Members are destroyed from the last to the first, which is the order that Vulkan needs.
    std::string name_;
    std::optional<std::vector<std::string>> unparsed_;
    std::string reportFile_;
    std::unique_ptr<Window> window_;

public:
    Flags flags;
    Settings settings;
    Vk vk;

private:
    vk::UniqueSurfaceKHR surface_;
    std::unique_ptr<Presenter> presenter_;
    Headless headless_;
};

/// A chapter's main(): makes the App, calls `chapter`, and returns the exit status.
int runChapter(int argc, char** argv, const char* name, const char* about, void (*chapter)(App&));

} // namespace vkmini
