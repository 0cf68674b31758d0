#include "run/made_up.hpp"

#include "input/values.hpp"

#include <algorithm>
#include <cmath>

namespace vkconst {
namespace {

using vkmini::Member;
using vkmini::Scalar;

constexpr std::array kDefaultVector{0.8, 0.6, 0.4, 1.0};
constexpr int kSmallCount = 4;

std::uint64_t defaultBits(const Slot& slot, std::optional<std::uint64_t> element) {
    const Member& member = *slot.member;
    if (member.scalar.kind != Scalar::Kind::Float)
        return element ? *element % kSmallCount : kSmallCount;
    double value = member.rows == 1 ? 1 : kDefaultVector.at(slot.row);
    if (element)
        value =
            0.55 + 0.45 * std::sin(0.0245436926 * static_cast<double>(*element) + 2.0 * slot.row);
    if (member.columns > 1) value = slot.row == slot.column ? 1 : 0;
    return encodeNumber(member.scalar, value);
}

} // namespace

vkmini::Image testPicture(std::uint32_t width, std::uint32_t height, bool smallIntegers) {
    vkmini::Image picture(width, height);
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            const double u = (x + 0.5) / width, v = (y + 0.5) / height;
            const double checker =
                (static_cast<int>(u * 8) + static_cast<int>(v * 8)) % 2 == 0 ? 1 : 0.6;
            const bool inDisc = (u - 0.6) * (u - 0.6) + (v - 0.4) * (v - 0.4) < 0.02;
            const auto level = [&](double value) {
                return static_cast<std::uint8_t>((inDisc ? 1 : value) *
                                                 (smallIntegers ? kSmallCount - 1 : 255));
            };
            picture.at(x, y) = {level(u * checker), level(v * checker), level((1 - u) * checker),
                                level(1)};
        }
    }
    return picture;
}

void fillWithDefaults(const vkmini::Block& block, vkmini::Bytes& bytes) {
    const auto fill = [&](const Member& member, std::uint64_t base,
                          std::optional<std::uint64_t> element) {
        forEachNumber(member, [&](const Slot& slot) {
            if (base + slot.offset + slot.member->scalar.bytes() <= bytes.size())
                store(bytes, base + slot.offset, slot.member->scalar, defaultBits(slot, element));
        });
    };
    const Member* open = block.openEnd();
    for (const Member& member : block.members) {
        if (&member != open) fill(member, 0, std::nullopt);
    }
    if (open == nullptr) return;
    constexpr std::uint64_t kPeriod = 256; // of the wave, so the rest is copies
    const Member element = elementOf(*open);
    for (std::uint64_t i = 0, at = open->offset; i < kPeriod && at < bytes.size();
         ++i, at += element.size)
        fill(element, at, i);
    const std::uint64_t period = kPeriod * element.size;
    for (std::uint64_t at = open->offset + period; at < bytes.size(); at += period)
        std::memcpy(&bytes[at], &bytes[open->offset],
                    std::min<std::uint64_t>(period, bytes.size() - at));
}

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
