#include "support.hpp"

namespace {

std::vector<std::string> needsOfGlsl(const std::string& name, const std::string& extensions,
                                     const std::string& declarations, const std::string& body) {
    std::string source = "#version 460\n";
    for (const std::string_view extension : split(extensions, ' ')) {
        if (!extension.empty()) source += fmt::format("#extension GL_{} : require\n", extension);
    }
    source += fmt::format("{}\nvoid main() {{ {} }}", declarations, body);
    std::vector<std::string> texts;
    for (const Need& need : Module(name, compile({name, {name}, source}, {})).needs)
        texts.push_back(need.text());
    return texts;
}

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Needs, StoresDependOnTheStage) {
    const std::string block = "buffer B { int n; };";
    EXPECT_THAT(needsOfGlsl("a.vert", "", "layout(binding = 0) " + block, "n = 1;"),
                ElementsAre("vertexPipelineStoresAndAtomics"));
    EXPECT_THAT(needsOfGlsl("a.frag", "", "layout(binding = 0, r32f) uniform image2D i[2];", ""),
                ElementsAre("fragmentStoresAndAtomics"));
    EXPECT_THAT(needsOfGlsl("a.vert", "", "layout(binding = 0) readonly " + block, ""), IsEmpty());
    EXPECT_THAT(needsOfGlsl("a.comp", "", "layout(binding = 0) " + block, "n = 1;"), IsEmpty());
}

TEST(Needs, PointSizeSubgroupsAndClocks) {
    EXPECT_THAT(needsOfGlsl("a.geom", "",
                            "layout(points) in; layout(points, max_vertices = 1) out;",
                            "gl_PointSize = 2.0;"),
                ElementsAre("geometryShader", "shaderTessellationAndGeometryPointSize"));
    EXPECT_THAT(
        needsOfGlsl("a.vert", "KHR_shader_subgroup_quad", "",
                    "gl_Position = subgroupQuadSwapDiagonal(vec4(gl_VertexIndex));"),
        testing::IsSupersetOf({"VK_SUBGROUP_FEATURE_QUAD_BIT", "subgroupSupportedStages.vertex",
                               "subgroupQuadOperationsInAllStages"}));
    EXPECT_THAT(needsOfGlsl("a.comp", "EXT_shader_realtime_clock", "", "clockRealtime2x32EXT();"),
                ElementsAre("shaderDeviceClock"));
}

TEST(Needs, AnAtomicNamesItsMemoryTypeAndOperation) {
    EXPECT_THAT(
        needsOfGlsl("a.comp", "EXT_shader_atomic_float", "shared float x;", "atomicAdd(x, 1.0);"),
        Contains("shaderSharedFloat32AtomicAdd"));
    EXPECT_THAT(needsOfGlsl("a.comp", "EXT_shader_atomic_int64 ARB_gpu_shader_int64",
                            "layout(binding = 0) buffer B { int64_t n[]; };",
                            "atomicMax(n[1], 1l);"),
                ElementsAre("shaderBufferInt64Atomics", "shaderInt64"));
}

TEST(Needs, TheTableAgreesWithTheHeaders) {
    const DeviceRequest request({"graphicsPipelineLibrary", "shaderInt64", "hostQueryReset"},
                                nullptr);
    EXPECT_THAT(request.names(), Contains(VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME));
    EXPECT_EQ(request.extensions().size(), 2);
    int structs = 0;
    const auto isOn = [&]<class Struct>(const VkBaseInStructure* at, vk::Bool32 Struct::* member) {
        return at->sType == static_cast<VkStructureType>(Struct::structureType) &&
               reinterpret_cast<const Struct*>(at)->*member == VK_TRUE;
    };
    for (const auto* at = static_cast<const VkBaseInStructure*>(request.features()); at != nullptr;
         at = at->pNext, ++structs) {
        using Libraries = vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT;
        EXPECT_TRUE(isOn(at, &Libraries::graphicsPipelineLibrary) ||
                    isOn(at, &vk::PhysicalDeviceVulkan12Features::hostQueryReset) ||
                    (at->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 &&
                     reinterpret_cast<const VkPhysicalDeviceFeatures2*>(at)->features.shaderInt64));
    }
    EXPECT_EQ(structs, 3);
}

TEST(Needs, RequiredOptionalAndMisspelled) {
    const auto outcome = [](const Needs& needs) { return errorOf([&] { Vk().open(needs); }); };
    EXPECT_THAT(outcome({.required = {"VK_EXT_no_such_thing"}}),
                HasSubstr(" lacks VK_EXT_no_such_thing; no device here has it"));
    EXPECT_THAT(outcome({.optional = {"shaderInt9"}}), HasSubstr("'shaderInt9' is no Vulkan"));

    Vk vk;
    vk.validate = canValidate();
    vk.open({.required = {"robustImageAccess"},
             .optional = {"VK_EXT_no_such_thing", "hostQueryReset"}});
    EXPECT_TRUE(vk.has("robustImageAccess") && vk.has("hostQueryReset"));
    EXPECT_FALSE(vk.has("VK_EXT_no_such_thing") || vk.has("robustBufferAccess"));
    EXPECT_NO_THROW(requireNoValidationErrors());
}

using NeedsOnDevice = OnDevice;

TEST_F(NeedsOnDevice, AShaderNamesWhatIsNotTurnedOn) {
    SKIP_WITHOUT("shaderFloat64", "shaderFloat16", "shaderInt8", "shaderInt16", "shaderInt64");
    EXPECT_NO_THROW(shaderFile("mixed_widths_odd_end.comp"));
    vk.enabled.erase("storagePushConstant8");
    EXPECT_THAT(errorOf([&] { shaderFile("mixed_widths_odd_end.comp"); }),
                HasSubstr("needs storagePushConstant8, which is not turned on"));
}

} // namespace
