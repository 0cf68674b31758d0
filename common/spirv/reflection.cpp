#include "reflection.hpp"

#include "../base/text.hpp"
#include "call_graph.hpp"
#include "variables.hpp"

#include <algorithm>
#include <bit>

namespace vkmini {
namespace reader {
namespace {

bool isDescriptor(std::uint32_t storage) {
    return storage == spv::StorageClassUniformConstant || storage == spv::StorageClassUniform ||
           storage == spv::StorageClassStorageBuffer;
}

class ModuleReader {
public:
    explicit ModuleReader(const ConstantBits& values) : constants_(values) {}

    void read(const Instruction& op) {
        annotations_.read(op);
        types_.read(op);
        switch (op.opcode) {
        case spv::OpEntryPoint: entryPoints_.push_back(op); break;
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId:
            if (op[1] == spv::ExecutionModeLocalSize || op[1] == spv::ExecutionModeLocalSizeId) {
                localSizes_[op[0]] = op;
            }
            break;
        case spv::OpConstantTrue:
        case spv::OpConstantFalse:
        case spv::OpConstant:
        case spv::OpConstantComposite:
        case spv::OpConstantNull:
        case spv::OpSpecConstantComposite:
        case spv::OpSpecConstantOp: readConstant(op, std::nullopt); break;
        case spv::OpSpecConstantTrue:
        case spv::OpSpecConstantFalse:
        case spv::OpSpecConstant: readConstant(op, annotations_.of(op[1]).specId); break;
        case spv::OpVariable: readVariable(op); break;
        default: calls_.read(op, [&](std::uint32_t id) { return globals_.contains(id); });
        }
    }

    Reflection finish(bool specialized) {
        result_.layoutProblem = types_.problem();
        if (specialized && !types_.problem().empty()) throw Error("{}", types_.problem());
        if (entryPoints_.empty()) throw Error("damaged SPIR-V: the module has no entry point");
        calls_.requireWhole();
        for (const Instruction& op : entryPoints_) result_.entryPoints.push_back(entryPointOf(op));
        result_.referencedBlocks = variables_.referencedBlocks();
        for (auto& [id, constant] : specConstants_)
            result_.constants.push_back(std::move(constant));
        return std::move(result_);
    }

private:
    void readConstant(const Instruction& op, std::optional<std::uint32_t> specId) {
        const Type& type = types_.typeOf(op[0]);
        const Notes& notes = annotations_.of(op[1]);
        constants_.read(op, type.scalar, type.rows, specId);
        if (notes.builtIn == spv::BuiltInWorkgroupSize) workgroupSizeBuiltIn_ = op[1];
        if (!specId) return;
        if (type.rows != 1) throw Error("damaged SPIR-V: constant {} is not a scalar", *specId);
        // glslang gives one id to several constants, of which at most one has a name.
        const SpecConstant constant{*specId, notes.name, type.scalar, literalBits(op, type.scalar)};
        SpecConstant& kept = specConstants_.try_emplace(*specId, constant).first->second;
        const SpecConstant earlier = kept;
        if (kept.name.empty() && !constant.name.empty()) kept = constant;
        for (const auto bits : {earlier.otherDefaultBits.value_or(earlier.defaultBits),
                                earlier.defaultBits, constant.defaultBits}) {
            if (bits != kept.defaultBits) kept.otherDefaultBits = bits;
        }
    }

    void readVariable(const Instruction& op) {
        const Type& pointer = types_.typeOf(op[0]);
        if (!pointer.is(spv::OpTypePointer))
            throw Error("damaged SPIR-V: variable {} has no pointer type", op[1]);
        const Global global{op[1], op[2], &types_.typeOf(pointer.op[2])};
        if (global.storage == spv::StorageClassFunction ||
            global.storage == spv::StorageClassPrivate) {
            largestLocalBytes_ = std::max(largestLocalBytes_, global.type->packedBytes);
        } else if (!globals_.emplace(global.id, global).second) {
            throw Error("damaged SPIR-V: id {} is defined twice", global.id);
        }
    }

    std::optional<Workgroup> workgroupOf(std::uint32_t function) const {
        const Instruction* mode = localSizes_.find(function);
        if (!workgroupSizeBuiltIn_ && mode == nullptr) return std::nullopt;
        Workgroup workgroup;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Value* value = nullptr;
            if (workgroupSizeBuiltIn_) { // it overrides the execution mode
                const Value* vector = constants_.valueOf(*workgroupSizeBuiltIn_);
                value = vector != nullptr ? vector->part(axis) : nullptr;
            } else if ((*mode)[1] == spv::ExecutionModeLocalSizeId) {
                value = constants_.valueOf((*mode)[2 + axis]);
            } else {
                workgroup.size[axis] = (*mode)[2 + axis];
                continue;
            }
            if (value == nullptr)
                throw Error("the workgroup size cannot be worked out; does it divide by zero?");
            workgroup.size[axis] = static_cast<std::uint32_t>(value->bits);
            workgroup.constantIds[axis] = value->specId;
            workgroup.dependsOn[axis] = value->follows;
        }
        return workgroup;
    }

    /// The variables that it uses or lists come first. A module's only entry point has all the
    /// rest.
    std::vector<const Global*> globalsOf(const Instruction& op, const std::string& name) {
        std::set<std::uint32_t> ids = calls_.globalsReachedFrom(op[1]);
        std::vector<const Global*> result;
        for (const std::uint32_t id : ids) result.push_back(&globals_.at(id));
        for (const std::uint32_t id : op.from(3 + name.size() / 4)) {
            if (globals_.contains(id) && ids.insert(id).second) result.push_back(&globals_.at(id));
        }
        if (entryPoints_.size() > 1) return result;
        for (const auto& [id, global] : globals_) {
            if (!ids.contains(id) && global.storage != spv::StorageClassInput &&
                global.storage != spv::StorageClassOutput)
                result.push_back(&global);
        }
        return result;
    }

    EntryPoint entryPointOf(const Instruction& op) {
        EntryPoint entry;
        entry.name = op.text(2);
        entry.largestLocalBytes = largestLocalBytes_;
        entry.stage = stageOfExecutionModel(op[0]);
        for (const Global* global : globalsOf(op, entry.name)) {
            if (global->storage == spv::StorageClassPushConstant && !entry.pushBlock)
                entry.pushBlock = variables_.pushBlockOf(*global->type);
            if (global->storage == spv::StorageClassWorkgroup)
                entry.sharedBytes = global->type->sharedEndAfter(entry.sharedBytes);
            if (global->storage == spv::StorageClassInput)
                variables_.addVaryings(entry.inputs, *global, entry.stage);
            if (global->storage == spv::StorageClassOutput)
                variables_.addVaryings(entry.outputs, *global, entry.stage);
            if (isDescriptor(global->storage))
                entry.descriptors.push_back(variables_.descriptorOf(*global));
        }
        if (entry.stage == Stage::Compute || entry.stage == Stage::Task ||
            entry.stage == Stage::Mesh) {
            entry.workgroup = workgroupOf(op[1]);
        }
        std::ranges::sort(entry.descriptors, {}, [](const Descriptor& descriptor) {
            return std::tie(descriptor.set, descriptor.binding, descriptor.name);
        });
        for (std::vector<Varying>* list : {&entry.inputs, &entry.outputs}) {
            std::ranges::sort(*list, {}, [](const Varying& varying) {
                return std::tuple(varying.location, varying.index, varying.component);
            });
        }
        return entry;
    }

    Annotations annotations_;
    Evaluator constants_;
    TypeTable types_{annotations_, constants_};
    VariableReader variables_{annotations_, types_};
    CallGraph calls_;
    std::map<std::uint32_t, Global> globals_;
    IdMap<Instruction> localSizes_; // by function
    std::vector<Instruction> entryPoints_;
    std::map<std::uint32_t, SpecConstant> specConstants_;
    std::optional<std::uint32_t> workgroupSizeBuiltIn_;
    std::uint64_t largestLocalBytes_ = 0;
    Reflection result_;
};

} // namespace
} // namespace reader

Spirv spirvFromBytes(ByteView bytes) {
    if (bytes.empty()) throw Error("the file is empty");
    Spirv spirv;
    spirv.reserve(bytes.size() / 4);
    for (std::uint32_t word = 0; takeValue(bytes, word);) spirv.push_back(word);
    if (!spirv.empty() && spirv[0] == std::byteswap(spv::MagicNumber)) {
        for (std::uint32_t& word : spirv) word = std::byteswap(word);
    }
    if (spirv.empty() || spirv[0] != spv::MagicNumber)
        throw Error("not SPIR-V: wrong magic number");
    if (!bytes.empty())
        throw Error("damaged SPIR-V: its size is not a multiple of 4; is it cut short?");
    return spirv;
}

std::size_t chooseEntryPoint(const Reflection& module, const std::string& name) {
    if (name.empty() && module.entryPoints.size() == 1) return 0;
    std::vector<std::string> names;
    for (const EntryPoint& entry : module.entryPoints) {
        if (entry.name == name) return names.size();
        names.push_back(printable(entry.name));
    }
    throw Error("name one of the module's entry points (--entry): {}", fmt::join(names, ", "));
}

Reflection reflect(std::span<const std::uint32_t> spirv, const ConstantBits& values) {
    if (spirv.size_bytes() > kMaxSpirvBytes)
        throw Error("the module is past the limit of {} MiB", kMaxSpirvBytes / kMiB);
    if (spirv.empty() || spirv[0] != spv::MagicNumber)
        throw Error("not SPIR-V: wrong magic number");
    if (spirv.size() < kSpirvHeaderWords) throw Error("damaged SPIR-V: the header is cut short");
    reader::ModuleReader module(values);
    forEachInstruction(spirv, [&](const Instruction& op) { module.read(op); });
    return module.finish(!values.empty());
}

} // namespace vkmini
