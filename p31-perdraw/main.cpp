// A hundred thousand objects, and the ways to give each one its own 32 bytes.
#include "vkmini.hpp"

#include "options.hpp"

namespace {

const vkmini::Glsl kStarVertex{"star.vert", vkmini::here(), R"(
#version 460
#extension GL_EXT_buffer_reference : require
// [sources]
struct Star { vec4 place; vec4 color; };

#if defined(PUSHED)
layout(push_constant) uniform Push { Star star; };
#elif defined(UNIFORM)
layout(binding = 0) uniform One { Star star; };
#elif defined(ADDRESS)
layout(buffer_reference) readonly buffer Pointer { Star value; };
layout(push_constant) uniform Push { Pointer pointer; };
#define star pointer.value
#elif defined(INDEXED)
layout(binding = 0) readonly buffer All { Star stars[]; };
#define star stars[gl_InstanceIndex]
#endif
// [/sources]

layout(location = 0) flat out vec4 color;
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(star.place.xy + corner * star.place.zw, 0.0, 1.0);
    color = star.color;
}
)"};

const vkmini::Glsl kStarFragment{"star.frag", vkmini::here(), R"(
#version 460
layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 pixel;
void main() { pixel = color; }
)"};

constexpr auto kGraphics = vk::PipelineBindPoint::eGraphics;
constexpr auto kVertex = vk::ShaderStageFlagBits::eVertex;
using Usage = vk::BufferUsageFlagBits;
using Stars = std::span<const Star>;

vkmini::Program programFor(const vkmini::Vk& vk, const char* source) {
    return {vk, {{vk, kStarVertex.with(source)}, {vk, kStarFragment}}};
}

/// An ordinary pipeline for the shader's macro `source`, unless `create` makes another kind.
vk::UniquePipeline
pipelineFor(const Setup& setup, const char* source, vk::PipelineLayout layout,
            const std::function<vk::UniquePipeline(vk::GraphicsPipelineCreateInfo)>& create = {}) {
    vkmini::RenderOptions options = setup.options;
    options.blend = vkmini::Blend::SourceOver; // with an alpha of 0, that adds the colours
    const vkmini::GraphicsDefaults defaults(options);
    const vkmini::Specialization shaders(setup.vk, programFor(setup.vk, source), {});
    const vk::GraphicsPipelineCreateInfo info = defaults.createInfo(shaders.stages(), layout);
    return create ? create(info) : setup.vk.device->createGraphicsPipelineUnique({}, info).value;
}

// [push]
struct Pushed : Way {
    explicit Pushed(const Setup& setup) {
        const vk::PushConstantRange range(kVertex, 0, sizeof(Star));
        layout = setup.vk.device->createPipelineLayoutUnique({{}, {}, range});
        pipeline = pipelineFor(setup, "PUSHED", *layout);
    }
    void draw(vk::CommandBuffer cmd, std::uint32_t /*slot*/, Stars stars) const override {
        for (const Star& star : stars) {
            cmd.pushConstants(*layout, kVertex, 0, sizeof star, &star);
            cmd.draw(3, 1, 0, 0);
        }
    }
};
// [/push]

struct Checked : Pushed {
    explicit Checked(const Setup& setup) : Pushed(setup), program(programFor(setup.vk, "PUSHED")) {}
    void draw(vk::CommandBuffer cmd, std::uint32_t /*slot*/, Stars stars) const override {
        for (const Star& star : stars) {
            push(cmd, {star});
            cmd.draw(3, 1, 0, 0);
        }
    }
    vkmini::Program program;
    vkmini::Push<PushBlock> push = program.push<PushBlock>();
};

// [stride]
Ring uniformRing(const Setup& setup) {
    const vk::DeviceSize alignment = setup.vk.properties.limits.minUniformBufferOffsetAlignment;
    const auto stride = vkmini::roundUp<vk::DeviceSize>(sizeof(Star), alignment);
    return {setup.vk, setup.capacity, static_cast<std::uint32_t>(stride), Usage::eUniformBuffer,
            setup.memory};
}
// [/stride]

// [dynamic]
struct DynamicOffsets : Buffered {
    explicit DynamicOffsets(const Setup& setup) : Buffered(uniformRing(setup)) {
        const auto type = vk::DescriptorType::eUniformBufferDynamic;
        set = vkmini::createDescriptorSet(
            setup.vk, {vkmini::bindBuffer(0, type, ring.buffer, sizeof(Star))}, kVertex);
        layout = setup.vk.device->createPipelineLayoutUnique({{}, *set.layout});
        pipeline = pipelineFor(setup, "UNIFORM", *layout);
    }
    void draw(vk::CommandBuffer cmd, std::uint32_t slot, Stars stars) const override {
        std::uint32_t index = ring.reserve(slot, stars.size());
        for (const Star& star : stars) {
            const std::uint32_t offset = ring.write(index++, &star);
            cmd.bindDescriptorSets(kGraphics, *layout, 0, set.set, offset);
            cmd.draw(3, 1, 0, 0);
        }
    }
    vkmini::DescriptorSet set;
};
// [/dynamic]

// [descriptors]
struct PushedDescriptors : Buffered {
    static constexpr auto kType = vk::DescriptorType::eUniformBuffer;

    explicit PushedDescriptors(const Setup& setup) : Buffered(uniformRing(setup)) {
        const vk::DescriptorSetLayoutBinding binding(0, kType, 1, kVertex);
        setLayout = setup.vk.device->createDescriptorSetLayoutUnique(
            {vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR, binding});
        layout = setup.vk.device->createPipelineLayoutUnique({{}, *setLayout});
        pipeline = pipelineFor(setup, "UNIFORM", *layout);
    }
    void draw(vk::CommandBuffer cmd, std::uint32_t slot, Stars stars) const override {
        std::uint32_t index = ring.reserve(slot, stars.size());
        vk::DescriptorBufferInfo place(*ring.buffer.buffer, 0, sizeof(Star));
        const vk::WriteDescriptorSet write({}, 0, 0, kType, {}, place);
        for (const Star& star : stars) {
            place.offset = ring.write(index++, &star);
            cmd.pushDescriptorSetKHR(kGraphics, *layout, 0, write);
            cmd.draw(3, 1, 0, 0);
        }
    }
    vk::UniqueDescriptorSetLayout setLayout;
};
// [/descriptors]

// [address]
struct Addressed : Buffered {
    explicit Addressed(const Setup& setup)
        : Buffered(
              {setup.vk, setup.capacity, sizeof(Star), Usage::eShaderDeviceAddress, setup.memory}),
          start(setup.vk.device->getBufferAddress({*ring.buffer.buffer})) {
        const vk::PushConstantRange range(kVertex, 0, sizeof(vk::DeviceAddress));
        layout = setup.vk.device->createPipelineLayoutUnique({{}, {}, range});
        pipeline = pipelineFor(setup, "ADDRESS", *layout);
    }
    void draw(vk::CommandBuffer cmd, std::uint32_t slot, Stars stars) const override {
        std::uint32_t index = ring.reserve(slot, stars.size());
        for (const Star& star : stars) {
            const vk::DeviceAddress address = start + ring.write(index++, &star);
            cmd.pushConstants(*layout, kVertex, 0, sizeof address, &address);
            cmd.draw(3, 1, 0, 0);
        }
    }
    vk::DeviceAddress start;
};
// [/address]

// [indexed]
struct Indexed : Buffered {
    explicit Indexed(const Setup& setup)
        : Buffered({setup.vk, setup.capacity, sizeof(Star), Usage::eStorageBuffer, setup.memory}) {
        const auto type = vk::DescriptorType::eStorageBuffer;
        set = vkmini::createDescriptorSet(setup.vk, {vkmini::bindBuffer(0, type, ring.buffer)},
                                          kVertex);
        layout = setup.vk.device->createPipelineLayoutUnique({{}, *set.layout});
        pipeline = pipelineFor(setup, "INDEXED", *layout);
    }
    void draw(vk::CommandBuffer cmd, std::uint32_t slot, Stars stars) const override {
        const std::uint32_t first = ring.reserve(slot, stars.size());
        ring.write(first, stars.data(), stars.size());
        cmd.bindDescriptorSets(kGraphics, *layout, 0, set.set, {});
        drawRange(cmd, first, static_cast<std::uint32_t>(stars.size()));
    }
    virtual void drawRange(vk::CommandBuffer cmd, std::uint32_t first, std::uint32_t count) const {
        for (std::uint32_t i = first; i < first + count; ++i) cmd.draw(3, 1, 0, i);
    }
    vkmini::DescriptorSet set;
};
// [/indexed]

// [fewer]
struct Instanced : Indexed {
    using Indexed::Indexed;
    void drawRange(vk::CommandBuffer cmd, std::uint32_t first, std::uint32_t count) const override {
        cmd.draw(3, count, 0, first);
    }
};

struct Indirect : Indexed {
    using Call = vk::DrawIndirectCommand;

    explicit Indirect(const Setup& setup)
        : Indexed(setup),
          calls(setup.vk, setup.capacity, sizeof(Call), Usage::eIndirectBuffer, setup.memory) {}
    void drawRange(vk::CommandBuffer cmd, std::uint32_t first, std::uint32_t count) const override {
        const std::uint32_t end = first + count;
        for (std::uint32_t i = first; i < end; ++i) {
            const Call call(3, 1, 0, i);
            calls.write(i, &call);
        }
        constexpr std::uint32_t kMostInOne = 65535; // the least limit, with multiDrawIndirect
        for (std::uint32_t i = first; i < end; i += kMostInOne) {
            cmd.drawIndirect(*calls.buffer.buffer, i * sizeof(Call), std::min(kMostInOne, end - i),
                             sizeof(Call));
        }
    }
    Ring calls;
};
// [/fewer]

#if VK_EXT_descriptor_heap // in Vulkan headers from 1.4.340
// [heap]
struct PushedData : Way {
    explicit PushedData(const Setup& setup) {
        pipeline = pipelineFor(setup, "PUSHED", {}, [&](vk::GraphicsPipelineCreateInfo info) {
            const vk::PipelineCreateFlags2CreateInfo heap(
                vk::PipelineCreateFlagBits2::eDescriptorHeapEXT, info.pNext);
            return setup.vk.device->createGraphicsPipelineUnique({}, info.setPNext(&heap)).value;
        });
    }
    void draw(vk::CommandBuffer cmd, std::uint32_t /*slot*/, Stars stars) const override {
        for (const Star& star : stars) {
            cmd.pushDataEXT(vk::PushDataInfoEXT(0, {&star, sizeof star}));
            cmd.draw(3, 1, 0, 0);
        }
    }
};
// [/heap]
#endif

// [detour]
struct Detour : Pushed {
    explicit Detour(const Setup& setup) : Pushed(setup), other(setup) {}
    void draw(vk::CommandBuffer cmd, std::uint32_t /*slot*/, Stars stars) const override {
        for (const Star& star : stars) {
            cmd.pushConstants(*layout, kVertex, 0, sizeof star, &star);
            cmd.bindPipeline(kGraphics, *other.pipeline); // it could not read them
            cmd.bindPipeline(kGraphics, *pipeline);       // but they are still there for this one
            cmd.draw(3, 1, 0, 0);
        }
    }
    Indexed other;
};
// [/detour]

void chapter(vkmini::App& app) {
    std::vector<Offer> offers{
        {"push", make<Pushed>},
        {"checked", make<Checked>},
        {"dynamic", make<DynamicOffsets>},
        {"descriptors", make<PushedDescriptors>, {"VK_KHR_push_descriptor"}},
        {"address", make<Addressed>, {"bufferDeviceAddress"}},
        {"index", make<Indexed>},
        {"indirect", make<Indirect>, {"multiDrawIndirect", "drawIndirectFirstInstance"}},
        {"instanced", make<Instanced>}};
#if VK_EXT_descriptor_heap
    offers.push_back({"heap", make<PushedData>, {"descriptorHeap"}});
#endif
    const Options options(app, offers);
    if (options.detour) offers[0].make = make<Detour>;
    constexpr vk::Extent2D kSize(640, 360);
    app.start(kSize, options.needs);
    std::erase_if(offers, [&](const Offer& offer) { return !offer.suits(app.vk); });

    Galaxy galaxy(options.count);
    if (options.sorted) galaxy.sort();
    if (options.rounds > 0)
        app.report(
            compare(app.vk, offers, galaxy, app.settings.size.value_or(kSize), options.rounds));

    const Setup setup{app.vk, static_cast<std::uint32_t>(options.count), options.memory,
                      app.renderOptions()};
    auto offer = std::ranges::find(offers, options.way, &Offer::name);
    std::unique_ptr<Way> way = offer->make(setup);
    fmt::print("way: {}\n", labelOf(*offer, *way));
    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        drawWith(*way, frame, galaxy.seenIn(frame).first(options.visibleIn(frame)));
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        if (++offer == offers.end()) offer = offers.begin();
        way = offer->make(setup);
    };
    app.run({draw, onKey, [&] { return offer->name + " (Space)"; }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p31-perdraw",
                              "A hundred thousand objects, each with its own values", chapter);
}
