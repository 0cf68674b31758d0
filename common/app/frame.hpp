#pragma once

#include "../base/boxes.hpp"
#include "../target/presenter.hpp"

namespace vkmini {

using Color = std::array<float, 4>;

inline constexpr Color kBackground{0.05F, 0.05F, 0.08F, 1.0F};
inline constexpr Pixel kBackgroundPixel{13, 13, 20, 255};
inline constexpr Color kWhite{1, 1, 1, 1};

/// What a chapter's drawing function gets, in a window and headless alike.
struct Frame : Target {
    int number = 0;
    /// Headless, this is number / 60, so that pictures repeat exactly.
    float seconds = 0;
    /// Pixels to a unit of the size that was asked for. Above 1 only in a window on a HiDPI
    /// display.
    float density = 1;
    /// Pixels to a unit of the boxes and places that the functions below take.
    float zoom = 1;

    /// For a picture that is laid out at a fixed size: in this frame it fills a HiDPI window too.
    Frame zoomedToWindow() const {
        Frame zoomed = *this;
        zoomed.zoom = density;
        return zoomed;
    }

    /// Begins dynamic rendering with a clear, and sets viewport and scissor to the whole frame.
    /// End it with cmd.endRendering().
    void beginRendering(const Color& clear = kBackground) const;

    /// Points viewport and scissor at `box`, which may reach past the frame.
    /// False if none of it is visible: then draw nothing.
    bool drawInto(const Box& box) const;

    /// Tile `index` of a grid that covers the frame, counted along rows. Edges are whole units.
    Box tile(int index, int columns, int rows) const;

    /// The same in a grid for `count` tiles, which come out about square in a frame of 2 to 1.
    Box tileOf(int index, int count) const;

    /// For labels and diagrams, while rendering. As clears, they use and change no bound state.
    void fill(const std::vector<Box>& boxes, const Color& color) const;
    void checker(const Box& area) const;
    void label(std::string_view text, int x, int y, const Color& color = kWhite,
               int scale = 1) const;
};

/// Draws one frame of its own, apart from the app's, and reads it back.
Image renderToImage(const Vk& vk, vk::Extent2D size, const std::function<void(const Frame&)>& draw);

} // namespace vkmini
