// Vulkan-Hpp as vkmini configures it.
#pragma once

#ifdef VULKAN_HPP
#error "include vkmini.hpp before vulkan.hpp, which it has to configure"
#endif

#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1

// NDEBUG changes the layout of the dispatcher, which the library and its callers share. So it is
// the same for all of them here, and a debug program can use a release library.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define NDEBUG
#include <vulkan/vulkan.hpp>
#pragma pop_macro("NDEBUG")

#include <cassert> // again, to give the caller its own assert back
