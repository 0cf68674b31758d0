#pragma once

#include "../spirv/glsl.hpp"
#include "features.hpp"

#include <functional>

namespace vkmini {

using Record = std::function<void(vk::CommandBuffer)>;

/// One instance, one device, and one queue for graphics, compute and presenting.
/// Function pointers are global, so a process has one Vk at a time.
struct Vk {
    bool validate = false;     ///< set before createInstance
    bool robustImages = false; ///< makes an access outside an image harmless, at some cost
    std::string deviceChoice;  ///< an index or part of a name; empty for the best device

    vk::UniqueInstance instance;
    vk::UniqueDebugUtilsMessengerEXT messenger;
    vk::PhysicalDevice phys;
    vk::PhysicalDeviceProperties properties;
    Features features; ///< what createDevice enabled
    std::uint32_t queueFamily = 0;
    vk::UniqueDevice device;
    vk::Queue queue;
    vk::UniqueCommandPool pool;

    void createInstance(std::vector<const char*> extensions = {});
    /// With a surface, only a device that can present to it will do.
    void pickPhysicalDevice(vk::SurfaceKHR surface = {});
    /// `moreFeatures` is a pNext chain for the features of those extensions.
    void createDevice(const std::vector<const char*>& extensions = {},
                      void* moreFeatures = nullptr);

    /// All three, for work without a window.
    void open() {
        createInstance();
        pickPhysicalDevice();
        createDevice();
    }

    /// One line for each device: index, name, type, version, and why it is unusable if it is.
    std::string describeDevices(vk::SurfaceKHR surface = {}) const;
    std::string deviceName() const { return properties.deviceName.data(); }
    std::string driverName() const;
    bool hasExtension(std::string_view name) const;

    vk::UniqueShaderModule shader(std::string source, shaderc_shader_kind kind,
                                  const std::string& name) const;
    vk::UniqueShaderModule shader(const Spirv& spirv) const;

    vk::UniqueCommandBuffer commandBuffer() const;
    /// Records, submits and waits. For the thread that owns the queue.
    void submitAndWait(const Record& record) const;
    /// The same with a command buffer and a fence that the caller keeps, for doing it often.
    void submitAndWait(const Record& record, vk::CommandBuffer cmd, vk::Fence fence) const;
    /// For clean-up, where a lost device must not throw a second time.
    void finishWork() const noexcept;
};

/// Throws if the validation layer has reported errors since the last call.
void requireNoValidationErrors();

} // namespace vkmini
