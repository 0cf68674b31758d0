#pragma once

#include "../gpu/vulkan.hpp"

#include <memory>

struct GLFWwindow;

namespace vkmini {

enum class Key { Left, Right, Up, Down, Space };

/// +1 for Right, -1 for Left, else 0.
constexpr int horizontal(Key key) {
    return static_cast<int>(key == Key::Right) - static_cast<int>(key == Key::Left);
}

/// +1 for Up, -1 for Down, else 0.
constexpr int vertical(Key key) {
    return static_cast<int>(key == Key::Up) - static_cast<int>(key == Key::Down);
}

/// The one window of a process. Esc closes it.
class Window {
public:
    Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Valid while the window lives.
    std::vector<const char*> instanceExtensions() const;
    /// Sizes the window, which stays hidden until then, and shows it.
    void show(vk::Extent2D size);
    vk::UniqueSurfaceKHR createSurface(vk::Instance instance) const;

    /// Handles events and returns the keys pressed. With `idle`, waits a moment for one.
    std::vector<Key> poll(bool idle);
    bool closing() const;
    /// In pixels; zero while minimized.
    vk::Extent2D size() const;
    /// Pixels to one of the units that show() takes: 2 on a HiDPI display under Wayland.
    float density() const;
    void setTitle(const std::string& title);

private:
    GLFWwindow* window_ = nullptr;
    std::vector<Key> pressed_;
    std::string title_;
};

} // namespace vkmini
