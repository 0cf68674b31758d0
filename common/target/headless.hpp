#pragma once

#include "../gpu/resources.hpp"

namespace vkmini {

/// An image to draw into without a display.
struct Headless {
    static constexpr vk::Format kFormat = vk::Format::eR8G8B8A8Unorm;

    GpuImage color;
    vk::Extent2D extent;

    void init(const Vk& vk, std::uint32_t width, std::uint32_t height);
    /// Puts the image in `layout`, runs the commands, which must leave it so, and waits.
    void render(vk::ImageLayout layout, const Record& record);
    Image read() const;
    void savePpm(const Path& path) const;

private:
    const Vk* vk_ = nullptr;
    vk::UniqueCommandBuffer cmd_;
    vk::UniqueFence finished_;
    vk::ImageLayout layout_ = vk::ImageLayout::eUndefined;
};

} // namespace vkmini
