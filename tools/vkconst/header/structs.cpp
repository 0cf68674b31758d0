#include "header/structs.hpp"

#include "base/error.hpp"
#include "spirv/reflection.hpp"

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Dimension;
using vkmini::Member;

constexpr std::uint32_t kNoLimit = UINT32_MAX;

/// The GLSL type for a comment, without any name from the module.
std::string remarkOn(const Member& member) {
    const Member bare{.array = member.array,
                      .kind = member.kind,
                      .scalar = member.scalar,
                      .rows = member.rows,
                      .columns = member.columns};
    return bare.typeName() + (member.rowMajor ? ", by rows" : "");
}

/// Equal for two structs with the same name, members and offsets.
std::string layoutOf(const Member& holder) {
    std::string text = holder.structName;
    for (const Member& member : holder.members) {
        text += fmt::format("\n{}\n{} {} {}", member.name, member.offset, remarkOn(member),
                            vkmini::hashBytes(layoutOf(member)));
        for (const Dimension& dimension : member.dimensions())
            text += fmt::format(" {}", dimension.stride);
    }
    return text;
}

} // namespace

std::string cppType(vkmini::Scalar type) {
    using enum vkmini::Scalar::Kind;
    if (type.kind == Float && type.bits >= 32) return type.name();
    return fmt::format("std::{}int{}_t", type.kind == Int ? "" : "u", type.bits);
}

std::string staticNumber(std::string_view name, std::uint32_t value) {
    return fmt::format("    static constexpr std::uint32_t {} = {};\n", name, value);
}

void StructWriter::noteStrides(const std::vector<Member>& members) {
    for (const Member& member : members) {
        if (member.kind != Member::Kind::Struct) continue;
        if (!member.array.empty()) strides_.emplace(layoutOf(member), member.array.back().stride);
        noteStrides(member.members);
    }
}

std::uint32_t StructWriter::preferredSize(const Member& holder) const {
    std::uint32_t size = 0;
    if (const auto stride = strides_.find(layoutOf(holder)); stride != strides_.end())
        size = stride->second;
    for (const Member& member : holder.members) {
        const bool isLone = member.kind == Member::Kind::Struct && member.array.empty();
        size = std::max(size, member.offset + (isLone ? preferredSize(member) : member.size));
    }
    return size;
}

StructWriter::Field StructWriter::structField(const Member& member, std::uint32_t size) {
    const std::string key = fmt::format("{} {}", size, layoutOf(member));
    if (const auto known = written_.find(key); known != written_.end()) return known->second;
    const std::string name = types_.declare(member.structName, "Struct");
    Body body;
    addMembers(body, member.members, size);
    padTo(body, size);
    body.packed = body.packed || size % body.alignment != 0; // or C++ would add padding of its own
    finish(body, {name});
    // With the keyword, because a field may have the same name.
    return written_[key] = {"struct " + name, "", size, body.packed ? 1 : body.alignment};
}

StructWriter::Field StructWriter::fieldFor(const Member& member, std::vector<Dimension> dimensions,
                                           std::uint32_t room) {
    Field field{cppType(member.scalar), "", member.scalar.bytes(), member.scalar.bytes()};
    if (member.kind == Member::Kind::Struct) {
        const std::uint32_t least = Member{.kind = member.kind, .members = member.members}.extent();
        if (least == 0) return {};
        const std::uint32_t wanted =
            dimensions.empty() ? preferredSize(member) : dimensions.back().stride;
        field = structField(member, wanted <= room ? wanted : least);
    } else if (!dimensions.empty() && dimensions.back().stride != field.size) {
        dimensions.push_back({1, field.size});
    }
    field.remark = remarkOn(member);
    if (!dimensions.empty()) field.size = dimensions[0].length * dimensions[0].stride;
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        const std::uint32_t outer = i == 0 ? field.size : dimensions[i - 1].stride;
        if (dimensions[i].stride == 0 || outer % dimensions[i].stride != 0) { // no C++ array is so
            return {"std::uint8_t", fmt::format("[{}]", field.size), field.size, 1,
                    field.remark + ", as bytes"};
        }
        field.brackets += fmt::format("[{}]", outer / dimensions[i].stride);
    }
    return field;
}

void StructWriter::padTo(Body& body, std::uint32_t offset) {
    if (offset <= body.end) return;
    body.lines +=
        fmt::format("    std::uint8_t {}[{}] = {{}};\n",
                    body.names.declare(fmt::format("padding{}", body.end)), offset - body.end);
    body.end = offset;
}

void StructWriter::addArray(Body& body, const Member& member, const std::string& name,
                            std::vector<Dimension> dimensions, std::uint32_t offset,
                            std::uint32_t limit) {
    if (!dimensions.empty() && offset + dimensions[0].length * dimensions[0].stride > limit) {
        // The next member starts in the last element's padding, so that element stands apart.
        const std::vector<Dimension> inner(dimensions.begin() + 1, dimensions.end());
        const std::uint32_t last = offset + --dimensions[0].length * dimensions[0].stride;
        if (dimensions[0].length > 0) addArray(body, member, name, dimensions, offset, last);
        addArray(body, member, body.names.declare(name + "_last"), inner, last, limit);
        return;
    }
    const Field field = fieldFor(member, std::move(dimensions), limit - offset);
    if (field.size == 0) return;
    body.alignment = std::max(body.alignment, field.alignment);
    body.packed = body.packed || (offset - body.origin) % field.alignment != 0;
    padTo(body, offset);
    body.lines +=
        fmt::format("    {} {}{}; // {}\n", field.type, name, field.brackets, field.remark);
    body.offsets.emplace_back(name, offset);
    body.end = offset + field.size;
}

void StructWriter::addMembers(Body& body, const std::vector<Member>& members, std::uint32_t limit) {
    // A nested struct may be written in several sizes, so the total needs its own bound.
    constexpr std::size_t kMostFields = 4 * vkmini::kMaxMembers;
    fieldsWritten_ += members.size();
    if (fieldsWritten_ > kMostFields)
        throw vkmini::Error("the header would be past the limit of {} members", kMostFields);
    std::vector<std::string> names;
    for (const Member& member : members)
        names.push_back(body.names.declare(member.name, fmt::format("member{}", names.size())));
    const std::vector<std::size_t> order = inOffsetOrder(members);
    for (std::size_t i = 0; i < order.size(); ++i) {
        const Member& member = members[order[i]];
        addArray(body, member, names[order[i]], member.dimensions(), member.offset,
                 i + 1 < order.size() ? members[order[i + 1]].offset : limit);
    }
}

void StructWriter::finish(const Body& body, const StructRequest& request) {
    const std::string& name = request.name;
    const bool hasGap = !request.statics.empty() && !body.lines.empty();
    text_ += fmt::format("\n{}{}struct {} {{\n{}{}{}{}}};\n{}", request.comment,
                         body.packed ? "#pragma pack(push, 1)\n" : "", name, request.statics,
                         hasGap ? "\n" : "", body.lines, request.methods,
                         body.packed ? "#pragma pack(pop)\n" : "");
    const std::string origin = body.origin > 0 ? fmt::format("{} + ", body.origin) : "";
    for (const auto& [field, offset] : body.offsets)
        text_ +=
            fmt::format("static_assert({}offsetof({}, {}) == {});\n", origin, name, field, offset);
    if (const std::uint32_t size = body.end - body.origin; size > 0) {
        text_ += fmt::format("static_assert(sizeof({}) == {});\n", name,
                             vkmini::roundUp(size, body.packed ? 1 : body.alignment));
    }
}

std::string StructWriter::write(const StructRequest& request) {
    StructRequest whole = request;
    Body body{request.origin, request.origin};
    for (const char* taken : {"kOffset", "kSize", "kSet", "kBinding", "kCount", "ArrayElement",
                              "kArrayOffset", "kArrayStride", "record"}) {
        const std::string spaced = fmt::format(" {}", taken);
        if (request.statics.contains(spaced + ' ') || request.methods.contains(spaced + '(') ||
            (request.openEnd != nullptr && spaced.contains("Array")))
            body.names.declare(taken);
    }
    addMembers(body, request.members, request.openEnd != nullptr ? request.end : kNoLimit);
    padTo(body, request.end);
    if (request.openEnd == nullptr) {
        finish(body, whole);
        return std::exchange(text_, {});
    }

    std::vector<Dimension> one = request.openEnd->dimensions();
    one[0].length = 1;
    Field element = fieldFor(*request.openEnd, one, kNoLimit);
    if (element.size == 0)
        throw vkmini::Error("no struct can match: an array's elements are empty");
    if (element.brackets.starts_with("[1]")) element.brackets.erase(0, 3);
    whole.statics +=
        fmt::format("    using ArrayElement = {}{}; // of the {} at the end\n{}{}", element.type,
                    element.brackets, element.remark, staticNumber("kArrayOffset", request.end),
                    staticNumber("kArrayStride", one[0].stride));
    body.packed = body.packed || body.end % body.alignment != 0; // the array starts at its sizeof
    finish(body, whole);
    text_ += fmt::format("static_assert(sizeof({}::ArrayElement) == {});\n", request.name,
                         one[0].stride);
    return std::exchange(text_, {});
}

} // namespace vkconst
