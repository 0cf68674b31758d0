#include "plan/combinations.hpp"

#include "base/text.hpp"

namespace vkconst {

std::string Combinations::Setting::text() const {
    return vkmini::printable(name) + '=' + numberText(constant->type, bits);
}

Combinations::Combinations(const vkmini::Reflection& module, const std::vector<Assignment>& lists,
                           std::size_t limit) {
    const auto valuesOf = [&](const std::string& list) {
        return limit > 1 ? vkmini::split(list, ',') : std::vector<std::string_view>{list};
    };
    double count = 1;
    for (const Assignment& list : lists) count *= static_cast<double>(valuesOf(list.value).size());
    if (count > static_cast<double>(limit))
        throw vkmini::UsageError("{:.0f} combinations are past the limit of {}; give fewer values",
                                 count, limit);
    size_ = static_cast<std::size_t>(count);
    for (const auto& [name, list] : lists) {
        std::vector<Setting>& axis = axes_.emplace_back();
        for (const std::string_view text : valuesOf(list)) {
            const vkmini::Constant given = parseConstant(module, name, text);
            const vkmini::SpecConstant* constant = findConstant(module, given.key);
            axis.push_back({name, constant, encodeNumber(constant->type, given.value)});
        }
    }
    resolveConstants(std::array{&module}, constants(0)); // for one that is given twice
}

std::vector<Combinations::Setting> Combinations::settings(std::size_t index) const {
    std::vector<Setting> result;
    std::size_t period = size_;
    for (const std::vector<Setting>& axis : axes_) {
        period /= axis.size();
        result.push_back(axis[index / period % axis.size()]);
    }
    return result;
}

vkmini::ConstantBits Combinations::bits(std::size_t index) const {
    vkmini::ConstantBits result;
    for (const Setting& setting : settings(index)) result[setting.constant->id] = setting.bits;
    return result;
}

vkmini::Constants Combinations::constants(std::size_t index) const {
    vkmini::Constants result;
    for (const Setting& setting : settings(index))
        result.emplace_back(setting.constant->id,
                            decodeNumber(setting.constant->type, setting.bits));
    return result;
}

std::size_t Combinations::withFirstValue(std::size_t index, std::size_t axis) const {
    std::size_t period = size_;
    for (std::size_t i = 0; i <= axis; ++i) period /= axes_[i].size();
    const std::size_t value = index / period % axes_[axis].size();
    return index - value * period;
}

std::set<std::uint32_t> Combinations::ids() const {
    std::set<std::uint32_t> ids;
    for (const std::vector<Setting>& axis : axes_) ids.insert(axis[0].constant->id);
    return ids;
}

std::vector<std::string> Combinations::namesOutside(const std::set<std::uint32_t>& ids) const {
    std::vector<std::string> names;
    for (const std::vector<Setting>& axis : axes_) {
        if (!ids.contains(axis[0].constant->id)) names.push_back(axis[0].name);
    }
    return names;
}

vkmini::Constants constantsOf(const vkmini::Reflection& module,
                              const vkmini::ConstantBits& values) {
    vkmini::Constants result;
    for (const auto& [id, bits] : values) {
        if (const vkmini::SpecConstant* constant = findConstant(module, id))
            result.emplace_back(id, decodeNumber(constant->type, bits));
    }
    return result;
}

std::string Combinations::label(std::size_t index) const {
    std::string text;
    for (const Setting& setting : settings(index))
        text += (text.empty() ? "" : " ") + setting.text();
    return text;
}

} // namespace vkconst
