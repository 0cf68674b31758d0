// The values of a module's constants, OpSpecConstantOp included. Part of reflect().
#pragma once

#include "annotations.hpp"

#include <deque>

namespace vkmini::reader {

struct Value {
    Scalar type;
    std::uint64_t bits = 0;
    std::vector<const Value*> parts = {}; ///< of a composite; null where a part is not known
    std::optional<std::uint32_t> specId = {};
    ConstantIds follows = {}; ///< the specialization constants that a scalar follows from
    bool isNull = false;      ///< OpConstantNull: every part is zero

    /// Null if there is no such part or it is not known.
    const Value* part(std::size_t index) const {
        if (isNull) return this;
        return index < parts.size() ? parts[index] : nullptr;
    }
};

/// Works in the module's order, so it needs no recursion and looks at each instruction once.
class Evaluator {
public:
    explicit Evaluator(const ConstantBits& values) : given_(values) {}

    /// `type` is the result's scalar or component type, and `count` its components.
    void read(const Instruction& op, Scalar type, std::uint32_t count,
              std::optional<std::uint32_t> specId);

    /// Null if the value is not known: undefined, a division by zero, or an unknown operation.
    const Value* valueOf(std::uint32_t id) const;
    bool dividedByZero() const { return dividedByZero_; }

    /// The result of an OpSpecConstantOp, without giving it to the id. Null if it is not known.
    const Value* operate(const Instruction& op, Scalar type, std::uint32_t count);
    /// For an id in a function, whose value may differ from one look to the next.
    void assume(std::uint32_t id, const Value* value) { ids_[id] = value; }

private:
    const Value* keep(Value value) { return &values_.emplace_back(std::move(value)); }
    const Value* derive(Scalar type, std::uint64_t bits, std::span<const Value* const> from);
    const Value* construct(Scalar type, std::uint32_t count, std::span<const std::uint32_t> ids);
    const Value* anyOrAll(bool isAny, Scalar type, const Value* vector);
    const Value* componentwise(std::uint32_t operation, Scalar type, std::uint32_t count,
                               std::span<const std::uint32_t> ids);
    const Value* insert(const Value* object, const Value* composite,
                        std::span<const std::uint32_t> path);

    const ConstantBits& given_;
    std::deque<Value> values_;
    IdMap<const Value*> ids_;
    bool dividedByZero_ = false;
};

/// The bits that an OpConstant, an OpSpecConstant or one of their bool forms holds.
std::uint64_t literalBits(const Instruction& op, Scalar type);

} // namespace vkmini::reader
