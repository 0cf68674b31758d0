// What the ways of drawing have in common, and the race between them.
#pragma once

#include "galaxy.hpp"
#include "ring.hpp"

struct PushBlock {
    Star star;
};
VKMINI_MEMBERS(PushBlock, star);

// [way]
struct Setup {
    const vkmini::Vk& vk;
    std::uint32_t capacity; ///< the most stars in one frame
    vkmini::Memory memory;  ///< where buffers should lie
    vkmini::RenderOptions options;
};

/// A way makes what it needs in its constructor.
struct Way {
    virtual ~Way() = default;
    /// The pipeline has been bound. `slot` says which of the frames in flight this is.
    virtual void draw(vk::CommandBuffer cmd, std::uint32_t slot,
                      std::span<const Star> stars) const = 0;

    vk::UniquePipelineLayout layout;
    vk::UniquePipeline pipeline;
};

struct Buffered : Way {
    explicit Buffered(Ring own) : ring(std::move(own)) {}
    Ring ring;
};
// [/way]

inline void drawWith(const Way& way, const vkmini::Frame& frame, std::span<const Star> stars) {
    frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *way.pipeline);
    way.draw(frame.cmd, frame.slot, stars);
}

struct Offer {
    std::string name;
    std::unique_ptr<Way> (*make)(const Setup&);
    std::vector<vkmini::Need> needs = {};

    bool suits(const vkmini::Vk& vk) const {
        return std::ranges::all_of(needs, [&](const vkmini::Need& need) { return vk.has(need); });
    }
};

template <class Kind> std::unique_ptr<Way> make(const Setup& setup) {
    return std::make_unique<Kind>(setup);
}

/// With the memory that its buffer got, which on some devices is not the one that was asked for.
inline std::string labelOf(const Offer& offer, const Way& way) {
    const auto* buffered = dynamic_cast<const Buffered*>(&way);
    if (buffered == nullptr) return offer.name;
    return offer.name + (buffered->ring.buffer.isDeviceLocal ? ", device memory" : ", host memory");
}

/// Times every way, in each kind of memory that the device has.
inline vkmini::Report compare(const vkmini::Vk& vk, const std::vector<Offer>& offers,
                              Galaxy& galaxy, vk::Extent2D size, int rounds) {
    const std::span<const Star> stars = galaxy.seenIn({{{}, {}, size}});
    std::vector<vkmini::Rival> rivals;
    for (const Offer& offer : offers) {
        for (const vkmini::Memory memory : {vkmini::Memory::Upload, vkmini::Memory::Staging}) {
            const std::shared_ptr way =
                offer.make({vk, static_cast<std::uint32_t>(stars.size()), memory, {}});
            const std::string label = labelOf(offer, *way);
            if (!rivals.empty() && rivals.back().name == label) continue;
            rivals.push_back(
                {label, [=](const vkmini::Frame& frame) { drawWith(*way, frame, stars); }});
        }
    }
    return race(vk, size, rivals, rounds);
}
