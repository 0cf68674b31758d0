#include "needs.hpp"

#include "../base/text.hpp"
#include "annotations.hpp"
#include "registry.hpp"

#include <algorithm>
#include <set>

namespace vkmini {
namespace {

/// The registry's table says that any of several features allows a capability. Which one a module
/// really needs follows from its instructions, by the specification's RuntimeSpirv rules.
class NeedsReader {
public:
    void read(const Instruction& op) {
        switch (op.opcode) {
        case spv::OpCapability: readCapability(op[0]); break;
        case spv::OpExtension: readExtension(op.text(0)); break;
        case spv::OpEntryPoint: stages_.insert(stageOfExecutionModel(op[0])); break;
        case spv::OpExecutionMode:
            if (op[1] == spv::ExecutionModeSubgroupUniformControlFlowKHR) usesSubgroups_ = true;
            readFloatControl(op);
            break;
        case spv::OpConstant: ids_[op[1]].value = op[2]; break;
        case spv::OpReadClockKHR:
            need(ids_[op[2]].value == spv::ScopeDevice ? "shaderDeviceClock"
                                                       : "shaderSubgroupClock");
            break;
        case spv::OpGroupNonUniformRotateKHR:
            usesSubgroups_ = true;
            if (op.operands.size() > 5) need("shaderSubgroupRotateClustered");
            break;
        default:
            if (op.opcode >= spv::OpGroupNonUniformElect &&
                op.opcode <= spv::OpGroupNonUniformQuadSwap)
                usesSubgroups_ = true;
            readType(op);
            readPointer(op);
            readAtomic(op);
        }
    }

    std::vector<Need> finish() {
        // Which of several entry points uses what would take a walk of the code.
        if (stages_.size() == 1) addNeedsOfStage(*stages_.begin());
        std::vector<Need> result;
        for (const std::vector<std::string>& anyOf : needs_) {
            const auto isNeeded = [&](const std::string& name) { return needs_.contains({name}); };
            if (anyOf.size() == 1 || std::ranges::none_of(anyOf, isNeeded))
                result.emplace_back(anyOf);
        }
        return result;
    }

private:
    /// What matters here about a type, or about a pointer, which takes it from its type.
    struct Facts {
        std::string_view number; ///< "Float" or "Int"
        std::uint32_t bits = 0;
        std::uint32_t storageClass = 0;
        std::uint32_t value = 0;
    };

    void need(std::string name) { needs_.insert({std::move(name)}); }
    void needAnyOf(std::string_view list) {
        const std::vector<std::string_view> names = split(list, ' ');
        if (!list.empty()) needs_.emplace(names.begin(), names.end());
    }

    void readCapability(std::uint32_t number) {
        const auto* known =
            std::ranges::find(registry::kCapabilities, number, &registry::Capability::number);
        if (known == std::end(registry::kCapabilities)) {
            need(fmt::format("SPIR-V capability {}", number));
            return;
        }
        needAnyOf(known->anyOf);
        usesQuads_ = usesQuads_ || number == spv::CapabilityGroupNonUniformQuad;
    }

    void readExtension(const std::string& name) {
        const auto* known =
            std::ranges::find(registry::kSpirvExtensions, name, &registry::SpirvExtension::name);
        if (known != std::end(registry::kSpirvExtensions)) {
            needAnyOf(known->anyOf);
        } else {
            need("SPIR-V extension " + printable(name.substr(0, kMaxNameBytes)));
        }
    }

    void readFloatControl(const Instruction& op) {
        constexpr std::array kModes{"DenormPreserve", "DenormFlushToZero",
                                    "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                    "RoundingModeRTZ"};
        const std::uint32_t index = op[1] - spv::ExecutionModeDenormPreserve;
        if (index < kModes.size() && isFloatWidth(op[2]))
            need(fmt::format("shader{}Float{}", kModes[index], op[2]));
    }

    static bool isFloatWidth(std::uint32_t bits) { return bits == 16 || bits == 32 || bits == 64; }

    void readType(const Instruction& op) {
        switch (op.opcode) {
        case spv::OpTypeInt: ids_[op[0]] = {"Int", op[1]}; break;
        case spv::OpTypeFloat: ids_[op[0]] = {"Float", op[1]}; break;
        case spv::OpTypePointer:
            ids_[op[0]] = ids_[op[2]];
            ids_[op[0]].storageClass = op[1];
            break;
        default: break;
        }
    }

    void readPointer(const Instruction& op) {
        switch (op.opcode) {
        case spv::OpVariable:
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
        case spv::OpPtrAccessChain:
        case spv::OpImageTexelPointer:
        case spv::OpFunctionParameter:
        case spv::OpConvertUToPtr: ids_[op[1]] = ids_[op[0]]; break;
        default: break;
        }
    }

    void readAtomic(const Instruction& op) {
        const bool minMax = op.opcode == spv::OpAtomicFMinEXT || op.opcode == spv::OpAtomicFMaxEXT;
        const bool add = op.opcode == spv::OpAtomicFAddEXT;
        if (!minMax && !add && (op.opcode < spv::OpAtomicLoad || op.opcode > spv::OpAtomicXor))
            return;
        const Facts& pointer = ids_[op[op.opcode == spv::OpAtomicStore ? 0 : 2]];
        const bool inImage = pointer.storageClass == spv::StorageClassImage;
        const bool isFloat = pointer.number == "Float" && isFloatWidth(pointer.bits);
        if (isFloat ? inImage && pointer.bits != 32 : pointer.bits != 64) return;
        const bool shared = pointer.storageClass == spv::StorageClassWorkgroup;
        need(fmt::format("shader{}{}{}Atomic{}",
                         inImage  ? "Image"
                         : shared ? "Shared"
                                  : "Buffer",
                         pointer.number, pointer.bits,
                         !isFloat ? "s"
                         : add    ? "Add"
                         : minMax ? "MinMax"
                                  : "s"));
    }

    void addNeedsOfStage(Stage stage) {
        if (stage == Stage::Compute || stage == Stage::Unknown) return;
        if (usesSubgroups_) need(subgroupsIn(stage));
        if (usesQuads_ && stage != Stage::Fragment) need("subgroupQuadOperationsInAllStages");
    }

    reader::IdMap<Facts> ids_;
    std::set<std::vector<std::string>> needs_;
    std::set<Stage> stages_;
    bool usesSubgroups_ = false;
    bool usesQuads_ = false;
};

} // namespace

std::string Need::text() const {
    return fmt::format("{}", fmt::join(anyOf, " or "));
}

void Needs::add(const Needs& more) {
    required.insert(required.end(), more.required.begin(), more.required.end());
    optional.insert(optional.end(), more.optional.begin(), more.optional.end());
}

void Needs::addShader(const std::string& name, std::span<const Need> needs) {
    for (const Need& need : needs) required.emplace_back(need).neededBy = name;
}

std::string subgroupsIn(Stage stage) {
    return fmt::format("subgroupSupportedStages.{}", stageName(stage));
}

std::vector<Need> needsOf(std::span<const std::uint32_t> spirv) {
    NeedsReader reader;
    forEachInstruction(spirv, [&](const Instruction& op) { reader.read(op); });
    return reader.finish();
}

bool usesPrintf(std::span<const std::uint32_t> spirv) {
    bool found = false;
    forEachInstruction(spirv, [&](const Instruction& op) {
        if (op.opcode == spv::OpExtInstImport && op.text(1) == "NonSemantic.DebugPrintf")
            found = true;
    });
    return found;
}

} // namespace vkmini
