#include "evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vkmini::reader {
namespace {

using MaybeBits = std::optional<std::uint64_t>;

MaybeBits divide(std::uint32_t operation, std::uint64_t a, std::uint64_t b, std::int64_t sa,
                 std::int64_t sb) {
    if (b == 0 || (sa == INT64_MIN && sb == -1)) return std::nullopt;
    switch (operation) {
    case spv::OpUDiv: return a / b;
    case spv::OpUMod: return a % b;
    case spv::OpSDiv: return sa / sb;
    case spv::OpSRem: return sa % sb;
    default: return sa % sb != 0 && (sa < 0) != (sb < 0) ? sa % sb + sb : sa % sb; // OpSMod
    }
}

MaybeBits binary(std::uint32_t operation, const Value& left, const Value& right) {
    const std::uint64_t a = left.bits;
    const std::uint64_t b = right.bits;
    const std::int64_t sa = signExtend(a, left.type.bits);
    const std::int64_t sb = signExtend(b, right.type.bits);
    const bool shiftFits = b < left.type.bits;
    switch (operation) {
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpUDiv:
    case spv::OpUMod:
    case spv::OpSDiv:
    case spv::OpSRem:
    case spv::OpSMod: return divide(operation, a, b, sa, sb);
    case spv::OpShiftLeftLogical: return shiftFits ? MaybeBits(a << b) : std::nullopt;
    case spv::OpShiftRightLogical: return shiftFits ? MaybeBits(a >> b) : std::nullopt;
    case spv::OpShiftRightArithmetic: return shiftFits ? MaybeBits(sa >> b) : std::nullopt;
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return a | b;
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return a & b;
    case spv::OpBitwiseXor: return a ^ b;
    case spv::OpIEqual:
    case spv::OpLogicalEqual: return a == b;
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual: return a != b;
    case spv::OpULessThan: return a < b;
    case spv::OpULessThanEqual: return a <= b;
    case spv::OpUGreaterThan: return a > b;
    case spv::OpUGreaterThanEqual: return a >= b;
    case spv::OpSLessThan: return sa < sb;
    case spv::OpSLessThanEqual: return sa <= sb;
    case spv::OpSGreaterThan: return sa > sb;
    case spv::OpSGreaterThanEqual: return sa >= sb;
    default: return std::nullopt;
    }
}

/// Whether every device takes the number as it is. One may flush a denormal, or assume no NaN.
bool isOrdinary(double number, Scalar type) {
    const int leastExponent = type.bits == 16 ? -14 : type.bits == 32 ? -126 : -1022;
    return number == 0 || std::abs(number) >= std::ldexp(1.0, leastExponent);
}

std::optional<double> realOf(const Value& value) {
    if (value.type.kind != Scalar::Kind::Float) return std::nullopt;
    const double number = std::get<double>(decodeNumber(value.type, value.bits).value);
    return isOrdinary(number, value.type) ? std::optional(number) : std::nullopt;
}

/// Nothing if the number would be rounded, because the device chooses the direction.
MaybeBits exactly(double number, Scalar type) {
    const double largest = type.bits == 16   ? 65504
                           : type.bits == 32 ? std::numeric_limits<float>::max()
                                             : std::numeric_limits<double>::max();
    if (type.kind != Scalar::Kind::Float || !isOrdinary(number, type) || std::abs(number) > largest)
        return std::nullopt;
    const std::uint64_t bits = encodeNumber(type, number);
    return realOf({.type = type, .bits = bits}) == number ? MaybeBits(bits) : std::nullopt;
}

MaybeBits exactSum(double a, double b, Scalar type) {
    const double sum = a + b;
    return sum - a == b && sum - b == a ? exactly(sum, type) : std::nullopt;
}

MaybeBits exactProduct(double a, double b, Scalar type) {
    // The fractions stand in for the numbers, so that the error cannot underflow to 0.
    int exponent = 0;
    const double x = std::frexp(a, &exponent);
    const double y = std::frexp(b, &exponent);
    const bool underflows = a * b == 0 && x * y != 0;
    return !underflows && std::fma(x, y, -(x * y)) == 0 ? exactly(a * b, type) : std::nullopt;
}

/// With no NaN, the ordered and the unordered comparisons agree.
MaybeBits realBinary(std::uint32_t operation, double a, double b, Scalar type) {
    switch (operation) {
    case spv::OpFAdd: return exactSum(a, b, type);
    case spv::OpFSub: return exactSum(a, -b, type);
    case spv::OpFMul: return exactProduct(a, b, type);
    case spv::OpFOrdEqual:
    case spv::OpFUnordEqual: return a == b;
    case spv::OpFOrdNotEqual:
    case spv::OpFUnordNotEqual: return a != b;
    case spv::OpFOrdLessThan:
    case spv::OpFUnordLessThan: return a < b;
    case spv::OpFOrdLessThanEqual:
    case spv::OpFUnordLessThanEqual: return a <= b;
    case spv::OpFOrdGreaterThan:
    case spv::OpFUnordGreaterThan: return a > b;
    case spv::OpFOrdGreaterThanEqual:
    case spv::OpFUnordGreaterThanEqual: return a >= b;
    default: return std::nullopt;
    }
}

MaybeBits realUnary(std::uint32_t operation, double number, Scalar type) {
    const double whole = std::trunc(number);
    const double range = std::ldexp(1.0, static_cast<int>(type.bits));
    switch (operation) {
    case spv::OpFNegate: return exactly(-number, type);
    case spv::OpFConvert: return exactly(number, type);
    case spv::OpConvertFToU:
        if (number < 0 || whole >= range) return std::nullopt;
        return static_cast<std::uint64_t>(whole);
    case spv::OpConvertFToS:
        if (whole < -range / 2 || whole >= range / 2) return std::nullopt;
        return static_cast<std::int64_t>(whole);
    default: return std::nullopt;
    }
}

MaybeBits integerAsReal(const Value& value, bool isSigned, Scalar type) {
    constexpr double kFirstGap = 0x1p53; // from here on, a double lacks some integers
    const double number = isSigned ? static_cast<double>(signExtend(value.bits, value.type.bits))
                                   : static_cast<double>(value.bits);
    return std::abs(number) < kFirstGap ? exactly(number, type) : std::nullopt;
}

/// For operands of which some are not known: false && x, and true || x.
MaybeBits shortCircuit(std::uint32_t operation, std::span<const Value* const> in) {
    if (operation != spv::OpLogicalAnd && operation != spv::OpLogicalOr) return std::nullopt;
    const bool deciding = operation == spv::OpLogicalOr;
    for (const Value* value : in) {
        if (value != nullptr && (value->bits != 0) == deciding) return deciding;
    }
    return std::nullopt;
}

MaybeBits scalarOperation(std::uint32_t operation, std::span<const Value* const> in, Scalar type) {
    if (in.size() == 3 && operation == spv::OpSelect) return in[in[0]->bits != 0 ? 1 : 2]->bits;
    if (operation == spv::OpBitcast)
        return in[0]->type.bits == type.bits ? MaybeBits(in[0]->bits) : std::nullopt;
    if (in[0]->type.kind == Scalar::Kind::Float) {
        const std::optional<double> first = realOf(*in.front());
        const std::optional<double> last = realOf(*in.back());
        if (!first || !last) return std::nullopt;
        return in.size() == 1 ? realUnary(operation, *first, type)
                              : realBinary(operation, *first, *last, type);
    }
    if (in.size() == 2) return binary(operation, *in[0], *in[1]);
    switch (operation) {
    case spv::OpSConvert: return signExtend(in[0]->bits, in[0]->type.bits);
    case spv::OpUConvert: return in[0]->bits;
    case spv::OpConvertSToF: return integerAsReal(*in[0], true, type);
    case spv::OpConvertUToF: return integerAsReal(*in[0], false, type);
    case spv::OpSNegate: return -in[0]->bits;
    case spv::OpNot: return ~in[0]->bits;
    case spv::OpLogicalNot: return in[0]->bits == 0;
    default: return std::nullopt;
    }
}

Value composite(Scalar type, std::vector<const Value*> parts) {
    return {.type = type, .parts = std::move(parts)};
}

} // namespace

std::uint64_t literalBits(const Instruction& op, Scalar type) {
    if (op.opcode == spv::OpConstantTrue || op.opcode == spv::OpSpecConstantTrue) return 1;
    if (op.opcode == spv::OpConstantFalse || op.opcode == spv::OpSpecConstantFalse) return 0;
    return type.bits == 64 ? std::uint64_t{op[3]} << 32 | op[2] : truncateBits(op[2], type.bits);
}

const Value* Evaluator::valueOf(std::uint32_t id) const {
    const Value* const* found = ids_.find(id);
    return found != nullptr ? *found : nullptr;
}

const Value* Evaluator::derive(Scalar type, std::uint64_t bits,
                               std::span<const Value* const> from) {
    constexpr std::size_t kMostConstants = 64; // each value has a copy, so chains must be bounded
    ConstantIds follows;
    for (const Value* value : from) {
        if (value != nullptr) follows.insert(value->follows.begin(), value->follows.end());
    }
    if (follows.size() > kMostConstants) return nullptr;
    return keep({.type = type, .bits = bits, .follows = std::move(follows)});
}

void Evaluator::read(const Instruction& op, Scalar type, std::uint32_t count,
                     std::optional<std::uint32_t> specId) {
    const Value* value = nullptr;
    if (op.opcode == spv::OpConstantNull) {
        value = keep({.type = type, .isNull = true});
    } else if (op.opcode == spv::OpConstantComposite || op.opcode == spv::OpSpecConstantComposite) {
        std::vector<const Value*> parts;
        for (const std::uint32_t id : op.from(2)) parts.push_back(valueOf(id));
        value = keep(composite(type, std::move(parts)));
    } else if (op.opcode == spv::OpSpecConstantOp) {
        value = operate(op, type, count);
    } else {
        const auto given = specId ? given_.find(*specId) : given_.end();
        const std::uint64_t bits =
            given != given_.end() ? truncateBits(given->second, type.bits) : literalBits(op, type);
        value = keep({.type = type,
                      .bits = bits,
                      .specId = specId,
                      .follows = specId ? ConstantIds{*specId} : ConstantIds{}});
    }
    ids_.define(op[1], value);
}

const Value* Evaluator::operate(const Instruction& op, Scalar type, std::uint32_t count) {
    switch (op[2]) {
    case spv::OpCompositeExtract: {
        const Value* value = valueOf(op[3]);
        for (const std::uint32_t index : op.from(4))
            value = value != nullptr ? value->part(index) : nullptr;
        // A part of a null struct has a type of its own.
        return value != nullptr && value->isNull ? keep({.type = type, .isNull = true}) : value;
    }
    case spv::OpCopyObject: return valueOf(op[3]);
    case spv::OpCompositeConstruct: return construct(type, count, op.from(3));
    case spv::OpAny:
    case spv::OpAll: return anyOrAll(op[2] == spv::OpAny, type, valueOf(op[3]));
    case spv::OpCompositeInsert: return insert(valueOf(op[3]), valueOf(op[4]), op.from(5));
    case spv::OpVectorShuffle: {
        const Value* first = valueOf(op[3]);
        const Value* second = valueOf(op[4]);
        if (first == nullptr || first->isNull) return nullptr;
        std::vector<const Value*> parts;
        for (const std::uint32_t index : op.from(5)) {
            const std::size_t split = first->parts.size();
            const Value* source = index < split ? first : second;
            parts.push_back(source != nullptr ? source->part(index < split ? index : index - split)
                                              : nullptr);
        }
        return keep(composite(type, std::move(parts)));
    }
    case spv::OpSelect:
        // The side not taken may be undefined, as in N > 0 ? 8 / N : 1.
        if (const Value* condition = valueOf(op[3]); count == 1 && condition != nullptr) {
            const Value* chosen = valueOf(op[condition->bits != 0 ? 4 : 5]);
            if (chosen == nullptr) return nullptr;
            const Value* other = valueOf(op[condition->bits != 0 ? 5 : 4]);
            return derive(type, chosen->bits, std::array{condition, chosen, other});
        }
        [[fallthrough]];
    default: return componentwise(op[2], type, count, op.from(3, 1));
    }
}

const Value* Evaluator::construct(Scalar type, std::uint32_t count,
                                  std::span<const std::uint32_t> ids) {
    const bool isVector = count > 1;
    std::vector<const Value*> parts;
    for (const std::uint32_t id : ids) {
        const Value* value = valueOf(id);
        if (isVector && value != nullptr && !value->parts.empty()) {
            if (value->parts.size() > count) return nullptr;
            parts.insert(parts.end(), value->parts.begin(), value->parts.end());
        } else {
            parts.push_back(value);
        }
    }
    // A vector that is null or not known was taken for one component, which misplaces the rest.
    if (isVector && parts.size() != count) return nullptr;
    return keep(composite(type, std::move(parts)));
}

const Value* Evaluator::anyOrAll(bool isAny, Scalar type, const Value* vector) {
    constexpr std::size_t kMostComponents = 4;
    if (vector == nullptr || vector->parts.size() > kMostComponents) return nullptr;
    if (vector->isNull) return derive(type, 0, {});
    const auto& parts = vector->parts;
    if (const MaybeBits bits = shortCircuit(isAny ? spv::OpLogicalOr : spv::OpLogicalAnd, parts))
        return derive(type, *bits, parts);
    return std::ranges::count(parts, nullptr) == 0 ? derive(type, isAny ? 0 : 1, parts) : nullptr;
}

const Value* Evaluator::insert(const Value* object, const Value* composite,
                               std::span<const std::uint32_t> path) {
    // Inserting copies, so only vectors and the like are followed: a large array would cost its
    // length at every insert.
    constexpr std::size_t kMostParts = 16;
    if (path.size() != 1 || composite == nullptr || composite->parts.size() > kMostParts ||
        path[0] >= composite->parts.size()) {
        return nullptr;
    }
    std::vector<const Value*> parts = composite->parts;
    parts[path[0]] = object;
    return keep(reader::composite(composite->type, std::move(parts)));
}

const Value* Evaluator::componentwise(std::uint32_t operation, Scalar type, std::uint32_t count,
                                      std::span<const std::uint32_t> ids) {
    if (count == 0 || ids.size() > 3) return nullptr;
    std::vector<const Value*> results;
    for (std::uint32_t component = 0; component < count; ++component) {
        std::vector<const Value*> in;
        for (const std::uint32_t id : ids) {
            const Value* value = valueOf(id);
            in.push_back(value != nullptr && !value->parts.empty() ? value->part(component)
                                                                   : value);
        }
        const bool allKnown = std::ranges::count(in, nullptr) == 0;
        const MaybeBits bits =
            allKnown ? scalarOperation(operation, in, type) : shortCircuit(operation, in);
        const bool divides = operation == spv::OpUDiv || operation == spv::OpSDiv ||
                             (operation >= spv::OpUMod && operation <= spv::OpSMod);
        dividedByZero_ = dividedByZero_ || (allKnown && !bits && divides);
        if (!bits) return nullptr;
        results.push_back(derive(type, truncateBits(*bits, type.bits), in));
    }
    return count == 1 ? results[0] : keep(composite(type, std::move(results)));
}

} // namespace vkmini::reader
