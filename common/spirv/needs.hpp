// What a program or a shader needs of a device, by the names in the Vulkan specification.
#pragma once

#include "stage.hpp"

#include <span>

namespace vkmini {

/// An extension ("VK_KHR_push_descriptor"), a feature ("shaderInt8") or a property
/// ("VK_SUBGROUP_FEATURE_QUAD_BIT"). A feature brings its extension, and an extension those that
/// it depends on.
struct Need {
    std::vector<std::string> anyOf; ///< the first that the device has is taken
    std::string neededBy = {};      ///< a shader's name, for messages

    Need(const char* name) : anyOf{name} {}
    Need(std::string name) : anyOf{std::move(name)} {}
    explicit Need(std::vector<std::string> names) : anyOf(std::move(names)) {}

    /// Such as "shaderSubgroupClock or shaderDeviceClock".
    std::string text() const;
};

struct Needs {
    std::vector<Need> required = {};
    std::vector<Need> optional = {}; ///< Vk::has tells which of them the device got

    void add(const Needs& more);
    /// Adds to `required` what the shader of that name needs.
    void addShader(const std::string& name, std::span<const Need> needs);
};

/// The name of the property that allows subgroup operations in this stage.
std::string subgroupsIn(Stage stage);

/// What a module's instructions need beyond Vulkan 1.3, sorted. What Vulkan does not know keeps its
/// SPIR-V name, which no device has.
std::vector<Need> needsOf(std::span<const std::uint32_t> spirv);

/// Whether it calls debugPrintfEXT, which only the validation layer carries out.
bool usesPrintf(std::span<const std::uint32_t> spirv);

} // namespace vkmini
