#include "module.hpp"

#include "constants.hpp"

#include <algorithm>

namespace vkmini {

Module::Module(std::string name, std::span<const std::uint32_t> words)
    : name(std::move(name)), spirv(words.begin(), words.end()) {
    try {
        reflection = reflect(spirv);
        needs = needsOf(spirv);
    } catch (const Error& error) {
        throw Error("{}: {}", this->name, error.what());
    }
    std::set<std::string> stores;
    for (const EntryPoint& entry : reflection.entryPoints) {
        if (std::ranges::all_of(entry.descriptors, &Descriptor::readOnly)) continue;
        if (entry.stage == Stage::Fragment) stores.emplace("fragmentStoresAndAtomics");
        if (entry.stage > Stage::Unknown && entry.stage < Stage::Fragment)
            stores.emplace("vertexPipelineStoresAndAtomics");
    }
    needs.insert(needs.end(), stores.begin(), stores.end());
}

EntryPoint Module::entryWith(std::size_t index, const ConstantBits& values) const {
    try {
        if (!values.empty()) return reflect(spirv, values).entryPoints[index];
        if (!reflection.layoutProblem.empty()) throw Error("{}", reflection.layoutProblem);
        return reflection.entryPoints[index];
    } catch (const Error& error) {
        throw constantsError(name, reflection, values, error.what());
    }
}

} // namespace vkmini
