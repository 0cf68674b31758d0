#include "type_table.hpp"

#include "../base/text.hpp"

#include <algorithm>
#include <bit>

namespace vkmini::reader {
namespace {

/// Sizes stop growing here, far past any limit, so that no sum or product of them overflows.
std::uint64_t capped(std::uint64_t bytes) {
    return std::min<std::uint64_t>(bytes, UINT32_MAX);
}

std::string nameOrIndex(const Notes& notes, std::size_t index) {
    return labelOf({.name = notes.name}, index);
}

void readScalar(Type& type) {
    using enum Scalar::Kind;
    const Instruction& op = type.op;
    if (type.is(spv::OpTypeBool)) {
        type.scalar = {Bool, 32};
    } else if (type.is(spv::OpTypeInt)) {
        type.scalar = {op[2] != 0 ? Int : Uint, op[1]};
    } else {
        // A third operand names an encoding other than IEEE 754; those are given as their bits.
        type.scalar = {op.operands.size() > 2 ? Uint : Float, op[1]};
    }
    const std::uint32_t bits = type.scalar.bits;
    if (bits != 16 && bits != 32 && bits != 64 && (bits != 8 || type.scalar.kind == Float)) {
        throw Error("damaged SPIR-V: a number of {} bits", bits);
    }
    type.rows = 1;
}

} // namespace

std::uint64_t Type::std430EndAfter(std::uint64_t offset) const {
    return capped(roundUp(offset, std430Alignment) + std430Bytes);
}

const Type& TypeTable::typeOf(std::uint32_t id) const {
    const Type* type = types_.find(id);
    return type != nullptr ? *type : unknown_;
}

void TypeTable::read(const Instruction& op) {
    const bool known = (op.opcode >= spv::OpTypeBool && op.opcode <= spv::OpTypePointer) ||
                       op.opcode == spv::OpTypeForwardPointer ||
                       op.opcode == spv::OpTypeAccelerationStructureKHR;
    if (!known) return;
    Type type{op[0], op};
    if (type.is(spv::OpTypeBool) || type.is(spv::OpTypeInt) || type.is(spv::OpTypeFloat)) {
        readScalar(type);
    } else if (type.is(spv::OpTypeVector) || type.is(spv::OpTypeMatrix)) {
        const Type& part = typeOf(op[1]);
        const bool isVector = type.is(spv::OpTypeVector);
        if ((isVector ? part.rows != 1 : !part.is(spv::OpTypeVector)) || op[2] < 2 || op[2] > 4) {
            return; // not one of Vulkan's; it matters only if a block has it
        }
        type.scalar = part.scalar;
        type.rows = isVector ? op[2] : part.rows;
        type.columns = isVector ? 1 : op[2];
    } else if (type.is(spv::OpTypeArray) || type.is(spv::OpTypeRuntimeArray)) {
        readArray(type);
    } else if (type.is(spv::OpTypeStruct)) {
        readStruct(type);
    } else if (type.isBufferReference()) {
        type.scalar = {Scalar::Kind::Uint, 64};
        type.packedBytes = type.std430Bytes = type.std430Alignment = 8;
    }
    if (type.rows > 0) {
        type.packedBytes = std::uint64_t{type.rows} * type.columns * type.scalar.bytes();
        type.std430Alignment = std::uint64_t{std::bit_ceil(type.rows)} * type.scalar.bytes();
        type.std430Bytes =
            type.columns > 1 ? type.columns * type.std430Alignment : type.packedBytes;
    }
    if (type.depth > kMaxTypeNesting)
        throw Error("types are nested past the limit of {} levels", kMaxTypeNesting);

    // A pointer is a leaf here, so completing a forward declaration cannot make a cycle.
    if (type.is(spv::OpTypePointer) && typeOf(type.id).is(spv::OpTypeForwardPointer)) {
        types_[op[0]] = std::move(type);
    } else {
        types_.define(op[0], std::move(type));
    }
}

void TypeTable::readArray(Type& type) {
    const Type& element = typeOf(type.op[1]);
    type.element = &element;
    type.depth = element.depth + 1;
    type.specializable = element.specializable;
    type.problem = element.problem;

    const std::uint32_t stride = annotations_.of(type.id).arrayStride.value_or(UINT32_MAX);
    if (type.problem == nullptr && element.specializable && extentOf(element, {}) > stride) {
        noteProblem(
            type,
            fmt::format(
                "the elements of an array would overlap: they grow to {} bytes, and their stride "
                "stays {}",
                extentOf(element, {}), stride));
    }
    const Value* length = type.is(spv::OpTypeArray) ? constants_.valueOf(type.op[2]) : nullptr;
    if (length == nullptr) {
        if (type.problem == nullptr && type.is(spv::OpTypeArray) && constants_.dividedByZero())
            noteProblem(type, "an array's length would divide by zero");
        return;
    }
    type.sizedBy = length->follows;
    const bool negative =
        length->type.kind == Scalar::Kind::Int && signExtend(length->bits, length->type.bits) < 0;
    if (negative || length->bits == 0 || length->bits > UINT32_MAX) {
        if (type.problem == nullptr)
            noteProblem(type, fmt::format("an array would have {} elements",
                                          numberText(length->type, length->bits)));
        return;
    }
    type.length = static_cast<std::uint32_t>(length->bits);
    type.packedBytes = capped(length->bits * element.packedBytes);
    type.std430Alignment = element.std430Alignment;
    type.std430Bytes =
        capped(length->bits * capped(roundUp(element.std430Bytes, element.std430Alignment)));
    type.specializable = type.specializable || !type.sizedBy.empty();
}

void TypeTable::readStruct(Type& type) {
    type.isBlock = annotations_.of(type.id).block;
    std::vector<std::pair<std::uint32_t, std::size_t>> byOffset;
    for (const std::uint32_t id : type.op.from(1)) {
        const Type& member = typeOf(id);
        if (const auto offset = annotations_.ofMember(type.id, type.members.size()).offset) {
            byOffset.emplace_back(*offset, type.members.size());
        }
        type.members.push_back(&member);
        if (type.problem == nullptr) type.problem = member.problem;
        type.depth = std::max(type.depth, member.depth + 1);
        type.packedBytes = capped(type.packedBytes + member.packedBytes);
        type.std430Alignment = std::max(type.std430Alignment, member.std430Alignment);
        type.std430Bytes = member.std430EndAfter(type.std430Bytes);
        type.specializable = type.specializable || member.specializable;
    }
    type.std430Bytes = capped(roundUp(type.std430Bytes, type.std430Alignment));
    std::ranges::sort(byOffset);
    for (std::size_t i = 0; i < byOffset.size(); ++i) {
        const auto [offset, index] = byOffset[i];
        const Notes& notes = annotations_.ofMember(type.id, index);
        const std::uint64_t end = capped(offset + extentOf(*type.members[index], notes));
        type.structExtent = std::max(type.structExtent, end);
        if (type.problem == nullptr && type.members[index]->specializable &&
            i + 1 < byOffset.size() && end > byOffset[i + 1].first) {
            const auto [nextOffset, next] = byOffset[i + 1];
            noteProblem(
                type,
                fmt::format(
                    "'{}' would end at byte {} and overlap '{}' at byte {}, since offsets are "
                    "fixed when the GLSL is compiled; put the array last, or give it a fixed "
                    "length",
                    nameOrIndex(notes, index), end,
                    nameOrIndex(annotations_.ofMember(type.id, next), next), nextOffset));
        }
    }
}

std::uint64_t TypeTable::extentOf(const Type& type, const Notes& member) const {
    if (type.element != nullptr) {
        const std::uint64_t stride = annotations_.of(type.id).arrayStride.value_or(0);
        return capped(capped((type.length.value_or(1) - 1) * stride) +
                      extentOf(*type.element, member));
    }
    if (type.is(spv::OpTypeStruct)) return type.structExtent;
    if (type.columns == 1) return type.packedBytes;
    const std::uint64_t vectors = member.rowMajor ? type.rows : type.columns;
    return capped((vectors - 1) * member.matrixStride.value_or(0) + type.packedBytes / vectors);
}

} // namespace vkmini::reader
