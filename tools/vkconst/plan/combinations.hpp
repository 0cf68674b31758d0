#pragma once

#include "plan/values.hpp"

#include <set>

namespace vkconst {

/// Every combination of the values that --spec lists, with the last flag changing fastest. They are
/// numbered, not stored.
class Combinations {
public:
    struct Setting {
        std::string name; ///< as the flag spelled it
        const vkmini::SpecConstant* constant;
        std::uint64_t bits;

        std::string text() const;
    };

    /// Throws UsageError past `limit`. With a limit of 1, a value is not taken for a list.
    /// The reflection must outlive it.
    Combinations(const vkmini::Reflection& module, const std::vector<Assignment>& lists,
                 std::size_t limit);

    std::size_t size() const { return size_; }
    const std::vector<std::vector<Setting>>& axes() const { return axes_; }
    std::vector<Setting> settings(std::size_t index) const;
    vkmini::ConstantBits bits(std::size_t index) const;
    vkmini::Constants constants(std::size_t index) const;
    /// The same combination, but with the first value of that axis.
    std::size_t withFirstValue(std::size_t index, std::size_t axis) const;
    std::set<std::uint32_t> ids() const;
    /// Of the constants that are not among `ids`.
    std::vector<std::string> namesOutside(const std::set<std::uint32_t>& ids) const;
    /// Such as "RINGS=2 SQUARE=true".
    std::string label(std::size_t index) const;

private:
    std::vector<std::vector<Setting>> axes_;
    std::size_t size_ = 1;
};

/// The values that this module has constants for.
vkmini::Constants constantsOf(const vkmini::Reflection& module, const vkmini::ConstantBits& values);

} // namespace vkconst
