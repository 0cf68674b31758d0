#include "plan/values.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Error;
using vkmini::Member;
using vkmini::printable;
using vkmini::Scalar;

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Removes the first of these suffixes that `text` has.
bool takeSuffix(std::string_view& text, std::initializer_list<std::string_view> suffixes) {
    const auto* found =
        std::ranges::find_if(suffixes, [&](auto suffix) { return text.ends_with(suffix); });
    if (found != suffixes.end()) text.remove_suffix(found->size());
    return found != suffixes.end();
}

/// An integer as GLSL writes it, in lower case and with no sign; nothing if `text` is something
/// else.
std::optional<vkmini::Number> parseInteger(Scalar type, std::string_view text, bool negative) {
    const bool hex = text.starts_with("0x");
    if (hex) text.remove_prefix(2);
    takeSuffix(text, {"ul", "us", "u", "l", "s"});
    if (text.empty() ||
        text.find_first_not_of(hex ? "0123456789abcdef" : "0123456789") != text.npos)
        return std::nullopt;
    std::uint64_t size = 0;
    const bool fits =
        std::from_chars(text.data(), text.data() + text.size(), size, hex ? 16 : 10).ec ==
        std::errc{};
    if (!hex && text[0] == '0' && size >= 8)
        throw Error("{} is octal in GLSL and decimal elsewhere; leave out the first zero", text);
    if (type.kind == Scalar::Kind::Float) {
        const double value =
            fits ? static_cast<double>(size) : vkmini::parseNumber<double>(text).value_or(0);
        if (fits || (!hex && value != 0)) return negative ? -value : value;
    }
    if (!fits || (negative && size > std::uint64_t{1} << 63))
        throw Error("{}{} is outside the range of {}", negative ? "-" : "", text, type.name());
    if (negative) return static_cast<std::int64_t>(-size);
    // As in GLSL, 0xFFFFFFFF gives an int its bits.
    if (hex && type.kind == Scalar::Kind::Int && size == vkmini::truncateBits(size, type.bits))
        return vkmini::signExtend(size, type.bits);
    return size;
}

/// What the text is, leaning towards `type`: for a float, "1" is a real number.
vkmini::Number parseValue(Scalar type, std::string_view original) {
    const std::string lower = vkmini::lowercase(std::string(trimmed(original)));
    std::string_view text = lower;
    if (text == "true" || text == "false") return text == "true";
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    if (const auto integer = parseInteger(type, text, negative)) return *integer;
    if (text != "inf") takeSuffix(text, {"lf", "hf", "f"});
    if (const auto real = vkmini::parseNumber<double>(text); real && !text.starts_with('-'))
        return negative ? -*real : *real;
    throw Error("'{}' cannot be read as {}", printable(trimmed(original)), type.name());
}

/// A member, or a part of one.
struct Part {
    const Member* member = nullptr;
    std::size_t rank = 0; ///< how many of its array's dimensions are already chosen
    std::uint64_t offset = 0;
    std::optional<std::uint32_t> column = {};
    std::optional<std::uint32_t> row = {};

    bool isOpen() const { return rank < member->array.size() && member->array[rank].length == 0; }
};

std::optional<Part> memberNamed(const std::vector<Member>& members, std::string_view name,
                                std::uint64_t base) {
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (labelOf(members[i], i) == name) return Part{&members[i], 0, base + members[i].offset};
    }
    return std::nullopt;
}

std::optional<Part> indexed(Part part, std::uint32_t index) {
    const Member& member = *part.member;
    if (part.rank < member.array.size()) {
        if (!part.isOpen() && index >= member.array[part.rank].length) return std::nullopt;
        part.offset += std::uint64_t{index} * member.array[part.rank++].stride;
    } else if (member.columns > 1 && !part.column && index < member.columns) {
        part.column = index;
    } else if (member.rows > 1 && (member.columns == 1 || part.column) && !part.row &&
               index < member.rows) {
        part.row = index;
    } else {
        return std::nullopt;
    }
    return part;
}

std::optional<Part> dotted(const Part& part, std::string_view name) {
    if (part.rank < part.member->array.size()) return std::nullopt;
    if (part.member->kind == Member::Kind::Struct)
        return memberNamed(part.member->members, name, part.offset);
    const std::size_t letter =
        name.size() == 1 ? std::string_view("xyzwrgba").find(name) : name.npos;
    if (letter == name.npos || (part.member->columns > 1 && !part.column)) return std::nullopt;
    return indexed(part, letter % 4);
}

/// From a path such as "items[2].color.g".
std::optional<Part> partAt(const vkmini::Block& block, std::string_view path) {
    const auto takeName = [&] {
        const std::string_view name = path.substr(0, path.find_first_of(".["));
        path.remove_prefix(name.size());
        return name;
    };
    std::optional<Part> part = memberNamed(block.members, takeName(), 0);
    while (part && !path.empty()) {
        const bool isIndex = path[0] == '[';
        path.remove_prefix(1);
        std::string_view step = takeName();
        if (!isIndex) {
            part = dotted(*part, step);
            continue;
        }
        const auto index =
            takeSuffix(step, {"]"}) ? vkmini::parseNumber<std::uint32_t>(step) : std::nullopt;
        part = index ? indexed(*part, *index) : std::nullopt;
    }
    return part;
}

/// In the order of GLSL's constructors: a matrix goes column by column, however it is stored.
void visitPart(const Part& part, const std::function<void(const Slot&)>& visit) {
    const Member& member = *part.member;
    if (part.rank < member.array.size()) {
        const vkmini::Dimension& dimension = member.array[part.rank];
        for (std::uint64_t i = 0; i < dimension.length; ++i)
            visitPart({&member, part.rank + 1, part.offset + i * dimension.stride}, visit);
        return;
    }
    for (const Member& inner : member.members)
        visitPart({&inner, 0, part.offset + inner.offset}, visit);
    for (std::uint32_t column = 0; column < member.columns && member.kind != Member::Kind::Struct;
         ++column) {
        for (std::uint32_t row = 0; row < member.rows; ++row) {
            if (part.column.value_or(column) != column || part.row.value_or(row) != row) continue;
            const auto [vector, within] =
                member.rowMajor ? std::pair(row, column) : std::pair(column, row);
            const std::uint32_t offset =
                vector * member.matrixStride + within * member.scalar.bytes();
            visit({&member, part.offset + offset, column, row});
        }
    }
}

std::string listMembers(const std::vector<Member>& members) {
    std::vector<std::string> items;
    for (const Member& member : members) {
        const std::string inside =
            member.members.empty() ? "" : " { " + listMembers(member.members) + " }";
        items.push_back(fmt::format("{} {}{}", printable(member.typeName()),
                                    labelOf(member, items.size()), inside));
    }
    return items.empty() ? "nothing" : fmt::format("{}", fmt::join(items, ", "));
}

} // namespace

std::vector<Assignment> parseAssignments(const std::string& flag,
                                         const std::vector<std::string>& texts) {
    std::vector<Assignment> assignments;
    for (const std::string& text : texts) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos || equals == 0)
            throw vkmini::UsageError("{} takes NAME=VALUE, not '{}'", flag, text);
        assignments.push_back({std::string(trimmed(std::string_view(text).substr(0, equals))),
                               text.substr(equals + 1)});
    }
    return assignments;
}

vkmini::Constant parseConstant(const vkmini::Reflection& module, const std::string& name,
                               std::string_view text) {
    const auto id = vkmini::parseNumber<std::uint32_t>(name);
    vkmini::Constant constant = id ? vkmini::Constant(*id, 0) : vkmini::Constant(name, 0);
    try {
        if (const vkmini::SpecConstant* known = findConstant(module, constant.key))
            constant.value = parseValue(known->type, text);
    } catch (const Error& error) {
        throw Error("cannot set {}: {}.\nThe shader has: {}", name, error.what(),
                    listConstants(module));
    }
    resolveConstants(std::array{&module}, {constant}); // for its errors
    return constant;
}

void forEachNumber(const Member& member, const std::function<void(const Slot&)>& visit) {
    visitPart({&member, 0, member.offset}, visit);
}

Member elementOf(const Member& array) {
    Member element = array;
    element.offset = 0;
    element.size = array.array[0].stride;
    element.array.erase(element.array.begin());
    return element;
}

void store(vkmini::Bytes& bytes, std::uint64_t offset, Scalar type, std::uint64_t bits) {
    if (offset + type.bytes() > bytes.size())
        throw Error("it lies past the buffer's {} bytes", bytes.size());
    std::memcpy(&bytes[offset], &bits, type.bytes());
}

bool hasPath(const vkmini::Block& block, std::string_view path) {
    return memberNamed(block.members, path.substr(0, path.find_first_of(".[")), 0).has_value();
}

std::string membersOf(const vkmini::Block& block) {
    return listMembers(block.members);
}

std::vector<std::uint64_t> assign(const vkmini::Block& block, const Assignment& assignment,
                                  vkmini::Bytes& bytes) {
    const std::optional<Part> part = partAt(block, assignment.name);
    if (!part) throw Error("there is no such member or element");
    const std::vector<std::string_view> texts = vkmini::split(assignment.value, ',');
    std::vector<Slot> slots;
    std::size_t count = 0;
    const auto collect = [&](const Slot& slot) {
        if (++count <= texts.size()) slots.push_back(slot);
    };
    visitPart(*part, collect);
    // A run-time array takes as many elements as there are values for.
    for (std::uint32_t i = 0; part->isOpen() && count < texts.size() && i < texts.size(); ++i)
        visitPart(indexed(*part, i).value_or(*part), collect);
    if (count != texts.size()) throw Error("it takes {} value(s), not {}", count, texts.size());

    std::vector<std::uint64_t> offsets;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (slots[i].member->kind == Member::Kind::Reference)
            throw Error("it is a buffer reference; give it a --buffer");
        const Scalar type = slots[i].member->scalar;
        const vkmini::Number value = parseValue(type, texts[i]);
        // The module records a bool member as a uint.
        const bool asBool =
            std::holds_alternative<bool>(value.value) && type == Scalar{Scalar::Kind::Uint, 32};
        store(bytes, slots[i].offset, type,
              encodeNumber(asBool ? Scalar{Scalar::Kind::Bool} : type, value));
        offsets.push_back(slots[i].offset);
    }
    return offsets;
}

} // namespace vkconst
