#pragma once

#include "base/image.hpp"
#include "plan/combinations.hpp"

namespace vkconst {

/// A grid of tiles, each under a heading and its values.
class ContactSheet {
public:
    /// Throws UsageError if it would be too large.
    ContactSheet(const Combinations& all, std::uint32_t tileWidth, std::uint32_t tileHeight);

    void add(std::size_t index, const std::string& heading, const vkmini::Image& tile);

    vkmini::Image image;

private:
    const Combinations& all_;
    std::size_t columns_;
    std::size_t labelHeight_;
    std::size_t cellWidth_;
    std::size_t cellHeight_;
};

} // namespace vkconst
