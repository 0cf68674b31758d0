#include "plan/fields.hpp"

#include "plan/values.hpp"

#include <utility>

namespace vkconst {
namespace {

/// `around` is what the structs and arrays around the member have made of it so far.
void addFields(std::vector<Field>& fields, Field around, const vkmini::Member& member) {
    const auto repeat = [&](const std::vector<std::uint64_t>& steps) {
        for (const std::uint64_t base : std::exchange(around.offsets, {})) {
            for (const std::uint64_t step : steps) around.offsets.push_back(base + step);
        }
    };
    repeat({member.offset});
    for (const vkmini::Dimension& dimension : member.array) {
        std::vector<std::uint64_t> steps;
        for (std::uint64_t i = 0; i < dimension.length; ++i) steps.push_back(i * dimension.stride);
        repeat(steps);
        around.path += "[]";
    }
    for (std::size_t i = 0; i < member.members.size(); ++i) {
        Field inner = around;
        inner.path += '.' + labelOf(member.members[i], i);
        addFields(fields, inner, member.members[i]);
    }
    if (member.kind == vkmini::Member::Kind::Struct) return;
    around.member = member;
    around.member.offset = 0;
    around.member.array.clear();
    std::vector<std::uint64_t> steps;
    forEachNumber(around.member, [&](const Slot& slot) { steps.push_back(slot.offset); });
    repeat(steps);
    if (around.size() > 0) fields.push_back(std::move(around));
}

} // namespace

std::vector<Field> fieldsOf(const vkmini::Block& block, std::uint64_t size) {
    std::vector<Field> fields;
    for (std::uint32_t i = 0; i < block.members.size(); ++i) {
        const vkmini::Member& member = block.members[i];
        if (member.array.empty()) {
            addFields(fields, {labelOf(member, i), {}, {0}, 0, 1, i}, member);
            continue;
        }
        const vkmini::Member element = elementOf(member);
        const std::uint64_t stride = std::max(element.size, 1U);
        const std::uint64_t firstEnd = std::uint64_t{member.offset} + element.extent();
        std::uint64_t count = size < firstEnd ? 0 : (size - firstEnd) / stride + 1;
        if (&member != block.openEnd())
            count = std::min<std::uint64_t>(count, member.array[0].length);
        addFields(fields, {labelOf(member, i) + "[]", {}, {member.offset}, stride, count, i},
                  element);
    }
    return fields;
}

vkmini::Block arrayOf(const std::string& name, vkmini::Scalar type, std::uint32_t count,
                      std::uint32_t stride) {
    return {"", 0, 0, {{.name = name, .array = {{0, stride}}, .scalar = type, .rows = count}}, ""};
}

} // namespace vkconst
