// Which variants are worth timing again. A disturbance only ever adds time, so each goes by its
// least time, and none is dropped over one sample that a busy machine could explain.
#pragma once

#include <cstddef>
#include <vector>

namespace vkconst {

class Contenders {
public:
    static constexpr int kSamplesToDecide = 3;

    void add(std::size_t index, double ms, int samples);
    /// Drops those that have clearly lost, and returns them.
    std::vector<std::size_t> dropLosers();
    void drop(std::size_t index);

    /// The fastest first.
    std::vector<std::size_t> all() const;
    /// Those that need more samples.
    std::vector<std::size_t> undecided() const;

private:
    struct Entry {
        std::size_t index;
        double leastMs;
        int samples;
    };
    std::vector<Entry> entries_; // the fastest first
};

} // namespace vkconst
