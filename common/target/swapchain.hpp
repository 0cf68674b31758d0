#pragma once

#include "../gpu/resources.hpp"

namespace vkmini {

struct Swapchain {
    vk::UniqueSwapchainKHR sc;
    vk::Format format = vk::Format::eUndefined;
    vk::Extent2D extent;
    bool turnedByDisplay = false; ///< then a driver may call every frame suboptimal
    std::vector<vk::Image> images;
    std::vector<vk::UniqueImageView> views;
    /// One for each image: a present's semaphore is free again only when its image is reacquired.
    std::vector<vk::UniqueSemaphore> readyToPresent;

    /// Makes or remakes the swapchain; the device must be idle. The size counts only where the
    /// surface has none of its own. False, with nothing changed, while the surface has no area.
    bool create(const Vk& vk, vk::PhysicalDevice phys, vk::SurfaceKHR surface, std::uint32_t width,
                std::uint32_t height);
};

/// UNORM where the surface offers it, so that a window shows the bytes that headless mode saves.
vk::SurfaceFormatKHR chooseSurfaceFormat(vk::PhysicalDevice phys, vk::SurfaceKHR surface);

/// The format that stores the same bits without encoding them as sRGB.
vk::Format withoutSrgb(vk::Format format);

} // namespace vkmini
