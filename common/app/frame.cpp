#include "frame.hpp"

#include <algorithm>

namespace vkmini {
namespace {

vk::Rect2D between(int left, int top, int right, int bottom) {
    return {{left, top},
            {static_cast<std::uint32_t>(std::max(right - left, 0)),
             static_cast<std::uint32_t>(std::max(bottom - top, 0))}};
}

std::optional<vk::Rect2D> visiblePart(const vk::Rect2D& area, vk::Extent2D frame) {
    const auto [x, y] = area.offset;
    const vk::Rect2D part =
        between(std::max(x, 0), std::max(y, 0),
                std::min(x + static_cast<int>(area.extent.width), static_cast<int>(frame.width)),
                std::min(y + static_cast<int>(area.extent.height), static_cast<int>(frame.height)));
    if (part.extent.width == 0 || part.extent.height == 0) return std::nullopt;
    return part;
}

} // namespace

void Frame::beginRendering(const Color& clear) const {
    vk::RenderingAttachmentInfo color(view, use::kColorTarget.layout);
    color.setLoadOp(vk::AttachmentLoadOp::eClear)
        .setStoreOp(vk::AttachmentStoreOp::eStore)
        .setClearValue(vk::ClearColorValue(clear));
    cmd.beginRendering(vk::RenderingInfo({}, {{}, extent}, 1, 0, color));
    drawInto({{}, extent});
}

bool Frame::drawInto(const vk::Rect2D& area) const {
    const std::optional<vk::Rect2D> visible = visiblePart(area, extent);
    if (!visible) return false;
    cmd.setViewport(0, vk::Viewport(static_cast<float>(area.offset.x),
                                    static_cast<float>(area.offset.y),
                                    static_cast<float>(area.extent.width),
                                    static_cast<float>(area.extent.height), 0, 1));
    cmd.setScissor(0, *visible);
    return true;
}

vk::Rect2D Frame::tile(int index, int columns, int rows) const {
    const int column = index % columns;
    const int row = index / columns;
    const auto width = static_cast<int>(extent.width);
    const auto height = static_cast<int>(extent.height);
    return between(column * width / columns, row * height / rows, (column + 1) * width / columns,
                   (row + 1) * height / rows);
}

} // namespace vkmini
