// The sprite and the glyph atlas.
#pragma once

#include "vkmini.hpp"

constexpr int kTexels = 16;

/// Opaque out to its edges, with a hole. Premultiplied, as filtering needs.
inline vkmini::Image paintSprite() {
    vkmini::Image sprite(kTexels, kTexels);
    for (int y = 0; y < kTexels; ++y) {
        for (int x = 0; x < kTexels; ++x) {
            sprite.at(x, y) = {static_cast<std::uint8_t>(240 - x * 12),
                               static_cast<std::uint8_t>(40 + y * 12),
                               static_cast<std::uint8_t>(x * 14), 255};
        }
    }
    fillBoxes(sprite, {{4, 4, 5, 3}}, {0, 0, 0, 0});
    return sprite;
}

inline vkmini::GpuImage createAtlas(const vkmini::Vk& vk, vk::Format format) {
    vkmini::Image atlas(kTexels, kTexels, {255, 255, 255, 0});
    fillBoxes(atlas, vkmini::textBoxes("VK", 2, 4), {255, 255, 255, 255});
    if (format == vk::Format::eR8G8B8A8Unorm) return createTexture(vk, atlas);
    vkmini::Bytes coverage;
    for (const vkmini::Pixel& pixel : atlas.pixels) {
        const std::array real{static_cast<float>(pixel[3]) / 255};
        coverage += format == vk::Format::eR8Unorm ? vkmini::bytesOfValue(pixel[3])
                                                   : vkmini::bytesOf<float>(real);
    }
    return createTexture(vk, {kTexels, kTexels}, format, coverage);
}
