#include "frame.hpp"

#include "../target/headless.hpp"

#include <cmath>

namespace vkmini {
namespace {

Box scaled(const Box& box, float factor) {
    const auto edge = [&](int at) { return static_cast<int>(std::lround(at * double{factor})); };
    return {edge(box.x), edge(box.y), edge(box.x + box.width) - edge(box.x),
            edge(box.y + box.height) - edge(box.y)};
}

std::optional<vk::Rect2D> visiblePart(const Box& area, vk::Extent2D frame) {
    const Box part = clipped(area, frame.width, frame.height);
    if (part.width == 0) return std::nullopt;
    return vk::Rect2D({part.x, part.y}, vk::Extent2D(part.width, part.height));
}

} // namespace

void Frame::beginRendering(const Color& clear) const {
    vk::RenderingAttachmentInfo color(view, use::kColorTarget.layout);
    color.setLoadOp(vk::AttachmentLoadOp::eClear)
        .setStoreOp(vk::AttachmentStoreOp::eStore)
        .setClearValue(vk::ClearColorValue(clear));
    cmd.beginRendering(vk::RenderingInfo({}, {{}, extent}, 1, 0, color));
    drawInto(tile(0, 1, 1));
}

bool Frame::drawInto(const Box& box) const {
    const Box area = scaled(box, zoom);
    const std::optional<vk::Rect2D> visible = visiblePart(area, extent);
    if (!visible) return false;
    cmd.setViewport(0, vk::Viewport(static_cast<float>(area.x), static_cast<float>(area.y),
                                    static_cast<float>(area.width), static_cast<float>(area.height),
                                    0, 1));
    cmd.setScissor(0, *visible);
    return true;
}

Box Frame::tile(int index, int columns, int rows) const {
    const Box whole =
        scaled({0, 0, static_cast<int>(extent.width), static_cast<int>(extent.height)}, 1 / zoom);
    const auto left = [&](int column) { return column * whole.width / columns; };
    const auto top = [&](int row) { return row * whole.height / rows; };
    const int column = index % columns;
    const int row = index / columns;
    return {left(column), top(row), left(column + 1) - left(column), top(row + 1) - top(row)};
}

Box Frame::tileOf(int index, int count) const {
    const int columns = std::min(count, static_cast<int>(std::ceil(std::sqrt(2.0 * count))));
    return tile(index, columns, (count + columns - 1) / columns);
}

void Frame::fill(const std::vector<Box>& boxes, const Color& color) const {
    std::vector<vk::ClearRect> rects;
    for (const Box& box : boxes) {
        if (const auto visible = visiblePart(scaled(box, zoom), extent))
            rects.emplace_back(*visible, 0, 1);
    }
    if (rects.empty()) return;
    cmd.clearAttachments(
        vk::ClearAttachment(vk::ImageAspectFlagBits::eColor, 0, vk::ClearColorValue(color)), rects);
}

void Frame::checker(const Box& area) const {
    const auto grey = [](Pixel pixel) {
        const float level = static_cast<float>(pixel[0]) / 255;
        return Color{level, level, level, 1};
    };
    fill({area}, grey(kCheckerLight));
    fill(checkerBoxes(area), grey(kCheckerDark));
}

void Frame::label(std::string_view text, int x, int y, const Color& color, int scale) const {
    fill(textBoxes(text, x, y, scale), color);
}

Image renderToImage(const Vk& vk, vk::Extent2D size,
                    const std::function<void(const Frame&)>& draw) {
    Headless target;
    target.init(vk, size.width, size.height);
    target.render(use::kColorTarget.layout,
                  [&](vk::CommandBuffer cmd) { draw({{cmd, *target.color.view, size}}); });
    return target.read();
}

} // namespace vkmini
