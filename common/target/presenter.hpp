#pragma once

#include "swapchain.hpp"

namespace vkmini {

inline constexpr std::uint32_t kFramesInFlight = 2;

/// Where one frame's commands and pixels go. The image is in the colour attachment layout.
struct Target {
    vk::CommandBuffer cmd;
    vk::ImageView view;
    vk::Extent2D extent;
    /// Below kFramesInFlight. The GPU has finished the last frame that had this slot.
    std::uint32_t slot = 0;
};

/// Acquires, submits and presents, with frames in flight, and keeps the swapchain up to date.
class Presenter {
public:
    Presenter(const Vk& vk, vk::SurfaceKHR surface);
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter() { vk_.finishWork(); }

    /// The format for pipelines. It never changes, and is never sRGB.
    vk::Format format() const { return format_; }

    /// False if nothing was drawn, because the window has no area or no image yet: try again.
    bool present(vk::Extent2D windowSize, const std::function<void(const Target&)>& draw);

private:
    struct InFlight {
        vk::UniqueCommandBuffer cmd;
        vk::UniqueSemaphore acquired;
        vk::UniqueFence finished;
    };

    bool remakeSwapchain(vk::Extent2D windowSize);
    std::optional<std::uint32_t> acquire(const InFlight& frame);
    void record(vk::CommandBuffer cmd, std::uint32_t image,
                const std::function<void(const Target&)>& draw);

    const Vk& vk_;
    vk::SurfaceKHR surface_;
    vk::Format format_;
    Swapchain swapchain_;
    /// Drawn into and then copied bit for bit, where the surface offers only sRGB.
    GpuImage standIn_;
    std::array<InFlight, kFramesInFlight> frames_;
    std::uint32_t slot_ = 0;
    vk::Extent2D windowSize_;
    bool stale_ = true;
};

} // namespace vkmini
