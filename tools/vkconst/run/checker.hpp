// Compares what a trial wrote with the right answer, on the device and by the members' types.
// Values near 0 are judged as if they were 1, or the largest right value if that is less.
#pragma once

#include "run/job.hpp"

namespace vkconst {

class Checker {
public:
    Checker(const vkmini::Vk& vk, const Job& job);

    /// Runs the variant from the first inputs. Returns how it is wrong; empty if it is right.
    /// What --expect does not give is taken from the first variant that is right in the rest.
    std::string check(const Variant& variant);

    /// The variant that gave a part of the right answer, if one had to.
    std::optional<std::size_t> reference() const { return reference_; }
    bool needsReference() const;

private:
    struct Shape {
        std::uint32_t words;
        std::uint32_t headWords;
        std::uint32_t periodWords;
        std::uint32_t slot;
        float tolerance;
        vk::Bool32 surveys = VK_FALSE; ///< finds the largest right value, and compares nothing
    };
    struct Output {
        const Resource* resource;
        vkmini::Buffer expected;
        vkmini::Buffer rules;
        Shape shape;
        vkmini::DescriptorSet set;
        bool known;
        bool surveyed = false;
    };

    std::string describeMistake(const Output& output, std::uint32_t count,
                                std::uint32_t word) const;

    const vkmini::Vk& vk_;
    const Job& job_;
    vkmini::Program program_;
    vk::UniquePipeline pipeline_;
    vkmini::Buffer tally_;
    std::vector<Output> outputs_;
    std::optional<std::size_t> reference_;
};

} // namespace vkconst
