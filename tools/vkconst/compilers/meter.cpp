#include "compilers/meter.hpp"

#include "edit/passes.hpp"
#include "engine/assembly.hpp"
#include "plan/combinations.hpp"

namespace vkconst {
namespace {

using vkmini::Scalar;
using vkmini::Stage;
using vkmini::Varying;

/// Four channels of the type's own kind, so that no format lets the compiler drop one.
vk::Format formatOf(Scalar scalar, bool isColor) {
    using enum vk::Format;
    if (scalar.kind == Scalar::Kind::Float)
        return isColor ? eR16G16B16A16Sfloat : eR32G32B32A32Sfloat;
    return scalar.kind == Scalar::Kind::Int ? eR32G32B32A32Sint : eR32G32B32A32Uint;
}

/// The format at each location that is used.
std::map<std::uint32_t, vk::Format> formatsOf(const std::vector<Varying>& varyings, bool isColor) {
    std::map<std::uint32_t, vk::Format> formats;
    for (const Varying& varying : varyings) {
        if (varying.type.scalar.bits == 64)
            throw vkmini::Error("'{}' has 64 bits, and no attribute is made up for that",
                                vkmini::printable(varying.name));
        for (std::uint32_t i = 0; i < varying.vectors(); ++i)
            formats[varying.location + i] = formatOf(varying.type.scalar, isColor);
    }
    return formats;
}

vkmini::VertexBuffers verticesFor(const vkmini::EntryPoint& entry) {
    constexpr std::uint32_t kAttributeBytes = 16;
    vkmini::VertexBuffers vertices;
    std::uint32_t offset = 0;
    for (const auto& [location, format] : formatsOf(entry.inputs, false)) {
        vertices.attributes.push_back({location, 0, static_cast<VkFormat>(format), offset});
        offset += kAttributeBytes;
    }
    if (offset > 0) vertices.bindings.push_back({0, offset, VK_VERTEX_INPUT_RATE_VERTEX});
    return vertices;
}

} // namespace

Meter::Meter(const vkmini::Vk& vk, bool withAssembly)
    : vk_(vk), flags_(vk::PipelineCreateFlagBits::eCaptureStatisticsKHR) {
    for (const vkmini::Need& need : vk.needs.required) {
        if (need.text() == "multiview") viewMask_ = 0b11;
    }
    if (withAssembly) flags_ |= vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR;
}

vk::UniquePipeline Meter::compile(const vkmini::Shader& shader, const vkmini::EntryPoint& entry,
                                  const vkmini::ConstantBits& values) const {
    const vkmini::Program program = programAround(vk_, {shader}, values, Feed::Opaque);
    Assembly how{{{}, vk::Format::eD16Unorm, viewMask_}, {}, flags_};
    if (entry.stage == Stage::Vertex) how.vertices = verticesFor(entry);
    // An output without an attachment would be dropped, with all the code behind it.
    for (const auto& [location, format] : formatsOf(program.entries().back().outputs, true)) {
        if (location >= vk_.properties.limits.maxColorAttachments)
            throw vkmini::Error("its output at location {} is past the device's limit", location);
        how.attachments.colors.resize(location + 1, {format, 4});
    }
    return assemble(vk_, program, constantsOf(shader.reflection(), values), how);
}

Cost Meter::measure(const vkmini::Module& module, const vkmini::ConstantBits& values) const {
    const vkmini::EntryPoint entry = module.entryWith(0, valuesFor(module.reflection, values));
    if (entry.stage == Stage::Task || entry.stage == Stage::Mesh)
        throw vkmini::Error("a {} shader cannot be measured", stageName(entry.stage));
    Cost cost;
    const vkmini::Spirv words = folded(module.spirv, values);
    const vkmini::ByteView bytes = vkmini::bytesOf<std::uint32_t>(words);
    cost.spirvBytes = bytes.size();
    cost.spirvHash = vkmini::hashBytes(bytes);
    if (!vk_.device) return cost;

    const vkmini::Shader shader(vk_, module);
    const vk::UniquePipeline pipeline = compile(shader, entry, values);
    cost.statistics = statisticsOf(vk_, *pipeline, shader.stage());
    if (flags_ & vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR)
        cost.assembly = assemblyOf(vk_, *pipeline, shader.stage());
    return cost;
}

} // namespace vkconst
