// Vulkan-Hpp as vkmini configures it. Include this, or vkmini.hpp, before any other use of it.
#pragma once

#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#include <vulkan/vulkan.hpp>
