// A hundred thousand objects, and the ways to give each one its own 32 bytes.
#include "vkmini.hpp"

#include "renderer.hpp"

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

// [push]
void pushValues(const Batch& batch) {
    for (const Star& star : batch.stars) {
        batch.cmd.pushConstants(batch.layout, kVertex, 0, sizeof(Star), &star);
        batch.cmd.draw(3, 1, 0, 0);
    }
}
// [/push]

void pushChecked(const Batch& batch) {
    const vkmini::Push<PushBlock>& push = *batch.push;
    for (const Star& star : batch.stars) {
        push(batch.cmd, {star});
        batch.cmd.draw(3, 1, 0, 0);
    }
}

// [uniform]
void bindAtOffsets(const Batch& batch) {
    for (std::uint32_t i = 0; i < batch.count(); ++i) {
        const std::uint32_t offset = batch.write(i);
        batch.cmd.bindDescriptorSets(kGraphics, batch.layout, 0, batch.set, offset);
        batch.cmd.draw(3, 1, 0, 0);
    }
}

void pushDescriptors(const Batch& batch) {
    vk::DescriptorBufferInfo slot(*batch.buffer.buffer, 0, sizeof(Star));
    const vk::WriteDescriptorSet write({}, 0, 0, vk::DescriptorType::eUniformBuffer, {}, slot);
    for (std::uint32_t i = 0; i < batch.count(); ++i) {
        slot.offset = batch.write(i);
        batch.cmd.pushDescriptorSetKHR(kGraphics, batch.layout, 0, write);
        batch.cmd.draw(3, 1, 0, 0);
    }
}
// [/uniform]

// [address]
void pushAddresses(const Batch& batch) {
    for (std::uint32_t i = 0; i < batch.count(); ++i) {
        const vk::DeviceAddress address = batch.buffer.address + batch.write(i);
        batch.cmd.pushConstants(batch.layout, kVertex, 0, sizeof address, &address);
        batch.cmd.draw(3, 1, 0, 0);
    }
}
// [/address]

// [indexed]
void drawByIndex(const Batch& batch) {
    batch.writeAllAndBind();
    for (std::uint32_t i = 0; i < batch.count(); ++i) batch.cmd.draw(3, 1, 0, batch.first + i);
}

void drawIndirect(const Batch& batch) {
    using Call = vk::DrawIndirectCommand;
    constexpr std::uint32_t kMostInOne = 65535; // the least limit, with multiDrawIndirect
    batch.writeAllAndBind();
    const std::uint32_t end = batch.first + batch.count();
    for (std::uint32_t slot = batch.first; slot < end; ++slot) {
        const Call call(3, 1, 0, slot);
        std::memcpy(&batch.calls.mapped[slot * sizeof call], &call, sizeof call);
    }
    for (std::uint32_t slot = batch.first; slot < end; slot += kMostInOne) {
        batch.cmd.drawIndirect(*batch.calls.buffer, slot * sizeof(Call),
                               std::min(kMostInOne, end - slot), sizeof(Call));
    }
}

void drawInstanced(const Batch& batch) {
    batch.writeAllAndBind();
    batch.cmd.draw(3, batch.count(), 0, batch.first);
}
// [/indexed]

std::vector<Way> allWays() {
    using enum vk::DescriptorType;
    std::vector<Way> ways{
        {"push", "PUSHED", pushValues},
        {"checked", "PUSHED", pushChecked},
        {"dynamic", "UNIFORM", bindAtOffsets, eUniformBufferDynamic},
        {"descriptors", "UNIFORM", pushDescriptors, eUniformBuffer, {"VK_KHR_push_descriptor"}},
        {"address", "ADDRESS", pushAddresses, {}, {"bufferDeviceAddress"}},
        {"index", "INDEXED", drawByIndex, eStorageBuffer},
        {"indirect",
         "INDEXED",
         drawIndirect,
         eStorageBuffer,
         {"multiDrawIndirect", "drawIndirectFirstInstance"}},
        {"instanced", "INDEXED", drawInstanced, eStorageBuffer}};
#if VK_EXT_descriptor_heap // in Vulkan headers from 1.4.340
    // [heap]
    const auto withoutLayout = [](vk::Device device, vk::GraphicsPipelineCreateInfo info) {
        const vk::PipelineCreateFlags2CreateInfo heap(
            vk::PipelineCreateFlagBits2::eDescriptorHeapEXT, info.pNext);
        return device.createGraphicsPipelineUnique({}, info.setLayout({}).setPNext(&heap)).value;
    };
    const auto pushData = [](const Batch& batch) {
        for (const Star& star : batch.stars) {
            batch.cmd.pushDataEXT(vk::PushDataInfoEXT(0, {&star, sizeof star}));
            batch.cmd.draw(3, 1, 0, 0);
        }
    };
    // [/heap]
    ways.push_back({"heap", "PUSHED", pushData, {}, {"descriptorHeap"}, withoutLayout});
#endif
    return ways;
}

// [detour]
void pushWithDetour(vk::CommandBuffer cmd, std::span<const Star> stars, const Renderer& own,
                    vk::Pipeline ofAnotherLayout) {
    for (const Star& star : stars) {
        cmd.pushConstants(own.layout, kVertex, 0, sizeof(Star), &star);
        cmd.bindPipeline(kGraphics, ofAnotherLayout); // it could not read them
        cmd.bindPipeline(kGraphics, *own.pipeline);   // but they are still there for this one
        cmd.draw(3, 1, 0, 0);
    }
}
// [/detour]

// [memory]
vkmini::Memory memoryCalled(std::string_view name) {
    // Both are eHostVisible and eHostCoherent. Upload is eDeviceLocal too, where that exists.
    return name == "device" ? vkmini::Memory::Upload : vkmini::Memory::Staging;
}
// [/memory]

std::unique_ptr<Renderer> rendererFor(const vkmini::Vk& vk, const Way& way, std::string_view memory,
                                      std::size_t count, vkmini::RenderOptions options) {
    std::vector<vkmini::Shader> shaders{{vk, kStarVertex.with(way.source)}, {vk, kStarFragment}};
    return std::make_unique<Renderer>(vk, way, std::move(shaders), memoryCalled(memory),
                                      static_cast<std::uint32_t>(count), options);
}

void compare(const vkmini::App& app, const std::vector<Way>& ways, Galaxy& galaxy,
             vk::Extent2D size, int rounds) {
    const std::span<const Star> stars = galaxy.seenIn({{{}, {}, size}});
    std::vector<vkmini::Rival> rivals;
    for (const Way& way : ways) {
        for (const char* memory : {"device", "host"}) {
            const std::shared_ptr renderer = rendererFor(app.vk, way, memory, stars.size(), {});
            rivals.push_back({fmt::format("{}, {} memory", way.name, memory),
                              [=](const vkmini::Frame& frame) { renderer->draw(frame, stars); }});
        }
    }
    app.report(race(app.vk, size, rivals, rounds));
}

void chapter(vkmini::App& app) {
    std::vector<Way> ways = allWays();
    std::vector<std::string> names;
    std::ranges::transform(ways, std::back_inserter(names), &Way::name);
    int count = 100'000;
    int rounds = 0;
    bool detour = false;
    std::string name = "instanced";
    std::string memory = "device";
    app.flags.number("--objects", count, 1, 1'000'000, "How many stars");
    app.flags.choice("--way", name, names, "How each gets its values");
    app.flags.choice("--memory", memory, {"device", "host"}, "Where the buffers lie");
    app.flags.number("--compare", rounds, 0, 1000, "First time every way, for this many rounds");
    app.flags.toggle("--detour", detour,
                     "Bind a pipeline of another layout between each push and its draw");
    app.reportFlag();
    app.parse();
    if (detour && name != "push") throw vkmini::UsageError("--detour goes with --way push");
    vkmini::Needs needs{.required = std::ranges::find(ways, name, &Way::name)->needs};
    for (const Way& way : ways) needs.add({.optional = way.needs});
    constexpr vk::Extent2D kSize(640, 360);
    app.start(kSize, needs);
    std::erase_if(ways, [&](const Way& way) {
        return !std::ranges::all_of(way.needs, [&](const auto& need) { return app.vk.has(need); });
    });

    Galaxy galaxy(count);
    if (rounds > 0) compare(app, ways, galaxy, app.settings.size.value_or(kSize), rounds);
    auto way = std::ranges::find(ways, name, &Way::name);
    const auto makeRenderer = [&] {
        return rendererFor(app.vk, *way, memory, count, app.renderOptions());
    };
    auto renderer = makeRenderer();

    const Way& withoutPush = *std::ranges::find(ways, "index", &Way::name);
    std::unique_ptr<Renderer> other;
    if (detour) other = rendererFor(app.vk, withoutPush, memory, 1, app.renderOptions());

    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        if (other && way->name == "push") {
            pushWithDetour(frame.cmd, galaxy.seenIn(frame), *renderer, *other->pipeline);
        } else {
            renderer->draw(frame, galaxy.seenIn(frame));
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        if (++way == ways.end()) way = ways.begin();
        renderer = makeRenderer();
    };
    app.run({draw, onKey, [&] { return way->name + " (Space)"; }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p31-perdraw",
                              "A hundred thousand objects, each with its own values", chapter);
}
