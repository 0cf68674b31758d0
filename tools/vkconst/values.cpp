#include "values.hpp"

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

/// What the text is, leaning towards `type`: for a float, "1" is a real number.
vkmini::Number parseValue(Scalar type, std::string_view text) {
    text = trimmed(text);
    if (text == "true" || text == "false") return text == "true";
    if (type.kind != Scalar::Kind::Float) {
        if (const auto value = vkmini::parseNumber<std::int64_t>(text)) return *value;
        if (const auto value = vkmini::parseNumber<std::uint64_t>(text)) return *value;
    }
    const bool allDigits =
        !text.empty() &&
        text.find_first_not_of("0123456789", text[0] == '-' ? 1 : 0) == std::string_view::npos;
    if (allDigits && type.kind != Scalar::Kind::Float)
        throw Error("{} is outside the range of {}", text, type.name());
    if (const auto value = vkmini::parseNumber<double>(text)) return *value;
    throw Error("'{}' cannot be read as {}", printable(text), type.name());
}

/// One scalar of a block.
struct Leaf {
    std::string path;             ///< such as "items[2].color"
    std::optional<int> component; ///< of the vector at that path
    Scalar type;
    std::uint32_t offset;
    std::size_t member;
    bool given = false;

    bool isPartOf(const std::string& name) const {
        if (path == name || path.starts_with(name + '.') || path.starts_with(name + '['))
            return true;
        return component && (name == fmt::format("{}[{}]", path, *component) ||
                             name == fmt::format("{}.{}", path, "xyzw"[*component]) ||
                             name == fmt::format("{}.{}", path, "rgba"[*component]));
    }
};

/// In the order of GLSL's constructors: a matrix goes column by column, however it is stored.
void addLeaves(std::vector<Leaf>& leaves, const Member& member, std::size_t rank, Leaf at) {
    if (rank < member.array.size()) {
        for (std::uint32_t i = 0; i < member.array[rank].length; ++i) {
            addLeaves(leaves, member, rank + 1,
                      {fmt::format("{}[{}]", at.path, i),
                       {},
                       {},
                       at.offset + i * member.array[rank].stride,
                       at.member});
        }
    } else if (member.kind == Member::Kind::Struct) {
        for (std::size_t i = 0; i < member.members.size(); ++i) {
            const Member& inner = member.members[i];
            addLeaves(
                leaves, inner, 0,
                {at.path + '.' + labelOf(inner, i), {}, {}, at.offset + inner.offset, at.member});
        }
    } else {
        const std::uint32_t bytes = member.scalar.bytes();
        for (std::uint32_t column = 0; column < member.columns; ++column) {
            for (std::uint32_t row = 0; row < member.rows; ++row) {
                const std::uint32_t within = member.rowMajor
                                                 ? row * member.matrixStride + column * bytes
                                                 : column * member.matrixStride + row * bytes;
                leaves.push_back(
                    {member.columns > 1 ? fmt::format("{}[{}]", at.path, column) : at.path,
                     member.rows > 1 ? std::optional<int>(row) : std::nullopt, member.scalar,
                     at.offset + within, at.member});
            }
        }
    }
}

std::string declarations(const std::vector<Member>& members) {
    std::vector<std::string> items;
    for (const Member& member : members) {
        const std::string inside =
            member.members.empty() ? "" : " { " + declarations(member.members) + " }";
        items.push_back(fmt::format("{} {}{}", printable(member.typeName()),
                                    labelOf(member, items.size()), inside));
    }
    return items.empty() ? "no push constants" : fmt::format("{}", fmt::join(items, ", "));
}

void assign(std::vector<Leaf>& leaves, const Assignment& assignment, vkmini::Bytes& bytes) {
    std::vector<Leaf*> chosen;
    for (Leaf& leaf : leaves) {
        if (leaf.isPartOf(assignment.name)) chosen.push_back(&leaf);
    }
    const std::vector<std::string_view> texts = vkmini::split(assignment.value, ',');
    if (chosen.empty()) throw Error("there is no such member or element");
    if (chosen.size() != texts.size())
        throw Error("it takes {} value(s), not {}", chosen.size(), texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
        Leaf& leaf = *chosen[i];
        const vkmini::Number value = parseValue(leaf.type, texts[i]);
        // The module records a bool member as a uint.
        const bool asBool = std::holds_alternative<bool>(value.value) &&
                            leaf.type == Scalar{Scalar::Kind::Uint, 32};
        const std::uint64_t bits =
            encodeNumber(asBool ? Scalar{Scalar::Kind::Bool} : leaf.type, value);
        bytes.replace(leaf.offset, leaf.type.bytes(),
                      vkmini::bytesOfValue(bits).substr(0, leaf.type.bytes()));
        leaf.given = true;
    }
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

PackedBlock packBlock(const vkmini::Block& block, const std::vector<Assignment>& values) {
    std::vector<Leaf> leaves;
    for (std::size_t i = 0; i < block.members.size(); ++i) {
        addLeaves(leaves, block.members[i], 0,
                  {labelOf(block.members[i], i), {}, {}, block.members[i].offset, i});
    }
    PackedBlock packed{vkmini::Bytes(block.rangeEnd(), '\0'), {}};
    for (const Assignment& assignment : values) {
        try {
            assign(leaves, assignment, packed.bytes);
        } catch (const Error& error) {
            throw Error("cannot push {}: {}.\nThe shader has: {}", assignment.name, error.what(),
                        declarations(block.members));
        }
    }
    std::vector<std::array<bool, 2>> seen(block.members.size()); // a leaf not given, a leaf given
    for (const Leaf& leaf : leaves) seen[leaf.member][leaf.given ? 1 : 0] = true;
    for (std::size_t i = 0; i < seen.size(); ++i) {
        if (seen[i][0])
            packed.notGiven.push_back((seen[i][1] ? "the rest of " : "") +
                                      labelOf(block.members[i], i));
    }
    return packed;
}

} // namespace vkconst
