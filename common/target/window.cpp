#include "window.hpp"

#include "../base/error.hpp"
#include "../gpu/vk.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#undef GLFW_INCLUDE_NONE

namespace vkmini {
namespace {

std::string lastGlfwError() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

std::optional<Key> keyOf(int code) {
    switch (code) {
    case GLFW_KEY_LEFT: return Key::Left;
    case GLFW_KEY_RIGHT: return Key::Right;
    case GLFW_KEY_UP: return Key::Up;
    case GLFW_KEY_DOWN: return Key::Down;
    case GLFW_KEY_SPACE: return Key::Space;
    default: return std::nullopt;
    }
}

} // namespace

Window::Window() {
#if GLFW_VERSION_MAJOR > 3 || GLFW_VERSION_MINOR >= 4
    // GLFW would look for a loader by itself, and on Apple Silicon it misses Homebrew's.
    glfwInitVulkanLoader(vkGetInstanceProcAddr);
#endif
    if (glfwInit() == GLFW_TRUE) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        window_ = glfwCreateWindow(1, 1, "", nullptr, nullptr);
    }
    if (window_ == nullptr) {
        const std::string cause = lastGlfwError();
        glfwTerminate();
        throw Error("cannot open a window ({}); with no display, use --headless", cause);
    }
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int, int action, int) {
        if (action == GLFW_RELEASE) return;
        if (code == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, GLFW_TRUE);
        if (const std::optional<Key> key = keyOf(code)) {
            static_cast<Window*>(glfwGetWindowUserPointer(window))->pressed_.push_back(*key);
        }
    });
}

Window::~Window() {
    glfwTerminate();
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): GLFW must be running
std::vector<const char*> Window::instanceExtensions() const {
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (names == nullptr) {
        throw Error("no Vulkan driver can draw to a window here; {}, or use --headless",
                    driverAdvice("install your GPU's, or mesa-vulkan-drivers"));
    }
    return {names, names + count};
}

void Window::show(vk::Extent2D size) {
    glfwSetWindowSize(window_, static_cast<int>(size.width), static_cast<int>(size.height));
    glfwShowWindow(window_);
}

vk::UniqueSurfaceKHR Window::createSurface(vk::Instance instance) const {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (glfwCreateWindowSurface(instance, window_, nullptr, &surface) != VK_SUCCESS) {
        throw Error("cannot draw to the window ({}); use --headless", lastGlfwError());
    }
    return vk::UniqueSurfaceKHR(surface, instance);
}

std::vector<Key> Window::poll(bool idle) {
    if (idle) {
        glfwWaitEventsTimeout(0.05);
    } else {
        glfwPollEvents();
    }
    return std::exchange(pressed_, {});
}

bool Window::closing() const {
    return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

vk::Extent2D Window::size() const {
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE) return {0, 0};
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

float Window::density() const {
    int units = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    return units > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1;
}

void Window::setTitle(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    glfwSetWindowTitle(window_, title.c_str());
}

} // namespace vkmini
