#include "reflection.hpp"

#include "../base/text.hpp"
#include "type_table.hpp"

#include <algorithm>
#include <bit>

namespace vkmini {
namespace reader {
namespace {

struct Function {
    std::vector<std::uint32_t> callers;
    const Type* pushBlock = nullptr; ///< used by it, or by a function that it calls
    std::optional<Instruction> localSize;
    bool complete = false;
};

struct Global {
    std::uint32_t storage = 0;
    const Type* type = nullptr;
    std::optional<std::size_t> variable = {};
};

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
                functions_[op[0]].localSize = op;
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
        default: readCode(op);
        }
    }

    Reflection finish(bool specialized) {
        result_.layoutProblem = types_.problem();
        if (specialized && !types_.problem().empty()) throw Error("{}", types_.problem());
        if (entryPoints_.empty()) throw Error("damaged SPIR-V: the module has no entry point");
        if (function_ != 0) throw Error("damaged SPIR-V: the module is cut short");
        for (const std::uint32_t id : called_) requireComplete(id);
        passPushBlocksToCallers();
        for (const Instruction& op : entryPoints_) result_.entryPoints.push_back(entryPointOf(op));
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
        if (kept.name.empty() && !constant.name.empty()) kept = constant;
    }

    void readVariable(const Instruction& op) {
        const Type& pointer = types_.typeOf(op[0]);
        if (!pointer.is(spv::OpTypePointer))
            throw Error("damaged SPIR-V: variable {} has no pointer type", op[1]);
        Global global{op[2], &types_.typeOf(pointer.op[2])};
        if (global.storage == spv::StorageClassFunction ||
            global.storage == spv::StorageClassPrivate) {
            largestLocalBytes_ = std::max(largestLocalBytes_, global.type->packedBytes);
            return;
        }
        if (global.storage == spv::StorageClassPushConstant && firstPushBlock_ == nullptr)
            firstPushBlock_ = global.type;
        if (global.storage == spv::StorageClassWorkgroup)
            allSharedBytes_ = global.type->sharedEndAfter(allSharedBytes_);

        const Notes& notes = annotations_.of(op[1]);
        const std::optional<Variable::Kind> kind = variableKind(global.storage);
        if (kind && !notes.builtIn && !annotations_.ofMember(global.type->id, 0).builtIn) {
            global.variable = result_.variables.size();
            result_.variables.push_back(
                {*kind, notes.name, "", notes.location, notes.component, notes.set, notes.binding});
            types_.describe(*global.type, result_.variables.back());
        }
        globals_.define(op[1], global);
    }

    static std::optional<Variable::Kind> variableKind(std::uint32_t storage) {
        switch (storage) {
        case spv::StorageClassInput: return Variable::Kind::Input;
        case spv::StorageClassOutput: return Variable::Kind::Output;
        case spv::StorageClassUniformConstant:
        case spv::StorageClassUniform:
        case spv::StorageClassStorageBuffer: return Variable::Kind::OtherDescriptor;
        default: return std::nullopt;
        }
    }

    /// Before SPIR-V 1.4 an entry point does not list its push block, so the code has to tell.
    void readCode(const Instruction& op) {
        switch (op.opcode) {
        case spv::OpFunction: function_ = op[1]; break;
        case spv::OpFunctionEnd: functions_[std::exchange(function_, 0)].complete = true; break;
        case spv::OpFunctionCall:
            called_.push_back(op[2]);
            functions_[op[2]].callers.push_back(function_);
            for (const std::uint32_t argument : op.from(3)) noteUse(argument);
            break;
        case spv::OpCopyMemory: noteUse(op[1]); break;
        case spv::OpLoad:
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
        case spv::OpPtrAccessChain:
        case spv::OpCopyObject: noteUse(op[2]); break;
        default: break;
        }
    }

    void noteUse(std::uint32_t id) {
        const Global* global = globals_.find(id);
        if (global == nullptr || global->storage != spv::StorageClassPushConstant) return;
        if (std::exchange(functions_[function_].pushBlock, global->type) == nullptr)
            pushUsers_.push_back(function_);
    }

    /// From callee to caller, so that each function is visited once, however many entry points.
    void passPushBlocksToCallers() {
        while (!pushUsers_.empty()) {
            const Function& callee = functions_[pushUsers_.back()];
            pushUsers_.pop_back();
            for (const std::uint32_t caller : callee.callers) {
                if (functions_[caller].pushBlock != nullptr) continue;
                functions_[caller].pushBlock = callee.pushBlock;
                pushUsers_.push_back(caller);
            }
        }
    }

    void requireComplete(std::uint32_t function) {
        if (!functions_[function].complete)
            throw Error("damaged SPIR-V: function {} is missing; is the module cut short?",
                        function);
    }

    std::optional<Workgroup> workgroupOf(const Function& function) const {
        if (!workgroupSizeBuiltIn_ && !function.localSize) return std::nullopt;
        Workgroup workgroup;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Value* value = nullptr;
            if (workgroupSizeBuiltIn_) { // it overrides the execution mode
                const Value* vector = constants_.valueOf(*workgroupSizeBuiltIn_);
                value = vector != nullptr ? vector->part(axis) : nullptr;
            } else if (const auto& mode = function.localSize;
                       mode && (*mode)[1] == spv::ExecutionModeLocalSizeId) {
                value = constants_.valueOf((*mode)[2 + axis]);
            } else if (mode) {
                workgroup.size[axis] = (*mode)[2 + axis];
                continue;
            }
            if (value == nullptr)
                throw Error("the workgroup size cannot be worked out; does it divide by zero?");
            workgroup.size[axis] = static_cast<std::uint32_t>(value->bits);
            workgroup.constantIds[axis] = value->specId;
        }
        return workgroup;
    }

    EntryPoint entryPointOf(const Instruction& op) {
        requireComplete(op[1]);
        const Function& function = functions_[op[1]];
        const bool alone = entryPoints_.size() == 1;
        EntryPoint entry;
        entry.name = op.text(2);
        entry.largestLocalBytes = largestLocalBytes_;
        entry.stage = stageOfExecutionModel(op[0]);
        if (entry.stage == Stage::Compute || entry.stage == Stage::Task ||
            entry.stage == Stage::Mesh) {
            entry.workgroup = workgroupOf(function);
        }
        const Type* pushBlock = function.pushBlock;
        for (const std::uint32_t id : op.from(3 + entry.name.size() / 4)) {
            const Global* global = globals_.find(id);
            if (global == nullptr) continue;
            if (global->storage == spv::StorageClassPushConstant && pushBlock == nullptr)
                pushBlock = global->type;
            if (global->storage == spv::StorageClassWorkgroup)
                entry.sharedBytes = global->type->sharedEndAfter(entry.sharedBytes);
            if (global->variable) entry.variables.push_back(*global->variable);
        }
        if (alone) entry.sharedBytes = allSharedBytes_;
        if (alone && pushBlock == nullptr) pushBlock = firstPushBlock_;
        if (pushBlock != nullptr) entry.pushBlock = types_.blockOf(*pushBlock);
        return entry;
    }

    Annotations annotations_;
    Evaluator constants_;
    TypeTable types_{annotations_, constants_};
    IdMap<Global> globals_;
    IdMap<Function> functions_;
    std::vector<Instruction> entryPoints_;
    std::map<std::uint32_t, SpecConstant> specConstants_;
    std::vector<std::uint32_t> called_;
    std::vector<std::uint32_t> pushUsers_;
    std::optional<std::uint32_t> workgroupSizeBuiltIn_;
    const Type* firstPushBlock_ = nullptr;
    std::uint64_t allSharedBytes_ = 0;
    std::uint64_t largestLocalBytes_ = 0;
    std::uint32_t function_ = 0;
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
