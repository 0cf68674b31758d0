#include "layout.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <set>

namespace vkmini {
namespace {

/// A combined descriptor serves a variable that takes only its image or only its sampler.
bool isPartOfCombined(DescriptorKind kind) {
    return kind == DescriptorKind::Sampler || kind == DescriptorKind::SampledImage ||
           kind == DescriptorKind::CombinedImageSampler;
}

} // namespace

std::vector<PushRange> pushRangesOf(std::span<const EntryPoint> stages) {
    std::vector<PushRange> ranges;
    for (const EntryPoint& entry : stages) {
        if (const std::optional<Block>& block = entry.pushBlock; block && block->size > 0) {
            ranges.push_back({std::to_underlying(entry.stage), block->rangeOffset(),
                              block->rangeEnd() - block->rangeOffset()});
        }
    }
    return ranges;
}

std::vector<PushRange> splitIntoPushes(std::span<const PushRange> ranges) {
    std::set<std::uint32_t> edges;
    for (const PushRange& range : ranges) edges.insert({range.offset, range.offset + range.size});
    std::vector<PushRange> calls;
    std::uint32_t start = 0;
    for (const std::uint32_t end : edges) {
        std::uint32_t stages = 0;
        for (const PushRange& range : ranges) {
            if (range.offset <= start && end <= range.offset + range.size) stages |= range.stages;
        }
        if (stages != 0 && end > start) calls.push_back({stages, start, end - start});
        start = end;
    }
    return calls;
}

std::vector<LayoutBinding> bindingsOf(std::span<const EntryPoint> stages) {
    struct Use {
        LayoutBinding merged;
        const Descriptor* first;
        Stage firstStage;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, Use> uses;
    const auto describe = [](const Descriptor& descriptor, Stage stage) {
        return fmt::format("'{}' ({}) in the {} stage", descriptor.label(),
                           kindName(descriptor.kind), stageName(stage));
    };
    for (const EntryPoint& entry : stages) {
        for (const Descriptor& own : entry.descriptors) {
            const Use fresh{{own.set, own.binding, own.kind, own.count}, &own, entry.stage};
            auto& [merged, first, firstStage] =
                uses.try_emplace({own.set, own.binding}, fresh).first->second;
            if (merged.kind != own.kind) {
                if (!isPartOfCombined(merged.kind) || !isPartOfCombined(own.kind)) {
                    throw Error("set {}, binding {} is {} and {}; give one of them another binding",
                                own.set, own.binding, describe(*first, firstStage),
                                describe(own, entry.stage));
                }
                merged.kind = DescriptorKind::CombinedImageSampler;
            }
            merged.count =
                merged.count == 0 || own.count == 0 ? 0 : std::max(merged.count, own.count);
            merged.stages |= std::to_underlying(entry.stage);
        }
    }
    std::vector<LayoutBinding> bindings;
    for (const auto& [place, use] : uses) bindings.push_back(use.merged);
    return bindings;
}

} // namespace vkmini
