#include "features.hpp"

#include <spirv/unified1/spirv.hpp>

namespace vkmini {
namespace {

struct WantedFeature {
    std::string_view name;
    vk::Bool32& (*in)(Features&);
    spv::Capability neededBy = spv::CapabilityMax;
};

#define VKMINI_FEATURE(group, feature)                                                             \
    #feature, [](Features& all) -> vk::Bool32& { return all.group.feature; }

// The capabilities are from the table in the specification's "Vulkan Environment for SPIR-V".
constexpr auto kWantedFeatures = std::to_array<WantedFeature>({
    {VKMINI_FEATURE(v13, dynamicRendering)},
    {VKMINI_FEATURE(v13, synchronization2)},
    {VKMINI_FEATURE(v13, maintenance4)}, // for LocalSizeId
    {VKMINI_FEATURE(v13, pipelineCreationCacheControl)},
    {VKMINI_FEATURE(v12, uniformBufferStandardLayout)},
    {VKMINI_FEATURE(v12, scalarBlockLayout)},
    {VKMINI_FEATURE(v12, shaderSubgroupExtendedTypes)},
    {VKMINI_FEATURE(core, fragmentStoresAndAtomics)},
    {VKMINI_FEATURE(core, shaderStorageImageWriteWithoutFormat)},
    {VKMINI_FEATURE(core, shaderInt16), spv::CapabilityInt16},
    {VKMINI_FEATURE(core, shaderInt64), spv::CapabilityInt64},
    {VKMINI_FEATURE(core, shaderFloat64), spv::CapabilityFloat64},
    {VKMINI_FEATURE(core, geometryShader), spv::CapabilityGeometry},
    {VKMINI_FEATURE(core, tessellationShader), spv::CapabilityTessellation},
    {VKMINI_FEATURE(core, shaderClipDistance), spv::CapabilityClipDistance},
    {VKMINI_FEATURE(core, shaderCullDistance), spv::CapabilityCullDistance},
    {VKMINI_FEATURE(core, sampleRateShading), spv::CapabilitySampleRateShading},
    {VKMINI_FEATURE(core, sampleRateShading), spv::CapabilityInterpolationFunction},
    {VKMINI_FEATURE(core, shaderImageGatherExtended), spv::CapabilityImageGatherExtended},
    {VKMINI_FEATURE(core, shaderResourceMinLod), spv::CapabilityMinLod},
    {VKMINI_FEATURE(core, imageCubeArray), spv::CapabilitySampledCubeArray},
    {VKMINI_FEATURE(v11, storagePushConstant16), spv::CapabilityStoragePushConstant16},
    {VKMINI_FEATURE(v11, storageBuffer16BitAccess), spv::CapabilityStorageBuffer16BitAccess},
    {VKMINI_FEATURE(v11, uniformAndStorageBuffer16BitAccess),
     spv::CapabilityUniformAndStorageBuffer16BitAccess},
    {VKMINI_FEATURE(v11, storageInputOutput16), spv::CapabilityStorageInputOutput16},
    {VKMINI_FEATURE(v11, shaderDrawParameters), spv::CapabilityDrawParameters},
    {VKMINI_FEATURE(v11, multiview), spv::CapabilityMultiView},
    {VKMINI_FEATURE(v11, variablePointers), spv::CapabilityVariablePointers},
    {VKMINI_FEATURE(v11, variablePointersStorageBuffer),
     spv::CapabilityVariablePointersStorageBuffer},
    {VKMINI_FEATURE(v12, shaderInt8), spv::CapabilityInt8},
    {VKMINI_FEATURE(v12, shaderFloat16), spv::CapabilityFloat16},
    {VKMINI_FEATURE(v12, storagePushConstant8), spv::CapabilityStoragePushConstant8},
    {VKMINI_FEATURE(v12, storageBuffer8BitAccess), spv::CapabilityStorageBuffer8BitAccess},
    {VKMINI_FEATURE(v12, uniformAndStorageBuffer8BitAccess),
     spv::CapabilityUniformAndStorageBuffer8BitAccess},
    {VKMINI_FEATURE(v12, shaderBufferInt64Atomics), spv::CapabilityInt64Atomics},
    {VKMINI_FEATURE(v12, bufferDeviceAddress), spv::CapabilityPhysicalStorageBufferAddresses},
    {VKMINI_FEATURE(v12, runtimeDescriptorArray), spv::CapabilityRuntimeDescriptorArray},
    {VKMINI_FEATURE(v12, vulkanMemoryModel), spv::CapabilityVulkanMemoryModel},
    {VKMINI_FEATURE(v12, vulkanMemoryModelDeviceScope),
     spv::CapabilityVulkanMemoryModelDeviceScope},
    {VKMINI_FEATURE(v13, shaderDemoteToHelperInvocation), spv::CapabilityDemoteToHelperInvocation},
    {VKMINI_FEATURE(v13, shaderIntegerDotProduct), spv::CapabilityDotProduct},
    {VKMINI_FEATURE(core, multiViewport), spv::CapabilityMultiViewport},
    {VKMINI_FEATURE(core, shaderStorageImageReadWithoutFormat),
     spv::CapabilityStorageImageReadWithoutFormat},
    {VKMINI_FEATURE(core, shaderStorageImageMultisample), spv::CapabilityStorageImageMultisample},
    {VKMINI_FEATURE(core, shaderResourceResidency), spv::CapabilitySparseResidency},
    {VKMINI_FEATURE(core, imageCubeArray), spv::CapabilityImageCubeArray},
    {VKMINI_FEATURE(v12, shaderOutputLayer), spv::CapabilityShaderLayer},
    {VKMINI_FEATURE(v12, shaderOutputViewportIndex), spv::CapabilityShaderViewportIndex},
    {VKMINI_FEATURE(v12, shaderSampledImageArrayNonUniformIndexing),
     spv::CapabilitySampledImageArrayNonUniformIndexing},
    {VKMINI_FEATURE(v12, shaderStorageImageArrayNonUniformIndexing),
     spv::CapabilityStorageImageArrayNonUniformIndexing},
    {VKMINI_FEATURE(v12, shaderUniformBufferArrayNonUniformIndexing),
     spv::CapabilityUniformBufferArrayNonUniformIndexing},
    {VKMINI_FEATURE(v12, shaderStorageBufferArrayNonUniformIndexing),
     spv::CapabilityStorageBufferArrayNonUniformIndexing},
    {VKMINI_FEATURE(core, shaderSampledImageArrayDynamicIndexing)},
    {VKMINI_FEATURE(core, shaderStorageImageArrayDynamicIndexing)},
    {VKMINI_FEATURE(core, shaderUniformBufferArrayDynamicIndexing)},
    {VKMINI_FEATURE(core, shaderStorageBufferArrayDynamicIndexing)},
    {VKMINI_FEATURE(v12, shaderSharedInt64Atomics)},
    {VKMINI_FEATURE(v13, shaderTerminateInvocation)},
    {VKMINI_FEATURE(v13, shaderZeroInitializeWorkgroupMemory)},
});

#undef VKMINI_FEATURE

} // namespace

Features wantedFeaturesOf(vk::PhysicalDevice device) {
    const auto chain =
        device
            .getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                          vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceVulkan13Features>();
    Features offered{chain.get<vk::PhysicalDeviceFeatures2>().features,
                     chain.get<vk::PhysicalDeviceVulkan11Features>(),
                     chain.get<vk::PhysicalDeviceVulkan12Features>(),
                     chain.get<vk::PhysicalDeviceVulkan13Features>()};
    Features wanted;
    for (const WantedFeature& feature : kWantedFeatures) feature.in(wanted) = feature.in(offered);
    return wanted;
}

std::string_view missingFeature(std::uint32_t capability, const Features& enabled) {
    Features copy = enabled;
    for (const WantedFeature& feature : kWantedFeatures) {
        if (static_cast<std::uint32_t>(feature.neededBy) == capability &&
            feature.in(copy) == VK_FALSE)
            return feature.name;
    }
    return {};
}

} // namespace vkmini
