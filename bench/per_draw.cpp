// Ways to give each of many draws its own values. Every draw paints one pixel.
#include "vkmini.hpp"

namespace {

using namespace vkmini;

const Glsl kDot{"dot.vert", here(), R"(
#version 460
#ifdef IN_BUFFER
layout(binding = 0)
#else
layout(push_constant)
#endif
uniform Dot { vec4 place; vec4 tints[TINTS]; } values;
layout(location = 0) flat out vec4 color;
void main() {
    color = vec4(0.0);
    for (int i = 0; i < TINTS; ++i) color += values.tints[i];
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(values.place.xy + corner * values.place.zw, 0.0, 1.0);
}
)"};

const Glsl kFlat{"flat.frag", here(), R"(
#version 460
layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 pixel;
void main() { pixel = color; }
)"};

struct SmallDot {
    glm::vec4 place;
    std::array<glm::vec4, 1> tints;
};
VKMINI_MEMBERS(SmallDot, place, tints);

struct LargeDot {
    glm::vec4 place;
    std::array<glm::vec4, 7> tints;
};
VKMINI_MEMBERS(LargeDot, place, tints);

template <class Dot> std::vector<Dot> makeDots(vk::Extent2D size) {
    std::vector<Dot> dots(std::size_t{size.width} * size.height);
    const glm::vec2 pixel = 2.0F / glm::vec2(size.width, size.height);
    for (std::size_t i = 0; i < dots.size(); ++i) {
        dots[i].place =
            glm::vec4(glm::vec2(i % size.width, i / size.width) * pixel - 1.0F, pixel * 1.4F);
        dots[i].tints.fill(glm::vec4(i % 7, i % 11, i % 13, 13) /
                           (13.0F * static_cast<float>(dots[i].tints.size())));
    }
    return dots;
}

vk::UniqueDescriptorSetLayout oneBuffer(const Vk& vk, vk::DescriptorType type,
                                        vk::DescriptorSetLayoutCreateFlags flags = {}) {
    const vk::DescriptorSetLayoutBinding binding(0, type, 1, vk::ShaderStageFlagBits::eVertex);
    return vk.device->createDescriptorSetLayoutUnique({flags, binding});
}

template <class Dot> void measure(const Vk& vk, vk::Extent2D size, int rounds, Report& report) {
    constexpr auto kGraphics = vk::PipelineBindPoint::eGraphics;
    constexpr auto kUniform = vk::DescriptorType::eUniformBuffer;
    const std::vector<Dot> dots = makeDots<Dot>(size);
    const auto count = static_cast<std::uint32_t>(dots.size());
    const Glsl source = kDot.with("TINTS", std::to_string(dots[0].tints.size()));
    const Shader flat(vk, kFlat);
    const Shader inBuffer(vk, source.with("IN_BUFFER"));

    const auto stride = static_cast<std::uint32_t>(
        roundUp<vk::DeviceSize>(sizeof(Dot), vk.properties.limits.minUniformBufferOffsetAlignment));
    const auto bufferIn = [&](Memory memory) {
        return createBuffer(vk, vk::DeviceSize{stride} * count,
                            vk::BufferUsageFlagBits::eUniformBuffer, memory);
    };
    const Buffer onDevice = bufferIn(Memory::Upload);
    const Buffer onHost = bufferIn(Memory::Staging);
    const auto upload = [&](const Buffer& buffer, std::uint32_t i) {
        const vk::DescriptorBufferInfo slice(*buffer.buffer, vk::DeviceSize{i} * stride,
                                             sizeof(Dot));
        std::memcpy(&buffer.mapped[slice.offset], &dots[i], sizeof(Dot));
        return slice;
    };

    std::vector<vk::UniquePipeline> pipelines;
    std::vector<Rival> rivals;
    const auto add = [&](const char* way, const Program& program, const auto& setValues) {
        const vk::Pipeline pipeline = *pipelines.emplace_back(createPipeline(vk, {program}));
        // The copy of the program keeps its layout alive.
        rivals.push_back({fmt::format("{} bytes, {}", sizeof(Dot), way),
                          [=, kept = program](const Frame& frame) {
                              const vk::CommandBuffer cmd = frame.cmd;
                              cmd.bindPipeline(kGraphics, pipeline);
                              const vk::PipelineLayout layout = kept.layout();
                              for (std::uint32_t i = 0; i < count; ++i) {
                                  setValues(cmd, layout, i);
                                  cmd.draw(3, 1, 0, 0);
                              }
                          }});
    };
    using Cmd = vk::CommandBuffer;
    using Layout = vk::PipelineLayout;

    const Program pushed(vk, {Shader(vk, source), flat});
    add("push constants", pushed, [&](Cmd cmd, Layout layout, std::uint32_t i) {
        cmd.pushConstants(layout, vk::ShaderStageFlagBits::eVertex, 0, sizeof(Dot), &dots[i]);
    });
    add("checked push", pushed,
        [&, push = pushed.push<Dot>()](Cmd cmd, Layout, std::uint32_t i) { push(cmd, dots[i]); });

    std::vector<DescriptorSet> dynamicSets;
    const auto addDynamic = [&](const char* way, const Buffer& buffer) {
        const DescriptorSet& dynamic = dynamicSets.emplace_back(createDescriptorSet(
            vk, {bindBuffer(0, vk::DescriptorType::eUniformBufferDynamic, buffer, sizeof(Dot))},
            vk::ShaderStageFlagBits::eVertex));
        add(way, Program(vk, {inBuffer, flat}, {*dynamic.layout}),
            [&upload, into = &buffer, set = dynamic.set](Cmd cmd, Layout layout, std::uint32_t i) {
                cmd.bindDescriptorSets(kGraphics, layout, 0, set,
                                       static_cast<std::uint32_t>(upload(*into, i).offset));
            });
    };
    addDynamic("dynamic uniform buffer", onDevice);
    addDynamic("the same in host memory", onHost);

    const vk::UniqueDescriptorSetLayout plain = oneBuffer(vk, kUniform);
    const vk::DescriptorPoolSize poolSize(kUniform, count);
    const vk::UniqueDescriptorPool pool =
        vk.device->createDescriptorPoolUnique({{}, count, poolSize});
    const std::vector layouts(count, *plain);
    const std::vector<vk::DescriptorSet> sets = vk.device->allocateDescriptorSets({*pool, layouts});
    for (std::uint32_t i = 0; i < count; ++i) {
        const vk::DescriptorBufferInfo slice = upload(onDevice, i);
        vk.device->updateDescriptorSets(vk::WriteDescriptorSet(sets[i], 0, 0, kUniform, {}, slice),
                                        {});
    }
    add("a set for each draw", Program(vk, {inBuffer, flat}, {*plain}),
        [&](Cmd cmd, Layout layout, std::uint32_t i) {
            upload(onDevice, i);
            cmd.bindDescriptorSets(kGraphics, layout, 0, sets[i], {});
        });

    vk::UniqueDescriptorSetLayout pushable;
    if (vk.has(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) {
        pushable =
            oneBuffer(vk, kUniform, vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR);
        add("push descriptors", Program(vk, {inBuffer, flat}, {*pushable}),
            [&](Cmd cmd, Layout layout, std::uint32_t i) {
                const vk::DescriptorBufferInfo slice = upload(onDevice, i);
                cmd.pushDescriptorSetKHR(kGraphics, layout, 0,
                                         vk::WriteDescriptorSet({}, 0, 0, kUniform, {}, slice));
            });
    }
    report.merge(race(vk, size, rivals, rounds));
}

void benchmark(App& app) {
    int rounds = 31;
    app.flags.number("--count", rounds, 1, 1000, "Rounds");
    app.reportFlag();
    app.parse();
    app.vk.open({.optional = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}});
    const vk::Extent2D size = app.settings.size.value_or(vk::Extent2D(400, 250));
    Report report;
    measure<SmallDot>(app.vk, size, rounds, report);
    measure<LargeDot>(app.vk, size, rounds, report);
    app.report(report);
}

} // namespace

int main(int argc, char** argv) {
    return runChapter(argc, argv, "per_draw", "Part of scripts/bench", benchmark);
}
