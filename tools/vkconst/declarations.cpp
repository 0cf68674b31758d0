#include "declarations.hpp"

#include "base/error.hpp"
#include "identifiers.hpp"

#include <algorithm>
#include <cmath>

namespace vkconst {
namespace {

using vkmini::Dimension;
using vkmini::Member;
using vkmini::Scalar;

std::string cppType(Scalar type) {
    if (type.kind == Scalar::Kind::Float && type.bits >= 32) return type.name();
    return fmt::format("std::{}int{}_t", type.kind == Scalar::Kind::Int ? "" : "u", type.bits);
}

std::string cppLiteral(Scalar type, std::uint64_t bits) {
    const std::string text = numberText(type, bits);
    switch (type.kind) {
    case Scalar::Kind::Bool: return bits != 0 ? "VK_TRUE" : "VK_FALSE";
    case Scalar::Kind::Uint: return text + 'u';
    case Scalar::Kind::Int: return bits == std::uint64_t{1} << 63 ? "INT64_MIN" : text;
    default: break;
    }
    if (type.bits == 16) return fmt::format("{:#06x} /* {} */", bits, text);
    if (const double value = std::get<double>(decodeNumber(type, bits).value);
        !std::isfinite(value)) {
        return fmt::format("{}std::numeric_limits<{}>::{}()", value < 0 ? "-" : "", type.name(),
                           std::isnan(value) ? "quiet_NaN" : "infinity");
    }
    return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") +
           (type.bits == 32 ? "f" : "");
}

/// The GLSL type for a comment, without any name from the module.
std::string remarkOn(Member member) {
    member.structName.clear();
    return member.typeName() + (member.rowMajor ? ", by rows" : "");
}

/// Writes the declarations for one module.
class HeaderWriter {
public:
    std::string write(const vkmini::Reflection& module) {
        for (const char* name : {"Constants", "kMapEntries"}) types_.declare(name, {});
        std::vector<std::string> pushNames;
        for (const vkmini::EntryPoint& entry : module.entryPoints) {
            pushNames.push_back(
                types_.declare(module.entryPoints.size() == 1 ? "Push" : "Push_" + entry.name, {}));
        }
        for (std::size_t i = 0; i < pushNames.size(); ++i) {
            if (const auto& block = module.entryPoints[i].pushBlock; block && block->size > 0)
                writePush(pushNames[i], *block);
        }
        if (!module.constants.empty()) writeConstants(module.constants);
        return text_;
    }

private:
    /// One struct on its way.
    struct Body {
        std::string name;
        std::uint32_t origin = 0; ///< the shader's offset of the struct's first byte
        std::uint32_t end = 0;
        std::uint32_t alignment = 1;
        Scope fields = {};
        std::string lines = {};
        std::string asserts = {};
        bool packed = false;
    };

    static void padTo(Body& body, std::uint32_t offset) {
        if (offset <= body.end) return;
        body.lines += fmt::format("    std::uint8_t {}[{}] = {{}};\n",
                                  body.fields.declare(fmt::format("padding{}", body.end), {}),
                                  offset - body.end);
        body.end = offset;
    }

    static void addField(Body& body, const std::string& type, const std::string& name,
                         const std::string& brackets, std::uint32_t offset, std::uint32_t size,
                         const std::string& remark) {
        padTo(body, offset);
        body.lines += fmt::format("    {} {}{}; // {}\n", type, name, brackets, remark);
        body.asserts += fmt::format("static_assert({}offsetof({}, {}) == {});\n",
                                    body.origin > 0 ? fmt::format("{} + ", body.origin) : "",
                                    body.name, name, offset);
        body.end = offset + size;
    }

    /// Declares the array `dimensions` of `member`'s element at `offset`, to end by `limit`.
    void addArray(Body& body, const Member& member, const std::string& name,
                  std::vector<Dimension> dimensions, std::uint32_t offset, std::uint32_t limit) {
        const bool isStruct = member.kind == Member::Kind::Struct;
        if (!dimensions.empty() && offset + dimensions[0].length * dimensions[0].stride > limit) {
            // The next member starts in the last element's padding, so that element stands apart.
            const std::vector<Dimension> inner(dimensions.begin() + 1, dimensions.end());
            const std::uint32_t last = offset + --dimensions[0].length * dimensions[0].stride;
            if (dimensions[0].length > 0) addArray(body, member, name, dimensions, offset, last);
            addArray(body, member, body.fields.declare(name + "_last", {}), inner, last, limit);
            return;
        }
        std::uint32_t size = member.scalar.bytes();
        if (isStruct)
            size = Member{.kind = Member::Kind::Struct, .members = member.members}.extent();
        if (!dimensions.empty()) {
            if (!isStruct && dimensions.back().stride != size) dimensions.push_back({1, size});
            size = dimensions[0].length * dimensions[0].stride;
        }
        if (size == 0) return;
        std::string brackets;
        for (std::size_t i = 0; i < dimensions.size(); ++i) {
            const std::uint32_t outer = i == 0 ? size : dimensions[i - 1].stride;
            if (dimensions[i].stride == 0 ||
                outer % dimensions[i].stride != 0) { // no C++ array has such strides
                addField(body, "std::uint8_t", name, fmt::format("[{}]", size), offset, size,
                         remarkOn(member) + ", as bytes");
                return;
            }
            brackets += fmt::format("[{}]", outer / dimensions[i].stride);
        }
        std::uint32_t alignment = member.scalar.bytes();
        std::string type = cppType(member.scalar);
        if (isStruct) {
            Body inner{types_.declare(member.structName, "Struct")};
            addMembers(inner, member.members, dimensions.empty() ? size : dimensions.back().stride);
            finish(inner, "", "");
            type = "struct " + inner.name; // a field may have the same name
            alignment = inner.alignment;
        }
        body.alignment = std::max(body.alignment, alignment);
        body.packed = body.packed || (offset - body.origin) % alignment != 0;
        addField(body, type, name, brackets, offset, size, remarkOn(member));
    }

    void addMembers(Body& body, const std::vector<Member>& members, std::uint32_t end) {
        // Each nested struct may be written more than once, so the total needs its own bound.
        fieldsWritten_ += members.size();
        if (fieldsWritten_ > 4 * vkmini::kMaxMembers)
            throw vkmini::Error("the header would be past the limit of {} members",
                                4 * vkmini::kMaxMembers);
        std::vector<std::string> names;
        for (const Member& member : members)
            names.push_back(
                body.fields.declare(member.name, fmt::format("member{}", names.size())));
        const std::vector<std::size_t> order = inOffsetOrder(members);
        for (std::size_t i = 0; i < order.size(); ++i) {
            const Member& member = members[order[i]];
            addArray(body, member, names[order[i]], member.dimensions(), member.offset,
                     i + 1 < order.size() ? members[order[i + 1]].offset : end);
        }
        padTo(body, end);
    }

    void finish(Body& body, const std::string& comment, const std::string& statics) {
        const std::uint32_t size = body.end - body.origin;
        // Without packing, C++ would add padding of its own. A push may simply be longer.
        body.packed = body.packed || (statics.empty() && size % body.alignment != 0);
        if (body.packed) body.alignment = 1;
        text_ += fmt::format("\n{}{}struct {} {{\n{}{}}};\n{}{}static_assert(sizeof({}) == {});\n",
                             comment, body.packed ? "#pragma pack(push, 1)\n" : "", body.name,
                             statics, body.lines, body.packed ? "#pragma pack(pop)\n" : "",
                             body.asserts, body.name, vkmini::roundUp(size, body.alignment));
    }

    void writePush(const std::string& name, const vkmini::Block& block) {
        if (!block.problem.empty()) throw vkmini::Error("no struct can match: {}", block.problem);
        Body body{name, block.rangeOffset(), block.rangeOffset()};
        for (const char* taken : {"kOffset", "kSize"}) body.fields.declare(taken, {});
        addMembers(body, block.members, block.rangeEnd());
        finish(body, "// vkCmdPushConstants(cmd, layout, stages, kOffset, kSize, &push)\n",
               fmt::format("    static constexpr std::uint32_t kOffset = {};\n    static constexpr "
                           "std::uint32_t kSize = {};\n\n",
                           block.rangeOffset(), block.rangeEnd() - block.rangeOffset()));
    }

    void writeConstants(const std::vector<vkmini::SpecConstant>& constants) {
        Scope fields;
        std::string entries;
        text_ += "\n// The data of a VkSpecializationInfo, with the shader's defaults.\nstruct "
                 "Constants {\n";
        for (const vkmini::SpecConstant& constant : constants) {
            const std::string name =
                fields.declare(constant.name, fmt::format("constant{}", constant.id));
            text_ += fmt::format("    {} {} = {};\n",
                                 constant.type.kind == Scalar::Kind::Bool ? "VkBool32"
                                                                          : cppType(constant.type),
                                 name, cppLiteral(constant.type, constant.defaultBits));
            entries += fmt::format("    {{{}u, offsetof(Constants, {}), {}}},\n", constant.id, name,
                                   constant.type.bytes());
        }
        text_ += fmt::format(
            "}};\n\ninline constexpr VkSpecializationMapEntry kMapEntries[] = {{\n{}}};\n",
            entries);
    }

    Scope types_;
    std::size_t fieldsWritten_ = 0;
    std::string text_;
};

} // namespace

std::string declarationsFor(const vkmini::Reflection& module) {
    return HeaderWriter().write(module);
}

} // namespace vkconst
