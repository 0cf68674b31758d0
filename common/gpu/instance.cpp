// Vk::createInstance, and validation.
#include "../base/error.hpp"
#include "vk.hpp"

#include <atomic>

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

namespace vkmini {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

std::atomic<int> validationErrors = 0;

/// The layer's settings go through the environment, the one way that all its versions share.
void turnOnSynchronizationValidation() {
    for (const vk::LayerProperties& layer : vk::enumerateInstanceLayerProperties()) {
        if (std::string_view(layer.layerName.data()) != kValidationLayer) continue;
        if (layer.specVersion >= VK_MAKE_API_VERSION(0, 1, 4, 0)) {
            setenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true", 1);
        } else {
            // Without the second word it misses hazards between submissions and with a swapchain.
            setenv("VK_LAYER_ENABLES",
                   "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                   "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
                   1);
        }
        return;
    }
    throw Error("--validate needs the layer {}, which is not installed; install "
                "vulkan-validationlayers, or set VK_LAYER_PATH",
                kValidationLayer);
}

vk::DebugUtilsMessengerCreateInfoEXT errorReporter() {
    vk::DebugUtilsMessengerCreateInfoEXT info;
    info.messageSeverity = vk::DebugUtilsMessageSeverityFlagBitsEXT::eError;
    info.messageType = vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation;
    // Generic, because the parameter types differ between versions of Vulkan-Hpp.
    info.pfnUserCallback = [](auto, auto, const auto* data, void*) -> vk::Bool32 {
        ++validationErrors;
        (void)std::fprintf(stderr, "validation: %s %s\n",
                           data->pMessageIdName != nullptr ? data->pMessageIdName : "",
                           data->pMessage);
        return VK_FALSE;
    };
    return info;
}

} // namespace

void Vk::createInstance(std::vector<const char*> extensions) {
    VULKAN_HPP_DEFAULT_DISPATCHER.init(vkGetInstanceProcAddr);
    const vk::ApplicationInfo application("vkmini", 0, "vkmini", 0, VK_API_VERSION_1_3);
    const vk::DebugUtilsMessengerCreateInfoEXT reporter = errorReporter();
    vk::InstanceCreateInfo info({}, &application);
    if (validate) {
        turnOnSynchronizationValidation();
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        info.setPEnabledLayerNames(kValidationLayer).setPNext(&reporter);
    }
    info.setPEnabledExtensionNames(extensions);
    try {
        instance = vk::createInstanceUnique(info);
    } catch (const vk::IncompatibleDriverError&) {
        throw Error("no Vulkan driver was found; install your GPU's, or mesa-vulkan-drivers to "
                    "draw on the CPU");
    }
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*instance);
    if (validate) messenger = instance->createDebugUtilsMessengerEXTUnique(reporter);
}

void requireNoValidationErrors() {
    if (const int count = validationErrors.exchange(0); count > 0) {
        throw Error("the validation layer reported {} error(s); fix the first one above", count);
    }
}

} // namespace vkmini
