#include "swapchain.hpp"

#include "../base/error.hpp"

#include <algorithm>

namespace vkmini {

vk::Format withoutSrgb(vk::Format format) {
    switch (format) {
    case vk::Format::eB8G8R8A8Srgb: return vk::Format::eB8G8R8A8Unorm;
    case vk::Format::eR8G8B8A8Srgb: return vk::Format::eR8G8B8A8Unorm;
    default: return format;
    }
}

vk::SurfaceFormatKHR chooseSurfaceFormat(vk::PhysicalDevice phys, vk::SurfaceKHR surface) {
    using enum vk::Format;
    const std::vector<vk::SurfaceFormatKHR> offered = phys.getSurfaceFormatsKHR(surface);
    for (const vk::Format format : {eB8G8R8A8Unorm, eR8G8B8A8Unorm, eB8G8R8A8Srgb, eR8G8B8A8Srgb,
                                    eA2R10G10B10UnormPack32, eA2B10G10R10UnormPack32}) {
        const vk::SurfaceFormatKHR wanted(format, vk::ColorSpaceKHR::eSrgbNonlinear);
        if (std::ranges::find(offered, wanted) != offered.end()) return wanted;
    }
    throw Error("the display offers no format with 8 or 10 bits a channel; use --headless");
}

bool Swapchain::create(const Vk& vk, vk::PhysicalDevice phys, vk::SurfaceKHR surface,
                       std::uint32_t width, std::uint32_t height) {
    if (phys.getSurfaceSupportKHR(vk.queueFamily, surface) == VK_FALSE) {
        throw Error("{} cannot present to this display; choose another device", vk.deviceName());
    }
    const vk::SurfaceCapabilitiesKHR can = phys.getSurfaceCapabilitiesKHR(surface);
    vk::Extent2D size = can.currentExtent;
    if (size.width == UINT32_MAX) {
        size.width = std::clamp(width, can.minImageExtent.width, can.maxImageExtent.width);
        size.height = std::clamp(height, can.minImageExtent.height, can.maxImageExtent.height);
    }
    if (size.width == 0 || size.height == 0) return false;

    const vk::SurfaceFormatKHR chosen = chooseSurfaceFormat(phys, surface);
    vk::ImageUsageFlags usage = vk::ImageUsageFlagBits::eColorAttachment;
    if (withoutSrgb(chosen.format) != chosen.format) { // Presenter copies into these
        usage |= vk::ImageUsageFlagBits::eTransferDst;
        if ((can.supportedUsageFlags & usage) != usage) {
            throw Error(
                "the display offers only sRGB images that cannot be copied to; use --headless");
        }
    }
    // The lowest bit is "opaque", where the surface has it.
    const auto alphaModes = static_cast<std::uint32_t>(can.supportedCompositeAlpha);
    const auto alpha = static_cast<vk::CompositeAlphaFlagBitsKHR>(alphaModes & -alphaModes);
    const std::uint32_t mostImages = can.maxImageCount == 0 ? UINT32_MAX : can.maxImageCount;

    vk::SwapchainCreateInfoKHR info({}, surface, std::min(can.minImageCount + 1, mostImages),
                                    chosen.format, chosen.colorSpace, size, 1, usage);
    // Any other transform would promise that we draw the picture already turned.
    constexpr auto kUpright = vk::SurfaceTransformFlagBitsKHR::eIdentity;
    const auto transform = can.supportedTransforms & kUpright ? kUpright : can.currentTransform;
    turnedByDisplay = transform != can.currentTransform;
    info.setPreTransform(transform)
        .setCompositeAlpha(alpha)
        .setPresentMode(vk::PresentModeKHR::eFifo)
        .setClipped(VK_TRUE)
        .setOldSwapchain(*sc);
    views.clear();
    sc = vk.device->createSwapchainKHRUnique(info);
    format = chosen.format;
    extent = size;
    images = vk.device->getSwapchainImagesKHR(*sc);
    readyToPresent.clear();
    for (const vk::Image image : images) {
        views.push_back(createColorView(vk, image, format));
        readyToPresent.push_back(vk.device->createSemaphoreUnique({}));
    }
    return true;
}

} // namespace vkmini
