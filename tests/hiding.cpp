// A device that lacks things. VKMINI_HIDE has names with spaces between: extensions, features,
// "timestamps" and "graphicsPipelineLibraryFastLinking". "VK_*" is every extension but those that
// are named with a plus. Of these, +VK_KHR_portability_subset is made up where the driver lacks it.
// The fault "enabled" prints what each device is created with.
#include "faults.hpp"

#include "spirv/registry.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

namespace {

constexpr std::string_view kPortability = "VK_KHR_portability_subset";

template <class Container> Container wordsOf(std::string_view text) {
    std::istringstream stream{std::string(text)};
    return {std::istream_iterator<std::string>(stream), {}};
}

bool isNamed(const std::string& name) {
    static const char* const text = std::getenv("VKMINI_HIDE");
    static const auto names = wordsOf<std::set<std::string>>(text != nullptr ? text : "");
    return names.contains(name);
}

/// No driver has an extension without those that it depends on.
bool hidesExtension(std::string_view view) {
    for (const auto& [dependent, dependencies] : vkmini::registry::kDependentExtensions) {
        if (dependent == view &&
            std::ranges::any_of(wordsOf<std::set<std::string>>(dependencies), isNamed))
            return true;
    }
    const std::string name(view);
    return !name.empty() && (isNamed(name) || (isNamed("VK_*") && !isNamed("+" + name)));
}

bool fakesPortability() {
    return isNamed("+" + std::string(kPortability));
}

/// Calls visit(name, extension, value) for each member of each feature struct in the chain.
void forEachFeature(const void* chain, const auto& visit) {
    for (auto* at = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain)); at;
         at = at->pNext) {
        for (const auto& [type, extension, members] : vkmini::registry::kFeatureStructs) {
            if (type != at->sType) continue;
            auto* value = reinterpret_cast<VkBool32*>(at + 1);
            for (const std::string& name : wordsOf<std::vector<std::string>>(members))
                visit(name, extension, *value++);
        }
    }
}

VkResult listExtensions(PFN_vkEnumerateDeviceExtensionProperties call, VkPhysicalDevice device,
                        const char* layer, std::uint32_t* count, VkExtensionProperties* out) {
    std::uint32_t offered = 0;
    call(device, layer, &offered, nullptr);
    std::vector<VkExtensionProperties> all(offered);
    call(device, layer, &offered, all.data());
    std::erase_if(all, [](const auto& each) { return hidesExtension(each.extensionName); });
    if (fakesPortability())
        kPortability.copy(all.emplace_back().extensionName, kPortability.size());
    const bool isCut = out != nullptr && *count < all.size();
    if (!isCut) *count = static_cast<std::uint32_t>(all.size());
    if (out != nullptr) std::copy_n(all.begin(), *count, out);
    return isCut ? VK_INCOMPLETE : VK_SUCCESS;
}

/// Takes the made-up extension's struct out of a chain, for as long as it lives.
class WithoutPortability {
public:
    explicit WithoutPortability(void* head) {
        constexpr int kType = 1000163000; // the headers have its name only among the beta ones
        for (auto* at = static_cast<VkBaseOutStructure*>(head); at->pNext; at = at->pNext) {
            if (!fakesPortability() || at->pNext->sType != kType) continue;
            before_ = at;
            taken_ = std::exchange(at->pNext, at->pNext->pNext);
            break;
        }
    }
    WithoutPortability(const WithoutPortability&) = delete;
    WithoutPortability& operator=(const WithoutPortability&) = delete;
    ~WithoutPortability() {
        if (before_ != nullptr) before_->pNext = taken_;
    }

private:
    VkBaseOutStructure* before_ = nullptr;
    VkBaseOutStructure* taken_ = nullptr;
};

VkResult createDevice(PFN_vkCreateDevice call, VkPhysicalDevice device, VkDeviceCreateInfo info,
                      const VkAllocationCallbacks* allocator, VkDevice* made) {
    std::vector extensions(info.ppEnabledExtensionNames,
                           info.ppEnabledExtensionNames + info.enabledExtensionCount);
    std::vector<std::string> enabled(extensions.begin(), extensions.end());
    if (std::ranges::any_of(enabled, hidesExtension)) return VK_ERROR_EXTENSION_NOT_PRESENT;
    forEachFeature(info.pNext, [&](const std::string& name, std::string_view, VkBool32 value) {
        if (value == VK_TRUE) enabled.push_back(name);
    });
    if (std::ranges::any_of(enabled, isNamed)) return VK_ERROR_FEATURE_NOT_PRESENT;
    if (strikes("enabled")) {
        for (const std::string& name : enabled)
            (void)std::fprintf(stderr, "on: %s\n", name.c_str());
    }

    if (fakesPortability()) std::erase(extensions, kPortability);
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    const WithoutPortability plain(&info);
    return call(device, &info, allocator, made);
}

} // namespace

PFN_vkVoidFunction withFeaturesHidden(std::string_view name, PFN_vkVoidFunction real) {
    REPLACE(vkEnumerateDeviceExtensionProperties,
            [](auto... args) { return listExtensions(args...); });
    REPLACE(vkCreateDevice, [](auto call, auto device, auto info, auto... rest) {
        return createDevice(call, device, *info, rest...);
    });
    REPLACE(vkGetPhysicalDeviceFeatures2, [](auto call, auto device, auto features) {
        {
            const WithoutPortability plain(features);
            call(device, features);
        }
        forEachFeature(features, [](const std::string& feature, auto extension, VkBool32& value) {
            if (extension == kPortability && fakesPortability()) value = VK_TRUE;
            if (isNamed(feature) || hidesExtension(extension)) value = VK_FALSE;
        });
    });
    REPLACE(vkGetPhysicalDeviceProperties2, [](auto call, auto device, auto properties) {
        call(device, properties);
        using Libraries = VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT;
        for (auto* at = static_cast<VkBaseOutStructure*>(properties->pNext); at; at = at->pNext) {
            if (at->sType ==
                    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_PROPERTIES_EXT &&
                isNamed("graphicsPipelineLibraryFastLinking"))
                reinterpret_cast<Libraries*>(at)->graphicsPipelineLibraryFastLinking = VK_FALSE;
        }
    });
    REPLACE(vkGetPhysicalDeviceQueueFamilyProperties,
            [](auto call, auto device, auto count, auto families) {
                call(device, count, families);
                for (std::uint32_t i = 0; families != nullptr && i < *count; ++i) {
                    if (isNamed("timestamps")) families[i].timestampValidBits = 0;
                }
            });
    return real;
}
