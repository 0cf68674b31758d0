#include "edit/partner_stage.hpp"

#include "base/text.hpp"

namespace vkconst {
namespace {

using vkmini::Member;
using vkmini::Scalar;
using vkmini::Varying;

std::string nameOf(const Varying& varying) {
    return fmt::format("at{}_{}", varying.location, varying.component);
}

/// The head of a shader that has these as "in" or "out".
std::string headWith(const std::vector<Varying>& varyings, std::string_view direction) {
    std::string head =
        "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
    for (std::size_t i = 0; i < varyings.size(); ++i) {
        const Varying& own = varyings[i];
        const auto sharesBlock = [&](std::size_t other) {
            return own.block != 0 && other < varyings.size() && varyings[other].block == own.block;
        };
        if (!sharesBlock(i - 1)) {
            head +=
                fmt::format("layout(location = {}{}) {} {}", own.location,
                            own.component > 0 ? fmt::format(", component = {}", own.component) : "",
                            direction, own.block != 0 ? fmt::format("Block{} {{ ", i) : "");
        }
        const bool isFlat =
            own.type.scalar.kind != Scalar::Kind::Float || own.type.scalar.bits == 64;
        head += fmt::format("{}{} {};{}\n", isFlat ? "flat " : "", own.type.typeName(), nameOf(own),
                            own.block != 0 && !sharesBlock(i + 1) ? " };" : "");
    }
    return head;
}

/// Such as "at0_0[2][1]", for each vector or scalar; a matrix goes by its columns.
std::vector<std::string> vectorsOf(const Varying& varying) {
    std::vector<std::string> paths{nameOf(varying)};
    const auto index = [&](std::uint32_t length) {
        for (const std::string& outer : std::exchange(paths, {})) {
            for (std::uint32_t i = 0; i < length; ++i)
                paths.push_back(fmt::format("{}[{}]", outer, i));
        }
    };
    for (const vkmini::Dimension& dimension : varying.type.array) index(dimension.length);
    if (varying.type.columns > 1) index(varying.type.columns);
    return paths;
}

std::string visibleValue(const Varying& input, std::size_t vector) {
    const Member& type = input.type;
    if (type.scalar.kind != Scalar::Kind::Float) return "0";
    if (type.columns > 1) return fmt::format("mat4(1)[{}]", vector % type.columns);
    if (type.rows > 2 && vkmini::lowercase(input.name).contains("normal"))
        return "vec4(uv * 2.0 - 1.0, 1.0, 0.0)";
    return "vec4(uv, 0.5, 1.0)";
}

/// `number` counts the vectors of all inputs.
std::string valueFor(const Varying& input, std::size_t vector, std::size_t number, Feed feed) {
    if (feed == Feed::Opaque)
        return fmt::format("99.0 * sin(uv.x + vec4(0, 1, 2, 3) + {})", 4 * number);
    if (input.type.scalar.kind != Scalar::Kind::Float)
        return fmt::format("(ivec4(0, 1, 2, 3) + {} + set - 1) % 4 * min(set, 1) + int(set == 1)",
                           number);
    return fmt::format(
        "set == 0 ? {0} : mix({0}, vec4(uv.yx, 1.0 - uv), {1}.0 / {2}.0) * scale + shift",
        visibleValue(input, vector), number + 1, 2 * number + 16);
}

} // namespace

vkmini::Glsl vertexStageFor(const std::vector<Varying>& inputs, Feed feed) {
    std::string text = headWith(inputs, "out") + R"(void main() {
    vec2 uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    int set = gl_InstanceIndex;
    float scale = set == 3 ? 9.3 : set == 2 ? 1.9 : 1.0, shift = set == 2 ? -0.83 : 0.0;
)";
    std::size_t number = 0;
    for (const Varying& input : inputs) {
        const Member vector{.scalar = input.type.scalar, .rows = input.type.rows};
        const std::vector<std::string> paths = vectorsOf(input);
        for (std::size_t i = 0; i < paths.size(); ++i) {
            text += fmt::format("    {} = {}({});\n", paths[i], vector.typeName(),
                                valueFor(input, i, number++, feed));
        }
    }
    return {"made-up.vert", {"made-up.vert"}, text + "}\n"};
}

vkmini::Glsl fragmentStageFor(const std::vector<Varying>& outputs) {
    // It adds bits: an output that is never written may count as NaN, and would void a sum of
    // floats.
    std::string text = headWith(outputs, "in") +
                       "layout(location = 0) out vec4 pixel;\nvoid main() {\n    uint bits = 0u;\n";
    for (const Varying& output : outputs) {
        const std::string type =
            output.type.rows > 1 ? fmt::format("vec{}", output.type.rows) : "float";
        for (const std::string& path : vectorsOf(output))
            text += fmt::format("    bits += floatBitsToUint(length({}({})));\n", type, path);
    }
    return {"made-up.frag", {"made-up.frag"}, text + "    pixel = vec4(bits);\n}\n"};
}

} // namespace vkconst
