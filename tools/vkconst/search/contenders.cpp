#include "search/contenders.hpp"

#include <algorithm>

namespace vkconst {
namespace {

constexpr std::size_t kMostDecided = 12;
constexpr double kClearLoss = 2;              ///< times the best
constexpr double kLongestDisturbanceMs = 200; ///< of one sample

} // namespace

void Contenders::add(std::size_t index, double ms, int samples) {
    auto entry = std::ranges::find(entries_, index, &Entry::index);
    if (entry == entries_.end()) entry = entries_.insert(entry, {index, ms, 0});
    entry->leastMs = std::min(entry->leastMs, ms);
    entry->samples += samples;
    std::ranges::sort(entries_, {},
                      [](const Entry& one) { return std::pair(one.leastMs, one.index); });
}

std::vector<std::size_t> Contenders::dropLosers() {
    std::vector<std::size_t> losers;
    for (std::size_t rank = 1; rank < entries_.size(); ++rank) {
        const auto& [index, ms, samples] = entries_[rank];
        const double behind = ms - kClearLoss * entries_[0].leastMs;
        if (samples >= kSamplesToDecide ? behind > 0 || rank >= kMostDecided
                                        : behind > kLongestDisturbanceMs)
            losers.push_back(index);
    }
    for (const std::size_t index : losers) drop(index);
    return losers;
}

void Contenders::drop(std::size_t index) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.index == index; });
}

std::vector<std::size_t> Contenders::all() const {
    std::vector<std::size_t> indices;
    for (const Entry& entry : entries_) indices.push_back(entry.index);
    return indices;
}

std::vector<std::size_t> Contenders::undecided() const {
    std::vector<std::size_t> indices;
    for (const Entry& entry : entries_) {
        if (entry.samples < kSamplesToDecide) indices.push_back(entry.index);
    }
    return indices;
}

} // namespace vkconst
