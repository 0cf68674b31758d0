#include "features.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"
#include "../spirv/registry.hpp"

#include <algorithm>

namespace vkmini {
namespace {

struct FeaturePlace {
    const registry::FeatureStruct* owner;
    std::size_t member;
};

const std::map<std::string_view, FeaturePlace>& featurePlaces() {
    static const auto places = [] {
        std::map<std::string_view, FeaturePlace> all;
        for (const registry::FeatureStruct& owner : registry::kFeatureStructs) {
            const std::vector<std::string_view> members = split(owner.members, ' ');
            for (std::size_t i = 0; i < members.size(); ++i) all[members[i]] = {&owner, i};
        }
        return all;
    }();
    return places;
}

/// Every property by name, with whether the device has it.
std::map<std::string, bool> propertiesOf(vk::PhysicalDevice device) {
    const auto chain =
        device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                              vk::PhysicalDeviceVulkan12Properties>();
    const VkPhysicalDeviceVulkan11Properties& v11 =
        chain.get<vk::PhysicalDeviceVulkan11Properties>();
    const VkPhysicalDeviceVulkan12Properties& v12 =
        chain.get<vk::PhysicalDeviceVulkan12Properties>();
#define VKMINI_PROPERTY(name, member, mask) {name, ((member) & (mask)) != 0},
    std::map<std::string, bool> all{VKMINI_REGISTRY_PROPERTIES(VKMINI_PROPERTY)};
#undef VKMINI_PROPERTY
    all["subgroupQuadOperationsInAllStages"] = v11.subgroupQuadOperationsInAllStages == VK_TRUE;
    for (auto bit = 1U; bit <= std::to_underlying(Stage::Callable); bit *= 2)
        all[subgroupsIn(static_cast<Stage>(bit))] = (v11.subgroupSupportedStages & bit) != 0;
    return all;
}

/// Where two extensions have a feature of one name, the lesser one is EXTENSION.feature.
bool isExtension(std::string_view name) {
    return name.starts_with("VK_") && !name.contains('.') &&
           !name.starts_with("VK_SUBGROUP_FEATURE_");
}

} // namespace

DeviceOffer::DeviceOffer(vk::PhysicalDevice device)
    : device_(device), properties_(propertiesOf(device)) {
    for (const vk::ExtensionProperties& offered : device.enumerateDeviceExtensionProperties())
        extensions_.emplace(offered.extensionName.data());
}

std::optional<std::string> DeviceOffer::find(const Need& need) const {
    const auto found =
        std::ranges::find_if(need.anyOf, [&](const std::string& name) { return has(name); });
    return found == need.anyOf.end() ? std::nullopt : std::optional(*found);
}

Names DeviceOffer::properties() const {
    Names names;
    for (const auto& [name, present] : properties_) {
        if (present) names.insert(name);
    }
    return names;
}

bool DeviceOffer::has(const std::string& name) const {
    if (isExtension(name)) return extensions_.contains(name);
    if (const auto property = properties_.find(name); property != properties_.end())
        return property->second;
    if (name.starts_with("SPIR-V ")) return false;
    const auto place = featurePlaces().find(name);
    if (place == featurePlaces().end())
        throw Error("'{}' is no Vulkan extension, feature or property; check its spelling", name);

    const auto [owner, member] = place->second;
    if (!owner->extension.empty() && !extensions_.contains(owner->extension)) return false;
    constexpr std::int32_t kHead = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    FeatureStruct wanted{owner->type};
    FeatureStruct head{kHead, owner->type == kHead ? nullptr : &wanted};
    device_.getFeatures2(reinterpret_cast<vk::PhysicalDeviceFeatures2*>(&head));
    return (owner->type == kHead ? head : wanted).members.at(member) == VK_TRUE;
}

DeviceRequest::DeviceRequest(const Names& wanted, void* moreFeatures)
    : names_(wanted), chain_(moreFeatures) {
    for (const std::string& name : wanted) {
        if (isExtension(name)) addExtension(name);
        const auto place = featurePlaces().find(name);
        if (place == featurePlaces().end()) continue;
        const auto [owner, member] = place->second;
        if (!owner->extension.empty()) addExtension(owner->extension);
        const auto [entry, isNew] =
            structs_.emplace(owner->type, FeatureStruct{owner->type, chain_});
        if (isNew) chain_ = &entry->second;
        entry->second.members.at(member) = VK_TRUE;
    }
    for (const std::string& name : names_) {
        if (isExtension(name)) extensions_.push_back(name.c_str());
    }
    for (auto* own = static_cast<VkBaseOutStructure*>(moreFeatures); own; own = own->pNext) {
        const auto* members = reinterpret_cast<const vk::Bool32*>(own + 1);
        for (const auto& [name, place] : featurePlaces()) {
            if (place.owner->type == own->sType && members[place.member] == VK_TRUE)
                names_.emplace(name);
        }
    }
}

void DeviceRequest::addExtension(std::string_view name) {
    names_.emplace(name);
    for (const auto& [dependent, dependencies] : registry::kDependentExtensions) {
        if (dependent != name) continue;
        for (const std::string_view dependency : split(dependencies, ' '))
            names_.emplace(dependency);
    }
}

std::vector<Need> usualFeatures() {
    std::vector<Need> features;
    const auto addCore = [&](std::string_view names) {
        for (const std::string_view name : split(names, ' ')) {
            const auto place = featurePlaces().find(name);
            if (place != featurePlaces().end() && place->second.owner->extension.empty())
                features.emplace_back(std::string(name));
        }
    };
    for (const registry::Capability& capability : registry::kCapabilities)
        addCore(capability.anyOf);
    addCore("dynamicRendering synchronization2 pipelineCreationCacheControl");
    // Shaders use these without declaring a capability that would name them.
    addCore("maintenance4 uniformBufferStandardLayout scalarBlockLayout "
            "shaderSubgroupExtendedTypes subgroupBroadcastDynamicId fragmentStoresAndAtomics "
            "vertexPipelineStoresAndAtomics shaderStorageImageReadWithoutFormat "
            "shaderStorageImageWriteWithoutFormat shaderTerminateInvocation "
            "shaderZeroInitializeWorkgroupMemory");
    // A driver that offers this must have it turned on. Its features are things that other drivers
    // do without being asked, such as comparison samplers.
    constexpr const char* kPortability = "VK_KHR_portability_subset";
    features.emplace_back(kPortability);
    for (const auto& [name, place] : featurePlaces()) {
        if (place.owner->extension == kPortability) features.emplace_back(std::string(name));
    }
    return features;
}

} // namespace vkmini
