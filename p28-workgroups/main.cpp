// Tuning a compute kernel: its shape is a set of constants, so the program can try them all.
#include "vkmini.hpp"

namespace {

// The image is floats, four to a vec4, and zero beyond its edges.
const vkmini::Glsl kBlur{"blur.comp", vkmini::here(), R"(
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(push_constant) uniform Job { ivec2 size; int stride; int radius; } job;
layout(binding = 0) restrict readonly buffer Source { vec4 source[]; };
layout(binding = 1) restrict writeonly buffer Result { vec4 result[]; };
// [constants]
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const int ROWS = 1;      // of results, for each invocation
layout(constant_id = 3) const int RADIUS = 0;
layout(constant_id = 4) const bool PUSHED = false;  // take the radius from the push block

const int REACH = (RADIUS + 3) / 4;  // vec4s to each side
// [/constants]

vec4 load(int x, int y) {
    return uint(x) < job.stride && uint(y) < job.size.y ? source[y * job.stride + x] : vec4(0.0);
}

// [kernel]
void main() {
    const int radius = PUSHED ? job.radius : RADIUS;
    const int x = int(gl_GlobalInvocationID.x), top = int(gl_GlobalInvocationID.y) * ROWS;
    if (x >= job.stride) return;

    vec4 across[ROWS + 2 * RADIUS];  // each row, blurred sideways
    [[unroll]] for (int y = 0; y < ROWS + 2 * radius; ++y) {
        float line[8 * REACH + 4];
        [[unroll]] for (int i = 0; i <= 2 * REACH; ++i) {
            vec4 four = load(x + i - REACH, top + y - radius);
            [[unroll]] for (int lane = 0; lane < 4; ++lane) line[4 * i + lane] = four[lane];
        }
        vec4 sum = vec4(0.0);
        [[unroll]] for (int i = 4 * REACH - radius; i <= 4 * REACH + radius; ++i) {
            sum += vec4(line[i], line[i + 1], line[i + 2], line[i + 3]);
        }
        across[y] = sum;
    }
    const float scale = 1.0 / float((2 * radius + 1) * (2 * radius + 1));
    [[unroll]] for (int y = 0; y < ROWS; ++y) {
        vec4 sum = vec4(0.0);
        [[unroll]] for (int i = 0; i <= 2 * radius; ++i) sum += across[y + i];
        if (top + y < job.size.y) result[(top + y) * job.stride + x] = sum * scale;
    }
}
// [/kernel]
)"};

// Fills the source; or, with VERIFY, counts the results that a plain double loop disagrees with.
const vkmini::Glsl kPlain{"plain.comp", vkmini::here(), R"(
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
const vkmini::Glsl kShow{"show.frag", vkmini::here(), R"(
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

struct Job {
    glm::ivec2 size;
    int stride;
    int radius;
};
VKMINI_MEMBERS(Job, size, stride, radius);

struct Shape {
    int x;
    int y;
    int rows;
};

struct Trial {
    Shape shape;
    double ms;
};

// [shapes]
std::vector<Shape> shapesToTry(const vk::PhysicalDeviceLimits& limits, bool all) {
    using Sizes = std::vector<std::pair<int, int>>;
    const Sizes few = {{8, 8}, {64, 1}};
    const Sizes many = {
        {1, 32},  {8, 8},  {16, 4},  {32, 1},  {32, 4},
        {32, 16}, {64, 2}, {128, 1}, {256, 1}, {1024, 1},
    };
    std::vector<Shape> shapes;
    for (const auto& [x, y] : all ? many : few) {
        if (std::cmp_greater(x, limits.maxComputeWorkGroupSize[0]) ||
            std::cmp_greater(y, limits.maxComputeWorkGroupSize[1]) ||
            std::cmp_greater(x * y, limits.maxComputeWorkGroupInvocations)) {
            continue;
        }
        for (int rows = 1; rows <= (all ? 32 : 2); rows *= 2) shapes.push_back({x, y, rows});
    }
    return shapes;
}
// [/shapes]

class Blur {
public:
    Blur(const vkmini::Vk& vk, const vkmini::Shader& blur, const vkmini::Shader& plain,
         glm::ivec2 size)
        : vk_(vk), size_(size), source_(createImageBuffer()), result_(createImageBuffer()),
          tally_(createBuffer(vk, 4, vk::BufferUsageFlagBits::eStorageBuffer,
                              vkmini::Memory::Readback)),
          set_(createDescriptorSet(vk, {bindBuffer(0, kStorage, source_),
                                        bindBuffer(1, kStorage, result_),
                                        bindBuffer(2, kStorage, tally_)})),
          blur_(vk, {blur}, {*set_.layout}), plain_(vk, {plain}, {*set_.layout}),
          verify_(createPipeline(vk, {plain_, {{"VERIFY", true}}})) {
        const vk::UniquePipeline fill = createPipeline(vk, {plain_});
        vk.submitAndWait([&](vk::CommandBuffer cmd) { runPlain(cmd, *fill, 0); });
    }

    Job job(int radius) const { return {size_, (size_.x + 3) / 4, radius}; }
    const vkmini::DescriptorSet& set() const { return set_; }

    // [specialize]
    vk::UniquePipeline specialize(Shape shape, int radius, bool pushed) const {
        return createPipeline(vk_, {blur_,
                                    {{0, shape.x},
                                     {1, shape.y},
                                     {"ROWS", shape.rows},
                                     {"RADIUS", radius},
                                     {"PUSHED", pushed}}});
    }

    void run(vk::CommandBuffer cmd, vk::Pipeline pipeline, Shape shape, int radius) const {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
        blur_.bind(cmd, set_.set);
        pushBlur_(cmd, job(radius));
        cmd.dispatch(groups(job(radius).stride, shape.x), groups(size_.y, shape.y * shape.rows), 1);
    }
    // [/specialize]

    /// Throws unless the pipeline writes every result, and writes it right.
    void verify(vk::Pipeline pipeline, Shape shape, int radius) const {
        tally_.write(0, 0U);
        vk_.submitAndWait([&](vk::CommandBuffer cmd) {
            using namespace vkmini::use;
            vkmini::memoryBarrier(cmd, kAny, kAny);
            // NaN everywhere, so that the last trial's results cannot pass for this one's.
            cmd.fillBuffer(*result_.buffer, 0, VK_WHOLE_SIZE, UINT32_MAX);
            vkmini::memoryBarrier(cmd, kCopyTarget, kComputeStorage);
            run(cmd, pipeline, shape, radius);
            vkmini::memoryBarrier(cmd, kComputeStorage, kComputeStorage);
            runPlain(cmd, *verify_, radius);
            vkmini::memoryBarrier(cmd, kComputeStorage, kHostRead);
        });
        std::uint32_t wrong = 0;
        std::memcpy(&wrong, tally_.mapped.data(), sizeof wrong);
        if (wrong > 0)
            throw vkmini::Error("the shape {}x{} with {} rows got {} results wrong", shape.x,
                                shape.y, shape.rows, wrong);
    }

private:
    static constexpr vk::DescriptorType kStorage = vk::DescriptorType::eStorageBuffer;
    static std::uint32_t groups(int items, int each) { return (items + each - 1) / each; }

    vkmini::Buffer createImageBuffer() const {
        const vk::DeviceSize bytes = sizeof(glm::vec4) * job(0).stride * size_.y;
        if (const std::uint32_t limit = vk_.properties.limits.maxStorageBufferRange;
            bytes > limit) {
            throw vkmini::Error(
                "the image takes {} bytes, past the limit of {} on {}; give a smaller --image",
                bytes, limit, vk_.deviceName());
        }
        return createBuffer(vk_, bytes,
                            vk::BufferUsageFlagBits::eStorageBuffer |
                                vk::BufferUsageFlagBits::eTransferDst,
                            vkmini::Memory::Device);
    }

    void runPlain(vk::CommandBuffer cmd, vk::Pipeline pipeline, int radius) const {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
        plain_.bind(cmd, set_.set);
        pushPlain_(cmd, job(radius));
        cmd.dispatch(groups(size_.x, 64), size_.y, 1);
    }

    const vkmini::Vk& vk_;
    glm::ivec2 size_;
    vkmini::Buffer source_;
    vkmini::Buffer result_;
    vkmini::Buffer tally_;
    vkmini::DescriptorSet set_;
    vkmini::Program blur_;
    vkmini::Program plain_;
    vkmini::Push<Job> pushBlur_ = blur_.push<Job>();
    vkmini::Push<Job> pushPlain_ = plain_.push<Job>();
    vk::UniquePipeline verify_;
};

// [search]
std::vector<Trial> search(const vkmini::Vk& vk, const Blur& blur, const std::vector<Shape>& shapes,
                          int radius, bool pushed) {
    std::vector<vk::UniquePipeline> pipelines(shapes.size());
    vkmini::parallelFor(shapes.size(), vkmini::coreCount(), [&](std::size_t i) {
        pipelines[i] = blur.specialize(shapes[i], radius, pushed);
    });
    // Checking is also the warm-up. Then the shapes take turns, so that a drift in the GPU's clock
    // hits them all alike.
    for (std::size_t i = 0; i < shapes.size(); ++i) blur.verify(*pipelines[i], shapes[i], radius);
    const vkmini::GpuTimer timer(vk);
    std::vector<std::vector<double>> samples(shapes.size());
    for (int round = 0; round < 5; ++round) {
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            samples[i].push_back(timer.milliseconds(
                [&](vk::CommandBuffer cmd) { blur.run(cmd, *pipelines[i], shapes[i], radius); }));
        }
    }
    std::vector<Trial> trials;
    for (std::size_t i = 0; i < shapes.size(); ++i)
        trials.push_back({shapes[i], vkmini::median(samples[i])});
    std::ranges::sort(trials, {}, &Trial::ms);
    return trials;
}
// [/search]

void printTrial(const char* what, const Trial& trial) {
    fmt::print("{:24}{:9.3f} ms  workgroup {}x{}, {} rows\n", what, trial.ms, trial.shape.x,
               trial.shape.y, trial.shape.rows);
}

Shape tune(const vkmini::App& app, const Blur& blur, int radius, bool all) {
    const std::vector<Shape> shapes = shapesToTry(app.vk.properties.limits, all);
    fmt::print("trying {} shapes, three ways\n", shapes.size());
    const std::vector<Trial> trials = search(app.vk, blur, shapes, radius, false);
    printTrial("best", trials.front());
    printTrial("worst", trials.back());
    const Trial pushed = search(app.vk, blur, shapes, radius, true).front();
    printTrial("best, radius pushed", pushed);
    const Trial copy = search(app.vk, blur, shapes, 0, false).front(); // radius 0 folds to a copy
    printTrial("best copy", copy);

    std::vector<double> table;
    for (const auto& [shape, ms] : trials)
        table.insert(table.end(), {1.0 * shape.x, 1.0 * shape.y, 1.0 * shape.rows, ms});
    app.report({{"best_ms", trials.front().ms},
                {"worst_ms", trials.back().ms},
                {"runtime_radius_ms", pushed.ms},
                {"copy_ms", copy.ms},
                {"trials_x_y_rows_ms", table}});
    return trials.front().shape;
}

constexpr int kMaxRadius = 8;

void chapter(vkmini::App& app) {
    int radius = 4;
    vk::Extent2D image(512, 256);
    std::string breadth = "auto";
    app.flags.number("--radius", radius, 0, kMaxRadius, "The blur's radius");
    app.sizeFlag("--image", image, "How many floats to blur; the picture shows them scaled");
    app.flags.choice("--search", breadth, {"auto", "few", "all"},
                     "How many shapes to try; auto is few on a CPU");
    app.reportFlag();
    app.parse();
    if (std::max(image.width, image.height) > vkmini::kMaxImageSide) {
        throw vkmini::UsageError("--image is past the limit of {} a side", vkmini::kMaxImageSide);
    }
    const auto [kernel, plain, fullscreen, show] =
        app.start({512, 256}, kBlur, kPlain, vkmini::kFullscreenTriangle, kShow);

    const Blur blur(app.vk, kernel, plain, {image.width, image.height});
    const bool onCpu = app.vk.properties.deviceType == vk::PhysicalDeviceType::eCpu;
    const Shape best = tune(app, blur, radius, breadth == "all" || (breadth == "auto" && !onCpu));
    vk::UniquePipeline winner = blur.specialize(best, radius, false);

    const vkmini::Program display(app.vk, {fullscreen, show}, {*blur.set().layout});
    const vkmini::Push<Job> push = display.push<Job>();
    const vk::UniquePipeline displayPipeline =
        createPipeline(app.vk, {display, {}, app.renderOptions()});
    const auto draw = [&](const vkmini::Frame& frame) {
        vkmini::memoryBarrier(frame.cmd, vkmini::use::kAny, vkmini::use::kComputeStorage);
        blur.run(frame.cmd, *winner, best, radius);
        vkmini::memoryBarrier(frame.cmd, vkmini::use::kComputeStorage, vkmini::use::kShaderRead);
        frame.beginRendering();
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *displayPipeline);
        display.bind(frame.cmd, blur.set().set);
        push(frame.cmd, blur.job(radius));
        frame.cmd.draw(3, 1, 0, 0);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        radius = std::clamp(radius + vkmini::vertical(key), 0, kMaxRadius);
        winner = blur.specialize(best, radius, false);
    };
    app.run({draw, onKey, [&] { return fmt::format("radius {} (Up, Down)", radius); }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p28-workgroups",
                              "A compute blur that tunes its own constants", chapter);
}
