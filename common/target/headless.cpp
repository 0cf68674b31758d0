#include "headless.hpp"

#include "../base/codecs.hpp"
#include "../base/error.hpp"

namespace vkmini {

void Headless::init(const Vk& vk, std::uint32_t width, std::uint32_t height) {
    requireDrawableSize(vk, {width, height});
    vk_ = &vk;
    cmd_ = vk.commandBuffer();
    finished_ = vk.device->createFenceUnique({});
    extent = vk::Extent2D(width, height);
    layout_ = vk::ImageLayout::eUndefined;
    using Usage = vk::ImageUsageFlagBits;
    color = createImage(vk, extent, kFormat,
                        Usage::eColorAttachment | Usage::eTransferSrc | Usage::eTransferDst);
}

void Headless::render(vk::ImageLayout layout, const Record& record) {
    const auto prepareAndRecord = [&](vk::CommandBuffer cmd) {
        imageBarrier(cmd, *color.image, use::kDiscard, use::anyIn(layout));
        record(cmd);
    };
    vk_->submitAndWait(prepareAndRecord, *cmd_, *finished_);
    layout_ = layout;
}

Image Headless::read() const {
    if (layout_ == vk::ImageLayout::eUndefined)
        throw Error("nothing has been drawn; call render() first");
    return readImage(*vk_, color, use::anyIn(layout_));
}

void Headless::savePpm(const Path& path) const {
    writeFile(path, encodePpm(read()));
}

} // namespace vkmini
