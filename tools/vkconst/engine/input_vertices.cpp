// The part of Inputs that feeds a vertex shader, and draws.
#include "base/text.hpp"
#include "engine/inputs.hpp"
#include "engine/made_up_mesh.hpp"

namespace vkconst {
namespace {

constexpr vkmini::Scalar kIndex{vkmini::Scalar::Kind::Uint, 32};

std::uint32_t bytesOfOne(const vkmini::Varying& input) {
    return static_cast<std::uint32_t>(input.vectors() * input.type.rows * sizeof(float));
}

VkFormat attributeFormat(const vkmini::Varying& input) {
    using enum vkmini::Scalar::Kind;
    constexpr std::array kUnsigned{
        VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
        VK_FORMAT_R32G32B32A32_UINT}; // each is followed by SINT and SFLOAT
    const vkmini::Scalar::Kind kind = input.type.scalar.kind;
    return static_cast<VkFormat>(kUnsigned.at(input.type.rows - 1) + (kind == Float ? 2
                                                                      : kind == Int ? 1
                                                                                    : 0));
}

} // namespace

void Inputs::declareVertices() {
    const auto declare = [&](const std::string& name, const vkmini::Block& layout,
                             vk::BufferUsageFlags usage) {
        Resource& resource = resources_.emplace_back();
        resource.place = resource.label = vkmini::printable(name);
        resource.names = {{name}};
        resource.layout = layout;
        return &buffers_.emplace_back(&resource, usage,
                                      vk_.properties.limits.maxStorageBufferRange);
    };
    const vk::PhysicalDeviceLimits& limits = vk_.properties.limits;
    for (const vkmini::Varying& input : entry_.inputs) {
        const std::string name =
            input.name.empty() ? fmt::format("input{}", input.location) : input.name;
        if (input.type.scalar.bits == 64 || input.component > 0 ||
            attributes_.size() >= limits.maxVertexInputBindings ||
            input.location + input.vectors() > limits.maxVertexInputAttributes) {
            obstacles_.push_back(fmt::format(
                "the vertex input '{}' has 64 bits, shares a location, or is past the limit of {}",
                vkmini::printable(name), vk_.deviceName()));
            return;
        }
        const std::uint32_t bytes = bytesOfOne(input);
        attributes_.push_back(
            declare(name, arrayOf(name, {input.type.scalar.kind, 32}, bytes / sizeof(float), bytes),
                    vk::BufferUsageFlagBits::eVertexBuffer));
    }
    indices_ = declare("indices", arrayOf("indices", kIndex, 1, kIndex.bytes()),
                       vk::BufferUsageFlagBits::eIndexBuffer);
    indices_->resource->names[0].isOwn = false;
    // It yields to a shader's own buffer of that name, as vertex pulling has.
    const auto isRival = [&](const Resource& other) {
        return &other != indices_->resource &&
               std::ranges::count(other.names, "indices", &Resource::Name::text) > 0;
    };
    if (std::ranges::any_of(resources_, isRival)) indices_->resource->names.clear();
}

void Inputs::supplyVertices() {
    if (indices_ == nullptr || !obstacles_.empty()) return;
    std::set<std::uint64_t> counts;
    for (std::size_t i = 0; i < attributes_.size(); ++i) {
        if (attributes_[i]->isSized)
            counts.insert(attributes_[i]->resource->size / bytesOfOne(entry_.inputs[i]));
    }
    if (counts.size() > 1)
        throw vkmini::Error("the vertex inputs have {} elements; give each as many",
                            fmt::join(counts, " and "));
    const int asked = subject_.plan.vertices;
    const bool drawsOurMesh =
        counts.empty() && !attributes_.empty() && !indices_->file && asked == 0;
    std::vector<std::uint32_t> indices =
        drawsOurMesh ? meshIndices() : std::vector<std::uint32_t>();
    if (const std::optional<vkmini::Bytes>& file = indices_->file) {
        for (std::size_t at = 0; at < file->size(); at += kIndex.bytes())
            indices.push_back(static_cast<std::uint32_t>(bitsAt(*file, at, kIndex)));
    }
    constexpr std::uint64_t kTriangle = 3, kQuad = 6, kCube = 36;
    const std::uint64_t usual = style_ == Style::Large   ? kCube
                                : style_ == Style::Small ? kQuad
                                                         : kTriangle;
    constexpr std::uint64_t kMostVertices = 1 << 24; // that every device can index
    const std::uint64_t needed =
        indices.empty() ? asked : std::uint64_t{std::ranges::max(indices)} + 1;
    const std::uint64_t count = !counts.empty() ? *counts.begin() : needed > 0 ? needed : usual;
    if (needed > std::min(count, kMostVertices))
        throw vkmini::Error("the draw reaches vertex {}, and there are {}", needed - 1,
                            std::min(count, kMostVertices));
    vertices_ = static_cast<std::uint32_t>(indices.empty() && asked > 0 ? needed : count);

    const auto supply = [](PlannedBuffer& buffer, vkmini::Bytes bytes) {
        buffer.resource->size = bytes.size();
        buffer.isSized = true;
        buffer.file = std::move(bytes);
    };
    for (std::size_t i = 0; i < attributes_.size(); ++i) {
        if (attributes_[i]->file) continue;
        const vkmini::Varying& input = entry_.inputs[i];
        supply(*attributes_[i], meshAttribute(input, &input == positionAmong(entry_.inputs),
                                              static_cast<std::uint32_t>(count)));
        madeUp_.push_back(attributes_[i]->resource->label);
    }
    // A shader without inputs may look its vertices up in an array of its own.
    madeUpIndices_ = true;
    supply(*indices_, indices.empty() ? vkmini::Bytes(kIndex.bytes(), '\0')
                                      : vkmini::Bytes(vkmini::bytesOf<std::uint32_t>(indices)));
    if (indices.empty()) indices_ = nullptr;
}

vkmini::VertexBuffers Inputs::vertexBuffers() const {
    vkmini::VertexBuffers buffers;
    for (std::uint32_t binding = 0; binding < attributes_.size(); ++binding) {
        const vkmini::Varying& input = entry_.inputs[binding];
        buffers.bindings.push_back({binding, bytesOfOne(input), VK_VERTEX_INPUT_RATE_VERTEX});
        for (std::uint32_t i = 0; i < input.vectors(); ++i)
            buffers.attributes.push_back(
                {input.location + i, binding, attributeFormat(input), i * input.type.rows * 4});
    }
    return buffers;
}

void Inputs::draw(vk::CommandBuffer cmd) const {
    if (entry_.stage == vkmini::Stage::Fragment)
        return cmd.draw(3, 1, 0, static_cast<std::uint32_t>(style_));
    const std::uint32_t instance = madeUp_.empty() ? 0 : static_cast<std::uint32_t>(style_);
    for (std::uint32_t binding = 0; binding < attributes_.size(); ++binding)
        cmd.bindVertexBuffers(binding, attributes_[binding]->resource->buffer(), vk::DeviceSize{0});
    if (indices_ == nullptr) return cmd.draw(vertices_, 1, 0, instance);
    cmd.bindIndexBuffer(indices_->resource->buffer(), 0, vk::IndexType::eUint32);
    cmd.drawIndexed(static_cast<std::uint32_t>(indices_->resource->size / kIndex.bytes()), 1, 0, 0,
                    instance);
}

} // namespace vkconst
