// The two sample pictures, and where each tile of the sheet lies.
#pragma once

#include "vkmini.hpp"

constexpr int kTileWidth = 96;
constexpr int kTileHeight = 64;
constexpr int kTileGap = 8;
constexpr int kLabelRoom = 18;
constexpr int kSheetColumns = 5;

inline std::uint8_t ramp(int at, int from, int to) {
    return static_cast<std::uint8_t>(std::clamp((at - from) * 255 / (to - from), 0, 255));
}

inline vkmini::Image paintTile(vkmini::Pixel (*pixelAt)(int x, int y)) {
    vkmini::Image image(kTileWidth, kTileHeight);
    for (int y = 0; y < kTileHeight; ++y) {
        for (int x = 0; x < kTileWidth; ++x) image.at(x, y) = pixelAt(x, y);
    }
    return image;
}

/// Ramps of colour and alpha that reach both 0 and 255.
inline vkmini::Image sampleSource() {
    return paintTile([](int x, int y) {
        return vkmini::Pixel{ramp(x, 56, 16), ramp(x, 2, 40), ramp(x, 30, 110), ramp(y, 58, 34)};
    });
}

inline vkmini::Image sampleBackdrop() {
    return paintTile([](int x, int y) {
        return vkmini::Pixel{ramp(y, 2, 30), ramp(y, 90, -60), ramp(y, 26, 6), ramp(x, 88, 56)};
    });
}

/// Five tiles to a row, with room for a label above each.
inline vkmini::Box sheetTile(int index) {
    return {kTileGap + index % kSheetColumns * (kTileWidth + kTileGap),
            kLabelRoom + index / kSheetColumns * (kTileHeight + kLabelRoom), kTileWidth,
            kTileHeight};
}

inline vkmini::Box sheetArea(int tiles) {
    return {0, 0, kTileGap + kSheetColumns * (kTileWidth + kTileGap),
            sheetTile(tiles - 1).y + kTileHeight + kTileGap};
}
