// Which of a device's memory types suits a use.
#pragma once

#include "vulkan.hpp"

#include <vector>

namespace vkmini {

enum class Memory {
    Device,   ///< fastest for the GPU; not mapped
    Upload,   ///< mapped and coherent, for the CPU to write and shaders to read; the device's own
              ///< memory where it can be mapped, which is slow for the CPU to read
    Staging,  ///< mapped and coherent, in the host's memory, to be copied from
    Readback, ///< mapped and coherent, cached where possible, for the CPU to read
};

/// The indices of the types that would do, the best first.
std::vector<std::uint32_t> memoryTypesFor(Memory memory, const vk::MemoryRequirements& requirements,
                                          const vk::PhysicalDeviceMemoryProperties& offered);

} // namespace vkmini
