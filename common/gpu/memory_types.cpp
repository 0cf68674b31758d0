#include "memory_types.hpp"

#include <algorithm>

namespace vkmini {

std::vector<std::uint32_t> memoryTypesFor(Memory memory, const vk::MemoryRequirements& requirements,
                                          const vk::PhysicalDeviceMemoryProperties& offered) {
    using enum vk::MemoryPropertyFlagBits;
    const vk::MemoryPropertyFlags needed =
        memory == Memory::Device ? vk::MemoryPropertyFlags{} : eHostVisible | eHostCoherent;
    // Any other property takes a feature or a special use.
    const vk::MemoryPropertyFlags ordinary =
        eDeviceLocal | eHostVisible | eHostCoherent | eHostCached;
    std::vector<std::uint32_t> types;
    for (std::uint32_t i = 0; i < offered.memoryTypeCount; ++i) {
        const auto [flags, heap] = offered.memoryTypes[i];
        if ((requirements.memoryTypeBits >> i & 1U) != 0 && (flags & needed) == needed &&
            (flags & ordinary) == flags && requirements.size <= offered.memoryHeaps[heap].size)
            types.push_back(i);
    }

    // [rank]
    // By their flags, since drivers differ in whether the host's types or the device's come first.
    const bool wantsLocal = memory == Memory::Device || memory == Memory::Upload;
    std::ranges::sort(types, {}, [&](std::uint32_t i) {
        const vk::MemoryPropertyFlags flags = offered.memoryTypes[i].propertyFlags;
        const bool slowToRead = memory == Memory::Readback && !(flags & eHostCached);
        const bool misplaced = static_cast<bool>(flags & eDeviceLocal) != wantsLocal;
        return std::tuple(slowToRead, misplaced, i);
    });
    // [/rank]
    return types;
}

} // namespace vkmini
