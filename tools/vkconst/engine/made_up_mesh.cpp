#include "engine/made_up_mesh.hpp"

#include "base/text.hpp"

#include <glm/glm.hpp>

#include <bit>

namespace vkconst {
namespace {

bool isFloats(const vkmini::Varying& input) {
    return input.type.scalar.kind == vkmini::Scalar::Kind::Float;
}

glm::vec4 floatsAt(const vkmini::Varying& input, bool isPosition, std::uint32_t vertex,
                   std::uint32_t vector) {
    const float u = static_cast<float>(vertex % kSheetSide) / (kSheetSide - 1);
    const float v = static_cast<float>(vertex / kSheetSide % kSheetSide) / (kSheetSide - 1);
    const bool isSecond = vertex / (kSheetSide * kSheetSide) % 2 == 1;
    if (isPosition) {
        return isSecond ? glm::vec4(-0.41 + 1.2 * u + 0.1 * v, -0.57 + 1.4 * v, 0.71 - 0.5 * u, 1)
                        : glm::vec4(-0.87 + 1.5 * u, -0.83 + 1.4 * v + 0.15 * u,
                                    0.3 + 0.25 * u + 0.1 * v * v, 1);
    }
    if (input.type.columns > 1) { // near the identity, and not its own transpose
        const auto column = static_cast<int>(vector % input.type.columns);
        return glm::mat4(1)[column] +
               glm::vec4(0.03, -0.02, 0.01, 0.005) * (u + static_cast<float>(column));
    }
    if (vkmini::lowercase(input.name).contains("norm"))
        return {glm::normalize(glm::vec3(2 * u - 1, 2 * v - 1, isSecond ? 0.7 : 1)), 0};
    const auto number = static_cast<float>(input.location + vector + 1);
    return glm::mix(glm::vec4(u, v, isSecond ? 0.8 : 0.4, 1), glm::vec4(v, 1 - u, u, 1 - v),
                    number / (2 * number + 12));
}

} // namespace

std::vector<std::uint32_t> meshIndices() {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t corner = 0; corner < kMeshVertices; ++corner) {
        if (corner % kSheetSide == kSheetSide - 1 ||
            corner / kSheetSide % kSheetSide == kSheetSide - 1)
            continue;
        const std::uint32_t below = corner + kSheetSide;
        indices.insert(indices.end(), {corner, below, corner + 1, corner + 1, below, below + 1});
    }
    return indices;
}

const vkmini::Varying* positionAmong(const std::vector<vkmini::Varying>& inputs) {
    const vkmini::Varying* first = nullptr;
    for (const vkmini::Varying& input : inputs) {
        if (!isFloats(input) || input.type.rows < 2 || input.vectors() > 1) continue;
        if (vkmini::lowercase(input.name).contains("pos")) return &input;
        if (first == nullptr) first = &input;
    }
    return first;
}

vkmini::Bytes meshAttribute(const vkmini::Varying& input, bool isPosition, std::uint32_t count) {
    std::vector<std::uint32_t> words;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        for (std::uint32_t vector = 0; vector < input.vectors(); ++vector) {
            const glm::vec4 floats = floatsAt(input, isPosition, vertex, vector);
            for (std::uint32_t row = 0; row < input.type.rows; ++row) // an integer may be an index
                words.push_back(isFloats(input)
                                    ? std::bit_cast<std::uint32_t>(floats[static_cast<int>(row)])
                                    : (vertex / 3 + row + input.location + vector) % 4);
        }
    }
    return vkmini::Bytes(vkmini::bytesOf<std::uint32_t>(words));
}

} // namespace vkconst
