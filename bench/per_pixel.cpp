// 128 bytes that the fragment shader reads for every pixel, from each place that can hold them.
// Chapter 31 reads its values once for each vertex, so there the number of draws is the limit.
#include "vkmini.hpp"

namespace {

using namespace vkmini;

const Glsl kSpots{"spots.frag", here(), R"(
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#define VALUES { vec4 spots[8]; }
#if defined(PUSHED)
layout(push_constant) uniform Push VALUES;
#elif defined(UNIFORM)
layout(binding = 0) uniform One VALUES;
#elif defined(STORAGE)
layout(binding = 0) readonly restrict buffer One VALUES;
#else
layout(buffer_reference) readonly restrict buffer Pointer VALUES;
layout(push_constant) uniform Push { Pointer pointer; };
#define spots pointer.spots
#endif
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() {
    vec2 sum = vec2(0.0);
    [[unroll]] for (int i = 0; i < 8; ++i) {
        vec2 away = uv - spots[i].xy;
        sum += spots[i].zw * max(1.0 - 8.0 * dot(away, away), 0.0);
    }
    pixel = vec4(sum, 0.5, 1.0);
}
)"};

using Spots = std::array<glm::vec4, 8>;
constexpr int kDraws = 256;
constexpr std::uint32_t kStride = 256; // the largest alignment that a device may ask for
constexpr auto kFragment = vk::ShaderStageFlagBits::eFragment;

Spots spotsOf(int draw) {
    Spots spots;
    for (int i = 0; i < 8; ++i) {
        const glm::vec4 seed = glm::vec4(0.37, 0.61, 0.23, 0.71) * static_cast<float>(8 * draw + i);
        spots[i] = glm::fract(seed) * glm::vec4(1, 1, 0.4, 0.4);
    }
    return spots;
}

class Way {
public:
    /// With `shared`, all draws read one block, which is written and bound once.
    Way(const Vk& vk, const std::string& source, Memory memory, bool shared) : source_(source) {
        using enum vk::BufferUsageFlagBits;
        using Type = vk::DescriptorType;
        buffer_ = createBuffer(vk, vk::DeviceSize{kDraws} * kStride,
                               eUniformBuffer | eStorageBuffer | eShaderDeviceAddress, memory);
        std::vector<vk::DescriptorSetLayout> sets;
        if (source == "UNIFORM" || source == "STORAGE") {
            const auto type =
                source == "UNIFORM" ? Type::eUniformBufferDynamic : Type::eStorageBufferDynamic;
            set_ =
                createDescriptorSet(vk, {bindBuffer(0, type, buffer_, sizeof(Spots))}, kFragment);
            sets.push_back(*set_.layout);
        }
        program_.emplace(
            vk, std::vector<Shader>{{vk, kFullscreenTriangle}, {vk, kSpots.with(source)}}, sets);
        layout_ = program_->layout();
        pipeline_ = createPipeline(vk, {*program_});
        for (int draw = 0; draw < (shared ? 1 : kDraws); ++draw) values_.push_back(spotsOf(draw));
    }

    std::string label() const {
        if (source_ == "PUSHED") return "pushed";
        return lowercase(source_) + (buffer_.isDeviceLocal ? ", device memory" : ", host memory");
    }

    void draw(const Frame& frame) const {
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
        for (std::uint32_t i = 0; i < kDraws; ++i) {
            if (i < values_.size()) send(frame.cmd, values_[i], i * kStride);
            if (frame.drawInto(frame.tileOf(static_cast<int>(i), kDraws)))
                frame.cmd.draw(3, 1, 0, 0);
        }
    }

private:
    void send(vk::CommandBuffer cmd, const Spots& spots, std::uint32_t offset) const {
        if (source_ == "PUSHED") return cmd.pushConstants<glm::vec4>(layout_, kFragment, 0, spots);
        buffer_.write(offset, spots);
        if (set_.set) {
            cmd.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, layout_, 0, set_.set, offset);
        } else {
            cmd.pushConstants<vk::DeviceAddress>(layout_, kFragment, 0, buffer_.address + offset);
        }
    }

    std::string source_;
    Buffer buffer_;
    DescriptorSet set_;
    std::optional<Program> program_;
    vk::PipelineLayout layout_;
    vk::UniquePipeline pipeline_;
    std::vector<Spots> values_;
};

void benchmark(App& app) {
    int rounds = 21;
    bool shared = false;
    app.flags.number("--rounds", rounds, 1, 1000, "How often each way is timed");
    app.flags.toggle("--shared", shared, "All draws read the same values");
    app.reportFlag();
    constexpr vk::Extent2D kSize(1920, 1080);
    app.start(kSize, {.required = {"bufferDeviceAddress"}});
    std::vector<Rival> rivals;
    for (const char* source : {"PUSHED", "UNIFORM", "STORAGE", "ADDRESS"}) {
        for (const Memory memory : {Memory::Upload, Memory::Staging}) {
            const auto way = std::make_shared<Way>(app.vk, source, memory, shared);
            if (rivals.empty() || rivals.back().name != way->label())
                rivals.push_back({way->label(), [way](const Frame& frame) { way->draw(frame); }});
        }
    }
    app.report(race(app.vk, app.settings.size.value_or(kSize), rivals, rounds));
}

} // namespace

int main(int argc, char** argv) {
    return runChapter(argc, argv, "per_pixel", "Values that every pixel reads", benchmark);
}
