#pragma once

#include "edit/run_time.hpp"
#include "engine/job.hpp"

namespace vkconst {

/// A job's shader with its listed constants read from a buffer, as far as they can be.
class Ubershader {
public:
    /// Throws if the optimizer cannot take the module.
    Ubershader(const vkmini::Vk& vk, Job& job);

    const ConstantIds& movable() const { return movable_; }
    /// With this combination's values in the buffer. It needs this object alive.
    Variant variantFor(std::size_t index);

private:
    const vkmini::Vk& vk_;
    Job& job_;
    ConstantIds movable_;
    std::map<std::size_t, Code> byBuild_;
    std::deque<vkmini::Buffer> buffers_;
    std::map<vkmini::ConstantBits, Variant> byFixedValues_;
};

} // namespace vkconst
