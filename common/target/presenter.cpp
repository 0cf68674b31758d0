#include "presenter.hpp"

#include "../base/error.hpp"

namespace vkmini {
namespace {

// The barrier out of an acquire starts at the stage where the submission waits for it, and the
// barrier into a present ends at the stage where the submission signals.
constexpr Use kAcquired{use::Stages::eColorAttachmentOutput, {}};
constexpr Use kPresented{use::Stages::eAllCommands, {}, use::Layout::ePresentSrcKHR};

// Short enough that a hidden window, which may get no images, still answers its close button.
constexpr std::uint64_t kAcquireTimeoutNs = 100'000'000;

} // namespace

Presenter::Presenter(const Vk& vk, vk::SurfaceKHR surface)
    : vk_(vk), surface_(surface),
      format_(withoutSrgb(chooseSurfaceFormat(vk.phys, surface).format)) {
    for (InFlight& frame : frames_) {
        frame.cmd = vk.commandBuffer();
        frame.acquired = vk.device->createSemaphoreUnique({});
        frame.finished = vk.device->createFenceUnique({vk::FenceCreateFlagBits::eSignaled});
    }
}

bool Presenter::remakeSwapchain(vk::Extent2D windowSize) {
    vk_.device->waitIdle();
    if (!swapchain_.create(vk_, vk_.phys, surface_, windowSize.width, windowSize.height))
        return false;
    if (withoutSrgb(swapchain_.format) != format_)
        throw Error("the display changed its format; start again");
    standIn_ = swapchain_.format == format_ ? GpuImage{}
                                            : createImage(vk_, swapchain_.extent, format_,
                                                          vk::ImageUsageFlagBits::eColorAttachment |
                                                              vk::ImageUsageFlagBits::eTransferSrc);
    windowSize_ = windowSize;
    stale_ = false;
    return true;
}

std::optional<std::uint32_t> Presenter::acquire(const InFlight& frame) {
    try {
        const auto [result, image] =
            vk_.device->acquireNextImageKHR(*swapchain_.sc, kAcquireTimeoutNs, *frame.acquired);
        // A suboptimal image is still ours and its semaphore will signal, so it must be used.
        if (result == vk::Result::eSuboptimalKHR && !swapchain_.turnedByDisplay) stale_ = true;
        if (result == vk::Result::eSuccess || result == vk::Result::eSuboptimalKHR) return image;
    } catch (const vk::OutOfDateKHRError&) {
        stale_ = true;
    }
    return std::nullopt;
}

void Presenter::record(vk::CommandBuffer cmd, std::uint32_t image,
                       const std::function<void(const Target&)>& draw) {
    const vk::Image shown = swapchain_.images[image];
    cmd.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    if (standIn_.image) {
        imageBarrier(cmd, *standIn_.image, use::kDiscard, use::kColorTarget);
        draw({cmd, *standIn_.view, swapchain_.extent, slot_});
        imageBarrier(cmd, *standIn_.image, use::kColorTarget, use::kCopySource);
        imageBarrier(cmd, shown, kAcquired, use::kCopyTarget);
        cmd.copyImage(
            *standIn_.image, use::kCopySource.layout, shown, use::kCopyTarget.layout,
            vk::ImageCopy(kColorLayer, {}, kColorLayer, {}, vk::Extent3D(swapchain_.extent, 1)));
        imageBarrier(cmd, shown, use::kCopyTarget, kPresented);
    } else {
        imageBarrier(cmd, shown, kAcquired, use::kColorTarget);
        draw({cmd, *swapchain_.views[image], swapchain_.extent, slot_});
        imageBarrier(cmd, shown, use::kColorTarget, kPresented);
    }
    cmd.end();
}

bool Presenter::present(vk::Extent2D windowSize, const std::function<void(const Target&)>& draw) {
    if (windowSize.width == 0 || windowSize.height == 0) return false;
    // Not every platform reports a resize as "out of date".
    if ((stale_ || windowSize != windowSize_) && !remakeSwapchain(windowSize)) return false;

    const InFlight& frame = frames_[slot_];
    (void)vk_.device->waitForFences(*frame.finished, VK_TRUE, UINT64_MAX);
    const std::optional<std::uint32_t> image = acquire(frame);
    if (!image) return false;
    record(*frame.cmd, *image, draw);

    const vk::Semaphore ready = *swapchain_.readyToPresent[*image];
    const vk::SemaphoreSubmitInfo wait(*frame.acquired, 0, kAcquired.stages);
    const vk::CommandBufferSubmitInfo commands(*frame.cmd);
    const vk::SemaphoreSubmitInfo signal(ready, 0, kPresented.stages);
    // Only now: an early return would leave it unsignalled.
    vk_.device->resetFences(*frame.finished);
    vk_.queue.submit2(vk::SubmitInfo2({}, wait, commands, signal), *frame.finished);
    slot_ = (slot_ + 1) % kFramesInFlight;
    try {
        const vk::Result result = vk_.queue.presentKHR({ready, *swapchain_.sc, *image});
        if (result == vk::Result::eSuboptimalKHR && !swapchain_.turnedByDisplay) stale_ = true;
    } catch (const vk::OutOfDateKHRError&) {
        stale_ = true;
    }
    return true;
}

} // namespace vkmini
