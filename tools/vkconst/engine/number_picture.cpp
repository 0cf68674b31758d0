#include "engine/number_picture.hpp"

#include "plan/fields.hpp"
#include "plan/values.hpp"

#include <algorithm>
#include <cmath>

namespace vkconst {

using vkmini::Member;
using vkmini::Scalar;

vkmini::Image pictureOfNumbers(const vkmini::Block& block, vkmini::ByteView bytes,
                               std::uint64_t columns, std::uint32_t width, std::uint32_t height) {
    vkmini::Image picture(width, height, {0, 0, 0, 255});
    if (block.members.empty()) return picture;
    const Member& shown = block.openEnd() != nullptr
                              ? *block.openEnd()
                              : *std::ranges::max_element(block.members, {}, &Member::size);
    Member element = shown.array.empty() ? shown : elementOf(shown);
    element.offset = 0;
    std::vector<Slot> slots;
    forEachNumber(element, [&](const Slot& slot) { slots.push_back(slot); });
    if (slots.empty() || bytes.size() <= shown.offset) return picture;
    const std::uint64_t elements =
        std::min<std::uint64_t>((bytes.size() - shown.offset) / std::max(element.size, 1U),
                                &shown == block.openEnd() ? UINT64_MAX
                                : shown.array.empty()     ? 1
                                                          : shown.array[0].length);
    const bool isColor =
        slots.size() == 4 && element.rows == 4 && element.scalar.kind == Scalar::Kind::Float;
    const std::uint64_t cells = isColor ? elements : elements * slots.size();
    if (columns == 0 || cells % columns != 0)
        columns = static_cast<std::uint64_t>(std::ceil(std::sqrt(cells)));
    if (cells == 0) return picture;
    const std::uint64_t rows = (cells + columns - 1) / columns;

    const auto valueAt = [&](std::uint32_t x, std::uint32_t y, std::uint64_t channel) {
        const std::uint64_t cell = y * rows / height * columns + x * columns / width;
        if (cell >= cells) return std::nan("");
        const std::uint64_t number = isColor ? cell * 4 + channel : cell;
        const Slot& slot = slots[number % slots.size()];
        return numberAt(bytes, shown.offset + number / slots.size() * element.size + slot.offset,
                        slot.member->scalar);
    };
    double least = 0, greatest = isColor ? 1 : 0;
    for (std::uint32_t y = 0; y < height && !isColor; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            if (const double value = valueAt(x, y, 0); std::isfinite(value)) {
                least = std::min(least, value);
                greatest = std::max(greatest, value);
            }
        }
    }
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            for (std::uint64_t channel = 0; channel < 3; ++channel) {
                const double share = (valueAt(x, y, channel) - least) / (greatest - least);
                if (share > 0)
                    picture.at(x, y)[channel] =
                        static_cast<std::uint8_t>(std::lround(std::min(share, 1.0) * 255));
            }
        }
    }
    return picture;
}

} // namespace vkconst
