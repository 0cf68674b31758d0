#include "constants.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <algorithm>

namespace vkmini {
namespace {

std::string labelOf(const SpecConstant& constant) {
    return constant.name.empty() ? fmt::format("id {}", constant.id) : printable(constant.name);
}

std::string listAllConstants(std::span<const Reflection* const> modules) {
    std::vector<std::string> lists;
    for (const Reflection* module : modules) {
        if (!module->constants.empty()) lists.push_back(listConstants(*module));
    }
    return lists.empty() ? "The shader has no constants."
                         : fmt::format("The shader has: {}", fmt::join(lists, "; "));
}

} // namespace

const SpecConstant* findConstant(const Reflection& module, const decltype(Constant::key)& key) {
    const auto found = std::ranges::find_if(module.constants, [&](const SpecConstant& constant) {
        const std::string* name = std::get_if<std::string>(&key);
        return name != nullptr ? !name->empty() && *name == constant.name
                               : std::get<std::uint32_t>(key) == constant.id;
    });
    return found == module.constants.end() ? nullptr : &*found;
}

std::string listConstants(const Reflection& module) {
    std::vector<std::string> items;
    for (const SpecConstant& constant : module.constants) {
        items.push_back(fmt::format("{} {} = {} (id {})", constant.type.name(),
                                    constant.name.empty() ? "(no name)" : printable(constant.name),
                                    numberText(constant.type, constant.defaultBits), constant.id));
    }
    return items.empty() ? "no constants" : fmt::format("{}", fmt::join(items, ", "));
}

std::vector<ConstantBits> resolveConstants(std::span<const Reflection* const> modules,
                                           const Constants& constants) {
    std::vector<ConstantBits> resolved(modules.size());
    for (const auto& [key, value] : constants) {
        bool found = false;
        const SpecConstant* named = nullptr;
        for (std::size_t i = 0; i < modules.size(); ++i) {
            const SpecConstant* constant = findConstant(*modules[i], key);
            if (constant == nullptr) continue;
            found = true;
            if (named != nullptr && !constant->name.empty() && constant->name != named->name) {
                throw Error("id {} is {} in one stage and {} in another; set each by its name.\n{}",
                            constant->id, labelOf(*named), labelOf(*constant),
                            listAllConstants(modules));
            }
            if (!constant->name.empty()) named = constant;
            try {
                if (!resolved[i]
                         .emplace(constant->id, encodeNumber(constant->type, value))
                         .second) {
                    throw Error("it is given twice");
                }
            } catch (const Error& error) {
                throw Error("cannot set {}: {}.\n{}", labelOf(*constant), error.what(),
                            listAllConstants(modules));
            }
        }
        if (found) continue;
        const std::string* name = std::get_if<std::string>(&key);
        throw Error("there is no constant {}.\n{}",
                    name != nullptr ? fmt::format("named '{}'", printable(*name))
                                    : fmt::format("with id {}", std::get<std::uint32_t>(key)),
                    listAllConstants(modules));
    }
    return resolved;
}

Error constantsError(const std::string& name, const Reflection& module, const ConstantBits& values,
                     std::string_view problem) {
    return Error("{} with {}: {}.\nThe shader has: {}", name, describeConstants(module, values),
                 problem, listConstants(module));
}

std::string describeConstants(const Reflection& module, const ConstantBits& values) {
    std::vector<std::string> items;
    for (const SpecConstant& constant : module.constants) {
        if (const auto value = values.find(constant.id); value != values.end()) {
            items.push_back(fmt::format("{} = {}", labelOf(constant),
                                        numberText(constant.type, value->second)));
        }
    }
    return items.empty() ? "its defaults" : fmt::format("{}", fmt::join(items, ", "));
}

} // namespace vkmini
