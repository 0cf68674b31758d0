// What the blur reads and writes: a pattern, a check of the result, and a way to show both.
#pragma once

#include "vkmini.hpp"

#include <bit>

// Fills the source; or, with VERIFY, counts the results that a plain double loop disagrees with.
inline const vkmini::Glsl kPlain{"plain.comp", vkmini::here(), R"(
#version 460
layout(local_size_x = 64) in;
layout(push_constant) uniform Job { ivec2 size; int stride; int radius; } job;
layout(constant_id = 0) const bool VERIFY = false;
layout(binding = 0) buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(binding = 2) buffer Tally { uint wrong; };

float pattern(ivec2 at) {
    if (any(greaterThanEqual(uvec2(at), uvec2(job.size)))) return 0.0;
    float speckle = float((uint(at.x) * 73u + uint(at.y * at.y) * 151u) % 17u) / 64.0;
    return speckle + ((at.x / 48 + at.y / 40) % 3 == 0 ? 0.75 : 0.0);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    int index = at.y * job.stride * 4 + at.x;
    if (!VERIFY && at.x < job.stride * 4) source[index] = pattern(at);
    if (!VERIFY || at.x >= job.size.x) return;
    float sum = 0.0, side = float(2 * job.radius + 1);
    for (int y = -job.radius; y <= job.radius; ++y) {
        for (int x = -job.radius; x <= job.radius; ++x) sum += pattern(at + ivec2(x, y));
    }
    if (!(abs(result[index] - sum / (side * side)) < 1e-5)) atomicAdd(wrong, 1u);
}
)"};

// The source on the left, and the result on the right.
inline const vkmini::Glsl kShow{"show.frag", vkmini::here(), R"(
#version 460
layout(push_constant) uniform Job { ivec2 size; int stride; int radius; } job;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) readonly buffer Result { float result[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() {
    ivec2 at = ivec2(uv * vec2(job.size));
    int index = at.y * job.stride * 4 + at.x;
    float value = at.x < job.size.x / 3 ? source[index] : result[index];
    pixel = vec4(value, value * value, 0.25 + 0.25 * value, 1.0);
}
)"};

/// An image is floats, four to a vec4, with `stride` vec4s to a row.
struct Job {
    glm::ivec2 size;
    int stride;
    int radius;
};
VKMINI_MEMBERS(Job, size, stride, radius);

inline std::uint32_t groupsFor(int items, int each) {
    return (items + each - 1) / each;
}

/// The source at binding 0, and the result at binding 1.
class Images {
public:
    Images(const vkmini::Vk& vk, vk::Extent2D size)
        : vk_(vk), size_(size.width, size.height), source_(createImageBuffer()),
          result_(createImageBuffer()),
          tally_(createBuffer(vk, 4, vk::BufferUsageFlagBits::eStorageBuffer,
                              vkmini::Memory::Readback)),
          set_(createDescriptorSet(vk, {bindBuffer(0, kStorage, source_),
                                        bindBuffer(1, kStorage, result_),
                                        bindBuffer(2, kStorage, tally_)})),
          plain_(vk, {{vk, kPlain}}, {setLayout()}),
          verify_(createPipeline(vk, {plain_, {{"VERIFY", true}}})) {
        const vk::UniquePipeline fill = createPipeline(vk, {plain_});
        vk.submitAndWait([&](vk::CommandBuffer cmd) { runPlain(cmd, *fill, 0); });
    }

    /// Large enough to take measurable time and to outgrow the caches, and within every limit.
    static vk::Extent2D sizeForTiming(const vkmini::Vk& vk) {
        if (vk.isCpu()) return {512, 256};
        vk::DeviceSize ownMemory = 0;
        for (const vk::MemoryHeap& heap : vk.phys.getMemoryProperties().memoryHeaps) {
            if (heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal)
                ownMemory = std::max(ownMemory, heap.size);
        }
        const bool discrete = vk.properties.deviceType == vk::PhysicalDeviceType::eDiscreteGpu;
        const auto room =
            std::min<vk::DeviceSize>(vk.properties.limits.maxStorageBufferRange, ownMemory / 8);
        std::uint32_t side = discrete ? 8192 : 4096;
        while (sizeof(float) * side * side > room) side /= 2;
        return {side, side};
    }

    Job job(int radius) const { return {size_, (size_.x + 3) / 4, radius}; }
    glm::ivec2 size() const { return size_; }
    vk::DeviceSize bytes() const { return sizeof(glm::vec4) * job(0).stride * size_.y; }
    /// The driver's own way to move those bytes.
    void copy(vk::CommandBuffer cmd) const {
        cmd.copyBuffer(*source_.buffer, *result_.buffer, vk::BufferCopy(0, 0, bytes()));
    }
    vk::DescriptorSet set() const { return set_.set; }
    vk::DescriptorSetLayout setLayout() const { return *set_.layout; }

    /// How many results `blur` leaves unwritten or gets wrong.
    std::uint32_t countWrong(const vkmini::Record& blur, int radius) const {
        tally_.write(0, 0U);
        vk_.submitAndWait([&](vk::CommandBuffer cmd) {
            using namespace vkmini::use;
            vkmini::memoryBarrier(cmd, kAny, kAny);
            // No blur of the pattern gives -1. NaN would not do: a driver may assume there is none.
            cmd.fillBuffer(*result_.buffer, 0, VK_WHOLE_SIZE, std::bit_cast<std::uint32_t>(-1.0F));
            vkmini::memoryBarrier(cmd, kCopyTarget, kComputeStorage);
            blur(cmd);
            vkmini::memoryBarrier(cmd, kComputeStorage, kComputeStorage);
            runPlain(cmd, *verify_, radius);
            vkmini::memoryBarrier(cmd, kComputeStorage, kHostRead);
        });
        std::uint32_t wrong = 0;
        std::memcpy(&wrong, tally_.mapped.data(), sizeof wrong);
        return wrong;
    }

private:
    static constexpr vk::DescriptorType kStorage = vk::DescriptorType::eStorageBuffer;

    vkmini::Buffer createImageBuffer() const {
        if (const std::uint32_t limit = vk_.properties.limits.maxStorageBufferRange;
            bytes() > limit) {
            throw vkmini::Error(
                "the image takes {} bytes, past the limit of {} on {}; give a smaller --image",
                bytes(), limit, vk_.deviceName());
        }
        using enum vk::BufferUsageFlagBits;
        return createBuffer(vk_, bytes(), eStorageBuffer | eTransferSrc | eTransferDst,
                            vkmini::Memory::Device);
    }

    void runPlain(vk::CommandBuffer cmd, vk::Pipeline pipeline, int radius) const {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
        plain_.bind(cmd, set_.set);
        push_(cmd, job(radius));
        cmd.dispatch(groupsFor(size_.x, 64), size_.y, 1);
    }

    const vkmini::Vk& vk_;
    glm::ivec2 size_;
    vkmini::Buffer source_;
    vkmini::Buffer result_;
    vkmini::Buffer tally_;
    vkmini::DescriptorSet set_;
    vkmini::Program plain_;
    vkmini::Push<Job> push_ = plain_.push<Job>();
    vk::UniquePipeline verify_;
};
