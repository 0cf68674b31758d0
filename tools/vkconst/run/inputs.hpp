// All that a shader reads and writes: from the command line where it is given, and else made up.
#pragma once

#include "run/resource.hpp"

#include <deque>

namespace vkconst {

class Inputs {
public:
    /// Throws, listing every obstacle, if something cannot be supplied.
    Inputs(const vkmini::Vk& vk, const Subject& subject, vk::Extent2D size);

    const std::deque<Resource>& resources() const { return resources_; }
    /// Throws, listing those that there are, unless exactly one has that name.
    const Resource& called(const std::string& name, const char* flag) const;
    /// A fragment shader's colour target; null for a compute shader.
    const Resource* target() const { return target_; }
    /// What best shows the result; null if the shader writes nothing.
    const Resource* shown() const;

    /// The descriptors of one set.
    std::vector<vkmini::Binding> bindings(const std::vector<vkmini::LayoutBinding>& layout,
                                          std::uint32_t set) const;
    /// The push block's bytes from byte 0. `notGiven` gets the members that stay zero.
    vkmini::Bytes pushBytes(const vkmini::Block& block, std::vector<std::string>& notGiven) const;
    /// Why a variant's blocks do not fit the buffers; empty if they do.
    std::string problemWith(const vkmini::EntryPoint& entry) const;

    /// The size of a compute job when --invocations does not give it.
    Extent defaultInvocations(const Extent& workgroup) const;
    const std::vector<std::string>& madeUp() const { return madeUp_; }
    bool madeUpABuffer() const { return madeUpABuffer_; }

private:
    using Views = std::vector<const vkmini::Descriptor*>; ///< the variables at one binding
    static constexpr std::uint32_t kDefaultJobSide = 64;
    static constexpr const char* kAnyAddress = "(addresses)";

    /// The last of the list that names it; null if none does.
    static const Assignment* givenFor(const Resource& resource,
                                      const std::vector<Assignment>& list);
    void addBinding(const Views& views);
    void addImage(Resource& resource, const vkmini::Descriptor& declared, bool isCompared);
    void addBuffer(Resource& resource, vk::BufferUsageFlags usage, std::uint64_t limit,
                   vk::Format texels = {});
    void addReferences(const vkmini::EntryPoint& entry);
    void addTarget(const vkmini::EntryPoint& entry);
    void fillBuffer(Resource& resource, std::set<const Assignment*>& usedUniforms);
    /// The address for a number that is, or may be, a buffer reference; else nothing.
    std::optional<std::uint64_t> addressFor(const Slot& slot) const;
    void requireAllNamesKnown() const;
    void requireWithinLimits(const vkmini::EntryPoint& entry);

    const vkmini::Vk& vk_;
    const Subject& subject_;
    vk::Extent2D size_;
    std::deque<Resource> resources_;
    std::map<Place, std::vector<Resource*>> elements_;
    std::map<Place, vk::UniqueSampler> samplers_;
    std::map<std::string, const Resource*> references_; // by the member's name
    std::vector<Resource*> buffers_;
    const Resource* target_ = nullptr;
    std::vector<std::string> obstacles_;
    std::vector<std::string> madeUp_;
    bool madeUpABuffer_ = false;
};

/// The file of a --buffer or --expect flag.
vkmini::Bytes readRawData(const vkmini::Path& file);

/// One message for all of them.
vkmini::Error refusal(const Subject& subject, const std::vector<std::string>& obstacles);

} // namespace vkconst
