// What is known of a valid module's ids before it runs, whatever it is specialized with.
#pragma once

#include "edit/editor.hpp"
#include "spirv/evaluator.hpp"

#include <set>

namespace vkconst {

/// Shown the instructions in the module's order.
class KnownValues {
public:
    using Value = vkmini::reader::Value;

    struct Shape {
        vkmini::Scalar scalar = {};
        std::uint32_t count = 0;         ///< 1 for a scalar, more for a vector, else 0
        std::uint32_t componentType = 0; ///< of a vector
    };

    explicit KnownValues(const Editor& module);

    void readGlobal(const Op& op);
    void readCode(const Op& op);
    /// Undoes readCode.
    void forget(const Op& op);
    void assume(std::uint32_t id, const Value* value) { evaluator_.assume(id, value); }

    /// Null if it is not known. A composite may be known in part.
    const Value* valueOf(std::uint32_t id) const { return evaluator_.valueOf(id); }
    /// Null for a type whose values are not followed, such as a pointer or a cooperative matrix.
    const Shape* shapeOf(std::uint32_t type) const { return shapes_.find(type); }
    /// The value of a bool that is not a vector, if it is known.
    std::optional<bool> conditionOf(std::uint32_t id) const;

private:
    void readType(const Op& op);
    const Value* resultOf(const Op& op, const Shape& shape);
    const Value* operate(spv::Op operation, const Shape& shape, const Words& operands);
    const Value* commonValue(const Op& phi) const;
    const Value* standardFunction(const Op& op, const Shape& shape);

    static inline const vkmini::ConstantBits kNoValues;
    vkmini::reader::Evaluator evaluator_{kNoValues};
    vkmini::reader::IdMap<Shape> shapes_;
    std::set<std::uint32_t> standardImports_;
};

} // namespace vkconst
