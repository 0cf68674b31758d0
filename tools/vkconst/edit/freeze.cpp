#include "edit/freeze.hpp"

#include "base/error.hpp"
#include "edit/folding.hpp"
#include "edit/passes.hpp"
#include "edit/rewrite.hpp"

namespace vkconst {
namespace {

void requireLegalValues(const Module& module, const vkmini::ConstantBits& values) {
    for (std::size_t i = 0; i < module.reflection.entryPoints.size(); ++i)
        module.entryWith(i, values);
}

void requireNoEmptyWorkgroup(const Module& baked) {
    for (const vkmini::EntryPoint& entry : baked.reflection.entryPoints) {
        for (std::size_t axis = 0; axis < 3 && entry.workgroup; ++axis) {
            if (entry.workgroup->size[axis] == 0 && entry.workgroup->dependsOn[axis].empty())
                throw vkmini::Error("{}: the workgroup's {} would be 0", baked.name, "xyz"[axis]);
        }
    }
}

/// For a module that was valid before it was `baked`.
void requireStillValid(const Module& module, const vkmini::ConstantBits& values,
                       const vkmini::Spirv& baked) {
    // The validator sees a length such as N - 1 only once it is folded.
    if (isValid(withConstantsFolded(baked))) return;
    requireLegalValues(module, values); // it has the better words
    if (const std::string complaint = complaintAbout(baked); !complaint.empty()) {
        throw vkmini::Error("with these values, {} is not valid for Vulkan 1.3: {}", module.name,
                            complaint);
    }
}

Frozen onlyBaked(vkmini::Spirv baked, const std::string& reason) {
    return {std::move(baked), "the values are baked in, but the dead code stays: " + reason};
}

} // namespace

Frozen freeze(Module module, const vkmini::ConstantBits& values, bool optimize) {
    const std::string unknown = unknownToValidator(module.spirv);
    if (unknown.empty()) validateForDriver(module);
    // With a constant left open, a size that is wrong now may still become right.
    if (values.size() == module.reflection.constants.size()) requireLegalValues(module, values);

    const vkmini::Spirv baked = withValues(module.spirv, values);
    if (unknown.empty()) requireStillValid(module, values, baked);
    requireNoEmptyWorkgroup(Module(module.name, baked));
    if (!unknown.empty())
        return onlyBaked(baked, "this build's SPIRV-Tools is too old to know " + unknown);
    if (!optimize) return {baked, {}};

    try {
        vkmini::Spirv lean = withoutDeadCode(baked);
        const std::string complaint = complaintAbout(lean);
        if (complaint.empty()) return {std::move(lean), {}};
        return onlyBaked(baked, "the optimizer's result was not valid: " + complaint);
    } catch (const vkmini::Error& error) {
        return onlyBaked(baked, error.what());
    }
}

} // namespace vkconst
