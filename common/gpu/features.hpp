// Asking a device for extensions, features and properties by name, and turning them on.
#pragma once

#include "../spirv/needs.hpp"
#include "vulkan.hpp"

#include <map>
#include <optional>
#include <set>

namespace vkmini {

using Names = std::set<std::string, std::less<>>;

/// Any of Vulkan's feature structs: after the head, they hold nothing but VkBool32s.
struct FeatureStruct {
    static constexpr std::size_t kMostMembers = sizeof(VkPhysicalDeviceFeatures) / 4;
    std::int32_t type = 0;
    void* next = nullptr;
    std::array<vk::Bool32, kMostMembers> members = {};
};

/// What one physical device has.
class DeviceOffer {
public:
    explicit DeviceOffer(vk::PhysicalDevice device);

    /// The first of the need's names that the device has. Throws for a misspelled feature.
    std::optional<std::string> find(const Need& need) const;
    Names properties() const;

private:
    bool has(const std::string& name) const;

    vk::PhysicalDevice device_;
    Names extensions_;
    std::map<std::string, bool> properties_;
};

/// What goes into a VkDeviceCreateInfo. It points into itself, so it is not copied.
class DeviceRequest {
public:
    /// `moreFeatures` is a pNext chain of the caller's own.
    DeviceRequest(const Names& wanted, void* moreFeatures);
    DeviceRequest(const DeviceRequest&) = delete;
    DeviceRequest& operator=(const DeviceRequest&) = delete;
    ~DeviceRequest() = default;

    const std::vector<const char*>& extensions() const { return extensions_; }
    const void* features() const { return chain_; }
    /// All that it turns on, with what the wanted names depend on.
    const Names& names() const { return names_; }

private:
    void addExtension(std::string_view name);

    Names names_;
    std::vector<const char*> extensions_;
    std::map<std::int32_t, FeatureStruct> structs_;
    void* chain_;
};

/// What vkmini uses, and every core feature that a shader may need. Not all that a device has:
/// some features, such as robustBufferAccess, slow every shader down.
std::vector<Need> usualFeatures();

} // namespace vkmini
