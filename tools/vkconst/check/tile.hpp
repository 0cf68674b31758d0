// An image's real numbers as a part of an 8-bit picture, whatever their range.
#pragma once

#include "engine/result.hpp"

namespace vkconst {

/// Maps a channel's values to levels: `low` to 0 and `high` to 255.
struct Scale {
    double low = 0, high = 1;
    double knee = 0; ///< if above 0, values are first taken as asinh(value / knee)

    /// It may lie outside 0 to 255.
    double levelOf(double value) const;
};

struct Tile {
    std::uint32_t x = 0, y = 0, width = 0, height = 0; ///< in the job's picture
    std::vector<Scale> scales;                         ///< one for each channel
    std::uint64_t nans = 0;                            ///< which have level 0
};

/// At 0,0. Values from 0 to 1 keep their look, unless they are all dark.
Tile tileFor(const Snapshot& image);
void drawTile(vkmini::Image& picture, const Tile& tile, const Snapshot& image);

/// How far drivers may disagree about a picture.
struct Leeway {
    double levels = 2;
    /// Vertices snap to as little as 1/16 of a pixel, which shifts all that is between them.
    bool hasVertices = false;
};

/// How `image` differs from the tile; empty if it does not. Its wrong pixels turn red in `marks`.
std::string compareTile(const vkmini::Image& picture, const Tile& tile, const Snapshot& image,
                        const Leeway& leeway, vkmini::Image& marks);

} // namespace vkconst
