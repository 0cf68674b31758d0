#pragma once

#include "frame.hpp"
#include "report.hpp"

namespace vkmini {

/// One way of drawing a picture. Rendering has begun when `draw` is called, into the default format
/// of RenderOptions.
struct Rival {
    std::string name;
    std::function<void(const Frame&)> draw;
};

/// Times the rivals in turns, each frame recorded anew, and prints a table. The report has
/// "NAME/gpu" and "NAME/record", in ms for each round. Throws unless they all draw the same
/// picture.
Report race(const Vk& vk, vk::Extent2D size, const std::vector<Rival>& rivals, int rounds);

} // namespace vkmini
