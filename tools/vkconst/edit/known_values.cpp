#include "edit/known_values.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace vkconst {
namespace {

/// All of these start with a result type and a result id.
bool computesFromOperands(spv::Op opcode) {
    return (opcode >= spv::OpVectorShuffle && opcode <= spv::OpCopyObject) ||
           (opcode >= spv::OpConvertFToU && opcode <= spv::OpBitCount) || opcode == spv::OpPhi ||
           opcode == spv::OpExtInst;
}

} // namespace

KnownValues::KnownValues(const Editor& module) {
    for (const Op& op : module.preamble) {
        if (op.opcode == spv::OpExtInstImport && instructionOf(op).text(1) == "GLSL.std.450")
            standardImports_.insert(op.operands[0]);
    }
}

void KnownValues::readType(const Op& op) {
    using enum vkmini::Scalar::Kind;
    const Operands& in = op.operands;
    switch (op.opcode) {
    case spv::OpTypeBool: shapes_[in[0]] = {{Bool, 32}, 1}; break;
    case spv::OpTypeInt: shapes_[in[0]] = {{in[2] != 0 ? Int : Uint, in[1]}, 1}; break;
    case spv::OpTypeFloat:
        // A third operand names an encoding other than IEEE 754.
        if (in.size() == 2) shapes_[in[0]] = {{Float, in[1]}, 1};
        break;
    case spv::OpTypeVector:
        if (const Shape* part = shapeOf(in[1])) shapes_[in[0]] = {part->scalar, in[2], in[1]};
        break;
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
    case spv::OpTypeStruct: shapes_[in[0]] = {}; break;
    default: break;
    }
}

void KnownValues::readGlobal(const Op& op) {
    switch (op.opcode) {
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
    case spv::OpConstant:
    case spv::OpConstantComposite:
    case spv::OpConstantNull:
    case spv::OpSpecConstantComposite:
    case spv::OpSpecConstantOp:
        if (const Shape* shape = shapeOf(op.operands[0]))
            evaluator_.read(instructionOf(op), shape->scalar, shape->count, std::nullopt);
        break;
    default: readType(op);
    }
}

void KnownValues::readCode(const Op& op) {
    if (!computesFromOperands(op.opcode)) return;
    if (const Shape* shape = shapeOf(op.operands[0])) assume(op.operands[1], resultOf(op, *shape));
}

void KnownValues::forget(const Op& op) {
    if (computesFromOperands(op.opcode)) assume(op.operands[1], nullptr);
}

std::optional<bool> KnownValues::conditionOf(std::uint32_t id) const {
    const Value* value = valueOf(id);
    if (value == nullptr || !value->parts.empty()) return std::nullopt;
    return value->bits != 0;
}

const KnownValues::Value* KnownValues::resultOf(const Op& op, const Shape& shape) {
    if (op.opcode == spv::OpPhi) return shape.count == 1 ? commonValue(op) : nullptr;
    if (op.opcode == spv::OpExtInst) {
        const bool isStandard = standardImports_.contains(op.operands[2]);
        return isStandard && shape.count == 1 ? standardFunction(op, shape) : nullptr;
    }
    return operate(op.opcode, shape, {op.operands.begin() + 2, op.operands.end()});
}

const KnownValues::Value* KnownValues::operate(spv::Op operation, const Shape& shape,
                                               const Words& operands) {
    Op wrapped{spv::OpSpecConstantOp, {0, 0, static_cast<std::uint32_t>(operation)}};
    std::ranges::copy(operands, std::back_inserter(wrapped.operands));
    return evaluator_.operate(instructionOf(wrapped), shape.scalar, shape.count);
}

const KnownValues::Value* KnownValues::commonValue(const Op& phi) const {
    const Value* common = nullptr;
    for (std::size_t i = 2; i < phi.operands.size(); i += 2) {
        const Value* value = valueOf(phi.operands[i]);
        if (value == nullptr || (common != nullptr && value->bits != common->bits)) return nullptr;
        common = value;
    }
    return common;
}

/// The functions that only choose among their arguments, and so round nothing.
const KnownValues::Value* KnownValues::standardFunction(const Op& op, const Shape& shape) {
    constexpr std::uint32_t kUnknownId = 0;
    const auto argument = [&](std::size_t index) { return op.operands[4 + index]; };
    const auto choose = [&](spv::Op comparison, std::uint32_t a, std::uint32_t b) {
        const Value* holds = operate(comparison, {{vkmini::Scalar::Kind::Bool, 32}, 1}, {a, b});
        if (holds == nullptr) return kUnknownId;
        return holds->bits != 0 ? a : b;
    };
    const auto extreme = [&](spv::Op comparison) {
        return valueOf(choose(comparison, argument(0), argument(1)));
    };
    const auto clamp = [&](spv::Op less, spv::Op greater) {
        return valueOf(choose(less, choose(greater, argument(0), argument(1)), argument(2)));
    };
    const auto magnitude = [&](spv::Op negation) {
        const Value* value = valueOf(argument(0));
        const bool isNegative =
            value != nullptr && vkmini::signExtend(value->bits, shape.scalar.bits) < 0;
        return isNegative ? operate(negation, shape, {argument(0)}) : value;
    };
    switch (op.operands[3]) {
    case GLSLstd450UMin: return extreme(spv::OpULessThan);
    case GLSLstd450SMin: return extreme(spv::OpSLessThan);
    case GLSLstd450FMin: return extreme(spv::OpFOrdLessThanEqual);
    case GLSLstd450UMax: return extreme(spv::OpUGreaterThan);
    case GLSLstd450SMax: return extreme(spv::OpSGreaterThan);
    case GLSLstd450FMax: return extreme(spv::OpFOrdGreaterThanEqual);
    case GLSLstd450UClamp: return clamp(spv::OpULessThan, spv::OpUGreaterThan);
    case GLSLstd450SClamp: return clamp(spv::OpSLessThan, spv::OpSGreaterThan);
    case GLSLstd450FClamp: return clamp(spv::OpFOrdLessThanEqual, spv::OpFOrdGreaterThanEqual);
    case GLSLstd450SAbs: return magnitude(spv::OpSNegate);
    case GLSLstd450FAbs: return magnitude(spv::OpFNegate);
    default: return nullptr;
    }
}

} // namespace vkconst
