#pragma once

#include "vulkan.hpp"

namespace vkmini {

struct Features {
    vk::PhysicalDeviceFeatures core;
    vk::PhysicalDeviceVulkan11Features v11;
    vk::PhysicalDeviceVulkan12Features v12;
    vk::PhysicalDeviceVulkan13Features v13;
};

/// What vkmini uses and what shaders may need, as far as the device has it. Not everything that
/// it has: some features, such as robustBufferAccess, slow every shader down.
Features wantedFeaturesOf(vk::PhysicalDevice device);

/// The feature that a SPIR-V capability needs and `enabled` lacks; empty if there is none.
std::string_view missingFeature(std::uint32_t capability, const Features& enabled);

} // namespace vkmini
