// What a way of drawing is given, and the making of its buffers, set and pipeline.
#pragma once

#include "vkmini.hpp"

#include "galaxy.hpp"

constexpr auto kGraphics = vk::PipelineBindPoint::eGraphics;
constexpr auto kVertex = vk::ShaderStageFlagBits::eVertex;

struct PushBlock {
    Star star;
};
VKMINI_MEMBERS(PushBlock, star);

// [batch]
/// One frame's stars, and what there is to draw them with.
struct Batch {
    vk::CommandBuffer cmd;
    std::span<const Star> stars;
    vk::PipelineLayout layout;
    vk::DescriptorSet set;
    const vkmini::Push<PushBlock>* push;
    const vkmini::Buffer& buffer; ///< mapped, with room for each frame in flight
    const vkmini::Buffer& calls;  ///< the same, for indirect draws
    std::uint32_t first;          ///< this frame's first slot in both
    std::uint32_t stride;         ///< bytes from one slot of `buffer` to the next

    std::uint32_t count() const { return static_cast<std::uint32_t>(stars.size()); }

    /// Copies star `i` into its slot, and returns the slot's offset.
    std::uint32_t write(std::uint32_t i) const {
        const std::uint32_t offset = (first + i) * stride;
        std::memcpy(&buffer.mapped[offset], &stars[i], sizeof(Star));
        return offset;
    }

    void writeAllAndBind() const {
        buffer.writeBytes(first * sizeof(Star), vkmini::bytesOf(stars));
        cmd.bindDescriptorSets(kGraphics, layout, 0, set, {});
    }
};
// [/batch]

struct Way {
    std::string name;
    std::string source; ///< the shader's macro
    void (*record)(const Batch&);
    std::optional<vk::DescriptorType> descriptor = {};
    std::vector<vkmini::Need> needs = {};
    /// Null for an ordinary pipeline.
    vk::UniquePipeline (*create)(vk::Device, vk::GraphicsPipelineCreateInfo) = nullptr;

    bool uses(std::string_view feature) const {
        return std::ranges::find(needs, feature, &vkmini::Need::text) != needs.end();
    }
};

/// A way's buffers, set and pipeline.
struct Renderer {
    Renderer(const vkmini::Vk& vk, const Way& way, std::vector<vkmini::Shader> stages,
             vkmini::Memory memory, std::uint32_t count, vkmini::RenderOptions options)
        : record(way.record) {
        using enum vk::BufferUsageFlagBits;
        // [stride]
        const bool isUniform = way.source == "UNIFORM";
        const vk::DeviceSize alignment =
            isUniform ? vk.properties.limits.minUniformBufferOffsetAlignment : 1;
        stride =
            static_cast<std::uint32_t>(vkmini::roundUp<vk::DeviceSize>(sizeof(Star), alignment));
        const vk::DeviceSize slots = vk::DeviceSize{count} * vkmini::kFramesInFlight;
        // [/stride]
        vk::BufferUsageFlags usage = isUniform ? eUniformBuffer : eStorageBuffer;
        if (way.uses("bufferDeviceAddress")) usage |= eShaderDeviceAddress;
        buffer = createBuffer(vk, slots * stride, usage, memory);
        if (way.uses("multiDrawIndirect"))
            calls =
                createBuffer(vk, slots * sizeof(vk::DrawIndirectCommand), eIndirectBuffer, memory);

        std::vector<vk::DescriptorSetLayout> setLayouts;
        if (way.uses("VK_KHR_push_descriptor")) { // only a layout: no pool and no set
            const vk::DescriptorSetLayoutBinding binding(0, vk::DescriptorType::eUniformBuffer, 1,
                                                         kVertex);
            set.layout = vk.device->createDescriptorSetLayoutUnique(
                {vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR, binding});
        } else if (way.descriptor) {
            const vk::DeviceSize range = isUniform ? sizeof(Star) : VK_WHOLE_SIZE;
            set = createDescriptorSet(vk, {bindBuffer(0, *way.descriptor, buffer, range)}, kVertex);
        }
        if (set.layout) setLayouts.push_back(*set.layout);
        program.emplace(vk, std::move(stages), setLayouts);
        layout = program->layout();
        if (way.source == "PUSHED") push = program->push<PushBlock>();

        options.blend = vkmini::Blend::SourceOver; // with an alpha of 0, that adds the colours
        const vkmini::GraphicsDefaults defaults(options);
        const vkmini::Specialization shaders(vk, *program, {});
        const auto info = defaults.createInfo(shaders.stages(), layout);
        pipeline = way.create != nullptr ? way.create(*vk.device, info)
                                         : vk.device->createGraphicsPipelineUnique({}, info).value;
    }

    void draw(const vkmini::Frame& frame, std::span<const Star> stars) const {
        const auto first = static_cast<std::uint32_t>(frame.slot * stars.size());
        frame.cmd.bindPipeline(kGraphics, *pipeline);
        record({frame.cmd, stars, layout, set.set, push ? &*push : nullptr, buffer, calls, first,
                stride});
    }

    void (*record)(const Batch&);
    std::uint32_t stride;
    vkmini::Buffer buffer;
    vkmini::Buffer calls;
    vkmini::DescriptorSet set;
    std::optional<vkmini::Program> program;
    std::optional<vkmini::Push<PushBlock>> push;
    vk::PipelineLayout layout;
    vk::UniquePipeline pipeline;
};
