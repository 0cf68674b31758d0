#pragma once

#include "engine/usage.hpp"
#include "plan/combinations.hpp"
#include "plan/plan.hpp"
#include "plan/shader_file.hpp"

namespace vkconst {

using Extent = std::array<std::uint32_t, 3>;

/// A plan's last stage, validated and made ready to stand alone, with its variants. No device is
/// involved yet.
struct Subject {
    explicit Subject(const Plan& plan);
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    ~Subject() = default;

    const vkmini::EntryPoint& entry() const { return module.reflection.entryPoints[0]; }
    vkmini::EntryPoint entryOf(std::size_t index) const {
        return module.entryWith(0, combinations.bits(index));
    }
    bool isCompute() const { return entry().stage == vkmini::Stage::Compute; }
    /// Names the shader and the variant's values.
    vkmini::Error errorIn(std::size_t index, std::string_view problem) const;
    /// One message for all of them.
    vkmini::Error cannotRunFor(const std::vector<std::string>& reasons) const;

    const Plan& plan;
    vkmini::Needs needs;
    Module module; ///< with one entry point
    ModuleUsage usage;
    /// Known without a device. They are told together with the device's.
    std::vector<std::string> obstacles;
    Combinations combinations;
    std::vector<std::size_t> chosen;                      ///< those that meet the conditions
    std::vector<std::array<std::int64_t, 3>> invocations; ///< for each combination, if given
};

} // namespace vkconst
