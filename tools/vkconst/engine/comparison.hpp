// Looking at the numbers that a run left in one buffer or image, in the types that it wrote.
#pragma once

#include "base/statistics.hpp"
#include "engine/resource.hpp"

namespace vkconst {

struct Contents {
    const Resource* resource = nullptr;
    vkmini::ByteView bytes;
    /// After a run from Start::Marked. Empty if there was none, or the shader adds into what it
    /// finds.
    vkmini::ByteView marked = {};

    /// Whether `some`, which is one of the two, has there what the resource starts with.
    bool isAsAtStart(vkmini::ByteView some, std::uint64_t offset, vkmini::Scalar type) const {
        const vkmini::ByteView start = resource->start;
        const std::uint64_t within =
            start.size() < some.size() ? offset & (start.size() - 1) : offset;
        return bitsAt(some, offset, type) == bitsAt(start, within, type);
    }
    bool isUnwritten(std::uint64_t offset, vkmini::Scalar type) const {
        return !marked.empty() && isAsAtStart(bytes, offset, type) &&
               !isAsAtStart(marked, offset, type);
    }
};

/// What can be said without knowing the right answer. Each figure counts numbers.
struct Survey {
    std::uint64_t all = 0;
    std::uint64_t asAtStart = 0; ///< unwritten, or written with the same value
    std::uint64_t unwritten = 0;
    std::uint64_t firstUnwritten = UINT64_MAX; ///< a byte
    std::uint64_t written = 0;                 ///< for certain
    std::uint64_t notZero = 0;                 ///< of those
    double total = 0;                          ///< of their sizes
    std::uint64_t notFinite = 0;
    std::uint64_t nans = 0;
    bool isMostlyNotFinite = false; ///< in some member
    bool varies = false;            ///< from element to element, or has a result that stands alone
    bool dependsOnStart = false;    ///< the marks changed what it wrote
};

Survey survey(const Contents& contents);
/// False only if it has none. Integers may look like one.
bool mayHaveNans(const Contents& contents);

/// A result near 0 may be what is left of larger terms, so it is judged as if it had this size: the
/// median of those that are not 0, which one large value does not move, and at most 1.
inline double usualSizeAmong(std::span<const double> sizes) {
    return std::min(vkmini::median(sizes), 1.0);
}

struct Difference {
    std::uint64_t elements = 0; ///< pixels, or elements of an array, that have a wrong number
    std::string text = {};      ///< empty if there is none
    bool writesMore = false;    ///< all of them lie where the answer's own run left no trace
};

/// The right contents of one resource.
class Answer {
public:
    /// A real number may be off by `tolerance` as a share of its right value, or by `step`.
    /// Without a tolerance, each type has its own. Numbers past the first `channels` of a vector do
    /// not count.
    Answer(const Contents& right, std::optional<double> tolerance, double step = 0,
           std::uint32_t channels = 4);

    Difference compare(const Contents& actual) const;

private:
    struct Rule {
        Field field;
        double share = 0;
        double leastError = 0; ///< that is allowed, however small the right value
    };
    bool isRight(const Rule& rule, std::uint64_t actual, std::uint64_t right) const;

    const Resource* resource_;
    vkmini::Bytes bytes_, marked_;
    std::vector<Rule> rules_;
    std::uint32_t channels_;
};

} // namespace vkconst
