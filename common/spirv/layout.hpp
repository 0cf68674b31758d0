// What the stages of one pipeline need of its layout, together.
#pragma once

#include "reflection.hpp"

namespace vkmini {

/// A VkPushConstantRange. `stages` has the bits of Stage.
struct PushRange {
    std::uint32_t stages = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

/// One for each stage that has a push block.
std::vector<PushRange> pushRangesOf(std::span<const EntryPoint> stages);

/// The calls that fill these ranges. For each byte, a push must name exactly the stages whose
/// ranges cover it, so overlapping ranges take several.
std::vector<PushRange> splitIntoPushes(std::span<const PushRange> ranges);

struct LayoutBinding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    DescriptorKind kind = DescriptorKind::Unknown;
    std::uint32_t count = 0; ///< 0 if any stage has a run-time array
    std::uint32_t stages = 0;
};

/// Sorted by set and binding. Throws, showing both, if two variables disagree about a binding.
std::vector<LayoutBinding> bindingsOf(std::span<const EntryPoint> stages);

} // namespace vkmini
