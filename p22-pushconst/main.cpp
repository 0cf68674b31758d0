// Push constants: values that change with every draw, and what to do when they do not fit.
#include "vkmini.hpp"

namespace {

using Stage = vk::ShaderStageFlagBits;

const vkmini::Glsl kSquare{"square.vert", vkmini::here(), R"(
#version 460
// [vertex-block]
layout(push_constant) uniform Transform {
    mat2 basis;   // bytes 0 to 15
    vec2 centre;  // bytes 16 to 23
} transform;
// [/vertex-block]
const vec2 CORNERS[] = {{-1, -1}, {1, -1}, {-1, 1}, {-1, 1}, {1, -1}, {1, 1}};
void main() {
    gl_Position = vec4(transform.basis * CORNERS[gl_VertexIndex] + transform.centre, 0.0, 1.0);
}
)"};

const vkmini::Glsl kPaint{"paint.frag", vkmini::here(), R"(
#version 460
// [fragment-block]
layout(push_constant) uniform Paint {
    layout(offset = 32) vec3 color;  // bytes 32 to 43
    float shade;                     // bytes 44 to 47
} paint;
// [/fragment-block]
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(paint.color * paint.shade, 1.0); }
)"};

const vkmini::Glsl kChart{"chart.frag", vkmini::here(), R"(
#version 460
// [large-block]
#extension GL_EXT_scalar_block_layout : require  // allows std430 on a uniform block
#ifdef IN_BUFFER
layout(std430, set = 0, binding = 0)
#else
layout(std430, push_constant)
#endif
uniform Chart {
    vec4 colors[8];
    float heights[16];
} chart;
// [/large-block]
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() {
    pixel = vec4(0.1, 0.1, 0.14, 1.0);
    // A loop, so that every invocation indexes the arrays with the same value.
    for (int bar = 0; bar < 16; ++bar) {
        bool inside = int(uv.x * 16.0) == bar && 1.0 - uv.y < chart.heights[bar];
        pixel = inside ? chart.colors[bar / 2] : pixel;
    }
}
)"};

// [structs]
struct Transform {
    glm::mat2 basis;
    glm::vec2 centre;
};
static_assert(offsetof(Transform, centre) == 16);

struct Paint {
    glm::vec3 color;
    float shade;
};
static_assert(offsetof(Paint, shade) == 12);

// In std430, the default here, a vec3 starts on a multiple of 16. So it cannot follow at 24.
constexpr std::uint32_t kPaintOffset = 32;

constexpr std::array kRanges{
    vk::PushConstantRange(Stage::eVertex, 0, sizeof(Transform)),
    vk::PushConstantRange(Stage::eFragment, kPaintOffset, sizeof(Paint)),
};
// [/structs]

// [chart]
struct Chart {
    std::array<glm::vec4, 8> colors;
    std::array<float, 16> heights;
};
static_assert(sizeof(Chart) == 192);
// [/chart]

constexpr std::uint32_t kChartsPerFrame = 2;

vk::UniquePipeline buildPipeline(const vkmini::App& app, vk::PipelineLayout layout,
                                 const vkmini::Shader& vertex, const vkmini::Shader& fragment) {
    const vkmini::GraphicsDefaults defaults(app.renderOptions());
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{{
        {{}, Stage::eVertex, vertex.module(), "main"},
        {{}, Stage::eFragment, fragment.module(), "main"},
    }};
    return app.vk.device->createGraphicsPipelineUnique({}, defaults.createInfo(stages, layout))
        .value;
}

Transform placeSquare(int index, float seconds) {
    const auto step = static_cast<float>(index);
    const float angle = 0.3F * step + 0.2F + seconds;
    const glm::vec2 axis = (0.42F - 0.09F * step) * glm::vec2(std::cos(angle), std::sin(angle));
    return {glm::mat2(axis.x, axis.y, -axis.y, axis.x), {0.33F * step - 0.35F, 0.3F * step - 0.3F}};
}

// [push]
void drawSquares(vk::CommandBuffer cmd, vk::PipelineLayout layout, glm::vec3 color, float seconds) {
    // Push values are undefined when recording begins, so every frame sets them all once.
    Paint paint{color, 1.0F};
    cmd.pushConstants(layout, Stage::eFragment, kPaintOffset, sizeof paint, &paint);

    for (int index = 0; index < 4; ++index) {
        const Transform transform = placeSquare(index, seconds);
        cmd.pushConstants(layout, Stage::eVertex, 0, sizeof transform, &transform);
        cmd.draw(6, 1, 0, 0);

        // A partial update: four bytes change for the next draw, and the colour stays.
        paint.shade *= 0.7F;
        cmd.pushConstants(layout, Stage::eFragment, kPaintOffset + offsetof(Paint, shade),
                          sizeof paint.shade, &paint.shade);
    }
}
// [/push]

Chart fillChart(std::uint32_t index, float seconds) {
    const auto which = static_cast<float>(index);
    Chart chart{};
    for (std::size_t i = 0; i < chart.colors.size(); ++i) {
        const float along = static_cast<float>(i) / 7;
        chart.colors[i] = {along, 0.8F - 0.5F * which, 1 - 0.7F * along, 1};
    }
    for (std::size_t i = 0; i < chart.heights.size(); ++i) {
        chart.heights[i] =
            0.5F + 0.4F * std::sin(0.5F * static_cast<float>(i) + 2 * which + seconds);
    }
    return chart;
}

/// Gets a Chart to the shader, by push constants or through a uniform buffer.
class ChartSender {
public:
    // [sender-setup]
    ChartSender(const vkmini::Vk& vk, bool byPush) : byPush_(byPush) {
        if (byPush) {
            const vk::PushConstantRange range(Stage::eFragment, 0, sizeof(Chart));
            layout_ = vk.device->createPipelineLayoutUnique({{}, {}, range});
            return;
        }
        const vk::DeviceSize alignment = vk.properties.limits.minUniformBufferOffsetAlignment;
        sliceBytes_ = vkmini::roundUp<vk::DeviceSize>(sizeof(Chart), alignment);
        slices_ =
            vkmini::createBuffer(vk, sliceBytes_ * kChartsPerFrame * vkmini::kFramesInFlight,
                                 vk::BufferUsageFlagBits::eUniformBuffer, vkmini::Memory::Upload);
        const vk::DescriptorType type = vk::DescriptorType::eUniformBufferDynamic;
        descriptors_ = vkmini::createDescriptorSet(
            vk, {vkmini::bindBuffer(0, type, slices_, sizeof(Chart))}, Stage::eFragment);
        layout_ = vk.device->createPipelineLayoutUnique({{}, *descriptors_.layout});
    }
    // [/sender-setup]

    // [send]
    void send(const vkmini::Frame& frame, std::uint32_t index, const Chart& chart) const {
        if (byPush_) {
            frame.cmd.pushConstants(*layout_, Stage::eFragment, 0, sizeof chart, &chart);
            return;
        }
        // The GPU reads the buffer later, so each draw of each frame in flight needs its own slice.
        if (index >= kChartsPerFrame) throw vkmini::Error("the frame has no slice left");
        const auto offset =
            static_cast<std::uint32_t>((frame.slot * kChartsPerFrame + index) * sliceBytes_);
        slices_.write(offset, chart);
        frame.cmd.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *layout_, 0,
                                     descriptors_.set, offset);
    }
    // [/send]

    vk::PipelineLayout layout() const { return *layout_; }

private:
    bool byPush_;
    vk::DeviceSize sliceBytes_ = 0;
    vkmini::Buffer slices_;
    vkmini::DescriptorSet descriptors_;
    vk::UniquePipelineLayout layout_;
};

// [limit]
bool choosePush(const vkmini::Vk& vk, const std::string& choice) {
    const std::uint32_t limit = vk.phys.getProperties().limits.maxPushConstantsSize;
    const bool fits = sizeof(Chart) <= limit;
    if (choice == "push" && !fits) {
        throw vkmini::Error("the block has {} bytes and {} allows {} of push constants; "
                            "use --large-block ubo or auto",
                            sizeof(Chart), vk.deviceName(), limit);
    }
    const bool byPush = fits && choice != "ubo";
    fmt::print("large block: {} bytes by {} (the push limit is {})\n", sizeof(Chart),
               byPush ? "push constants" : "uniform buffer", limit);
    return byPush;
}
// [/limit]

void chapter(vkmini::App& app) {
    std::array color{1.0F, 0.6F, 0.2F};
    std::string largeBlock = "auto";
    app.flags.numbers("--color", color, 0, 1, "The squares' colour factor: red, green, blue");
    app.flags.choice("--large-block", largeBlock, {"auto", "push", "ubo"},
                     "How the 192-byte block travels");
    const auto [square, paint, fullscreen, chartByPush, chartInBuffer] = app.start(
        {512, 256}, kSquare, kPaint, vkmini::kFullscreenTriangle, kChart, kChart.with("IN_BUFFER"));

    // [layout]
    const auto layout = app.vk.device->createPipelineLayoutUnique(
        vk::PipelineLayoutCreateInfo().setPushConstantRanges(kRanges));
    // [/layout]
    const vk::UniquePipeline squares = buildPipeline(app, *layout, square, paint);

    const bool byPush = choosePush(app.vk, largeBlock);
    const ChartSender sender(app.vk, byPush);
    const vk::UniquePipeline charts =
        buildPipeline(app, sender.layout(), fullscreen, byPush ? chartByPush : chartInBuffer);

    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        if (frame.drawInto(frame.tile(0, 2, 1))) {
            frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *squares);
            drawSquares(frame.cmd, *layout, {color[0], color[1], color[2]}, frame.seconds);
        }
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *charts);
        for (std::uint32_t index = 0; index < kChartsPerFrame; ++index) {
            if (!frame.drawInto(frame.tile(index == 0 ? 1 : 3, 2, 2))) continue;
            sender.send(frame, index, fillChart(index, frame.seconds));
            frame.cmd.draw(3, 1, 0, 0);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) { // a new value needs no new pipeline
        if (key == vkmini::Key::Space) std::ranges::rotate(color, color.begin() + 1);
    };
    const auto title = [&] { return fmt::format("color {} (Space)", fmt::join(color, ",")); };
    app.run({draw, onKey, title});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p22-pushconst",
                              "Push constants, and a uniform buffer where they do not fit",
                              chapter);
}
