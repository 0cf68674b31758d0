#pragma once

#include "plan/plan.hpp"
#include "spirv/module.hpp"

#include <set>

namespace vkconst {

/// The constants of these modules, each id once. After them come the plan's macros, as constants
/// with ids of their own, so that expressions can use them.
vkmini::Reflection switchesOf(const std::vector<const vkmini::Module*>& modules, const Plan& plan);

/// Every combination of the values that a plan lists, with the macros first, and the last list
/// changing fastest. They are numbered, not stored.
class Combinations {
public:
    struct Setting {
        std::string name; ///< as the flag spelled it
        const vkmini::SpecConstant* constant;
        std::uint64_t bits;
        std::optional<std::string> macro = {}; ///< its text; `bits` has it if it is a whole number

        std::string text() const;
    };

    /// Throws UsageError past the goal's limit. `switches` are from switchesOf, and must outlive
    /// it.
    Combinations(const vkmini::Reflection& switches, const Plan& plan);

    std::size_t size() const { return size_; }
    const std::vector<std::vector<Setting>>& axes() const { return axes_; }
    std::vector<Setting> settings(std::size_t index) const;
    vkmini::ConstantBits bits(std::size_t index) const;
    /// Which of the plan's builds has its macros.
    std::size_t buildOf(std::size_t index) const;
    /// The same combination, but with the first value of that axis.
    std::size_t withFirstValue(std::size_t index, std::size_t axis) const;
    /// Of the constants, without the macros.
    std::set<std::uint32_t> ids() const;
    /// Of the constants that are not among `ids`.
    std::vector<std::string> namesOutside(const std::set<std::uint32_t>& ids) const;
    /// Such as "RINGS=2 SQUARE=true".
    std::string label(std::size_t index) const;

private:
    std::vector<std::vector<Setting>> axes_;
    std::size_t size_ = 1;
    std::size_t builds_ = 1;
    bool isOneAtATime_;
};

/// The values that this module has constants for.
vkmini::ConstantBits valuesFor(const vkmini::Reflection& module, vkmini::ConstantBits values);
vkmini::Constants constantsOf(const vkmini::Reflection& module, const vkmini::ConstantBits& values);

} // namespace vkconst
