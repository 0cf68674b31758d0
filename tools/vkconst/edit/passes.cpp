#include "edit/passes.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "edit/editor.hpp"

#include <spirv-tools/optimizer.hpp>

namespace vkconst {
namespace {

template <class Register>
vkmini::Spirv optimized(const vkmini::Spirv& spirv, const Register& addPasses,
                        bool keepsConstants = false) {
    std::string complaint = "no reason given";
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    optimizer.SetMessageConsumer(
        [&](auto, auto, const auto&, const char* message) { complaint = message; });
    addPasses(optimizer);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_spec_constants(keepsConstants);
    vkmini::Spirv result;
    if (!optimizer.Run(spirv.data(), spirv.size(), &result, options))
        throw vkmini::Error("SPIRV-Tools cannot optimize it: {}",
                            vkmini::printable(vkmini::split(complaint, '\n')[0]));
    return result;
}

/// SPIRV-Tools' own pass freezes all constants or none.
vkmini::Spirv withValues(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values) {
    Editor module(spirv);
    const auto ids = module.decorated(spv::DecorationSpecId);
    const auto isGiven = [&](std::uint32_t id) {
        return ids.contains(id) && values.contains(ids.at(id));
    };
    for (Op& op : module.globals) {
        if (op.opcode < spv::OpSpecConstantTrue || op.opcode > spv::OpSpecConstant ||
            !isGiven(op.operands[1]))
            continue;
        std::uint64_t bits = values.at(ids.at(op.operands[1]));
        if (op.opcode != spv::OpSpecConstant) {
            op.opcode = bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse;
            continue;
        }
        const Op& type = *module.typeAt(op.operands[0]);
        if (type.opcode == spv::OpTypeInt && type.operands[2] != 0)
            bits = vkmini::signExtend(bits, type.operands[1]);
        op.opcode = spv::OpConstant;
        op.operands[2] = static_cast<std::uint32_t>(bits);
        if (op.operands.size() > 3) op.operands[3] = static_cast<std::uint32_t>(bits >> 32);
    }
    std::erase_if(module.annotations, [&](const Op& op) {
        return op.opcode == spv::OpDecorate && op.operands[1] == spv::DecorationSpecId &&
               isGiven(op.operands[0]);
    });
    return module.finish();
}

void addFolding(spvtools::Optimizer& optimizer) {
    optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass())
        .RegisterPerformancePasses();
}

} // namespace

vkmini::Spirv frozen(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values) {
    return optimized(withValues(spirv, values), addFolding, true);
}

vkmini::Spirv folded(const vkmini::Spirv& spirv, const vkmini::ConstantBits& values) {
    return optimized(withValues(spirv, values), [](spvtools::Optimizer& optimizer) {
        optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass())
            .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
        addFolding(optimizer);
        optimizer.RegisterPass(spvtools::CreateEliminateDeadConstantPass())
            .RegisterPass(spvtools::CreateUnifyConstantPass())
            .RegisterPass(spvtools::CreateCompactIdsPass());
    });
}

vkmini::Spirv inlined(const vkmini::Spirv& spirv) {
    return optimized(spirv, [](spvtools::Optimizer& optimizer) {
        optimizer.RegisterPass(spvtools::CreateStripNonSemanticInfoPass())
            .RegisterPass(spvtools::CreateStripDebugInfoPass())
            .RegisterPass(spvtools::CreateRemoveDontInlinePass())
            .RegisterPass(spvtools::CreateWrapOpKillPass())
            .RegisterPass(spvtools::CreateDeadBranchElimPass())
            .RegisterPass(spvtools::CreateMergeReturnPass())
            .RegisterPass(spvtools::CreateInlineExhaustivePass())
            .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
    });
}

vkmini::Spirv withIndicesClamped(const vkmini::Spirv& spirv) {
    try {
        return optimized(spirv, [](spvtools::Optimizer& optimizer) {
            optimizer.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
        });
    } catch (const vkmini::Error&) {
        return spirv;
    }
}

} // namespace vkconst
