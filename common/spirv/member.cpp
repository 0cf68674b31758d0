#include "member.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <algorithm>
#include <numeric>

namespace vkmini {
namespace {

std::string vectorPrefix(Scalar scalar) {
    if (scalar.kind == Scalar::Kind::Bool) return "b";
    if (scalar.kind == Scalar::Kind::Float && scalar.bits >= 32)
        return scalar.bits == 64 ? "d" : "";
    const std::string letter = scalar.name().substr(0, 1);
    return scalar.bits == 32 ? letter : letter + std::to_string(scalar.bits);
}

std::string elementName(const Member& member) {
    if (member.kind != Member::Kind::Number) {
        if (!member.structName.empty()) return member.structName;
        return member.kind == Member::Kind::Struct ? "struct" : "buffer_reference";
    }
    const std::string prefix = vectorPrefix(member.scalar);
    if (member.columns == 1) {
        return member.rows == 1 ? member.scalar.name()
                                : fmt::format("{}vec{}", prefix, member.rows);
    }
    if (member.columns == member.rows) return fmt::format("{}mat{}", prefix, member.rows);
    return fmt::format("{}mat{}x{}", prefix, member.columns, member.rows);
}

} // namespace

std::string Member::typeName() const {
    std::string text = elementName(*this);
    for (const Dimension& dimension : array)
        text += dimension.length > 0 ? fmt::format("[{}]", dimension.length) : "[]";
    return text;
}

std::vector<Dimension> Member::dimensions() const {
    std::vector<Dimension> all = array;
    if (columns > 1) all.push_back({rowMajor ? rows : columns, matrixStride});
    if (rows > 1) all.push_back({rowMajor ? columns : rows, scalar.bytes()});
    return all;
}

std::uint32_t Member::extent() const {
    if (!array.empty() && array[0].length == 0) return 0;
    std::uint32_t end = kind == Kind::Struct ? 0 : scalar.bytes();
    for (const Member& inner : members) end = std::max(end, inner.offset + inner.extent());
    for (const Dimension& dimension : dimensions())
        end += (dimension.length - 1) * dimension.stride;
    return end;
}

void Block::measure() {
    offset = members.empty() ? 0 : std::ranges::min_element(members, {}, &Member::offset)->offset;
    size = 0;
    for (const Member& member : members)
        size = std::max(size, member.offset + member.size - offset);
}

const Member* Block::openEnd() const {
    const auto last = std::ranges::max_element(members, {}, &Member::offset);
    if (last == members.end() || last->array.empty()) return nullptr;
    return last->array[0].length == 0 || !last->array[0].sizedBy.empty() ? &*last : nullptr;
}

std::string labelOf(const Member& member, std::size_t index) {
    return member.name.empty() ? fmt::format("_{}", index) : printable(member.name);
}

std::vector<std::size_t> inOffsetOrder(const std::vector<Member>& members) {
    std::vector<std::size_t> order(members.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(members[i].offset, i); });
    return order;
}

} // namespace vkmini
