// Tuning a compute kernel: its shape is a set of constants, so the program can try them all.
#include "vkmini.hpp"

#include "images.hpp"

namespace {

// The image is floats, four to a vec4, and zero beyond its edges. Both kernels start with this.
const vkmini::Glsl kStart{"blur.comp", vkmini::here(), R"(
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(push_constant) uniform Job { ivec2 size; int stride; int radius; } job;
layout(binding = 0) restrict readonly buffer Source { vec4 source[]; };
layout(binding = 1) restrict writeonly buffer Result { vec4 result[]; };
// [constants]
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const int ROWS = 1;  // of results, for each invocation
layout(constant_id = 3) const int RADIUS = 0;

const int REACH = (RADIUS + 3) / 4;  // vec4s to each side
// [/constants]

vec4 load(int x, int y) {
    return uint(x) < job.stride && uint(y) < job.size.y ? source[y * job.stride + x] : vec4(0.0);
}
)"};

const vkmini::Glsl kFixedRadius{"", vkmini::here(), R"(
// [kernel]
void main() {
    const int x = int(gl_GlobalInvocationID.x), top = int(gl_GlobalInvocationID.y) * ROWS;
    if (x >= job.stride) return;

    vec4 across[ROWS + 2 * RADIUS];  // each row, blurred sideways
    [[unroll]] for (int y = 0; y < ROWS + 2 * RADIUS; ++y) {
        float line[8 * REACH + 4];
        [[unroll]] for (int i = 0; i <= 2 * REACH; ++i) {
            vec4 four = load(x + i - REACH, top + y - RADIUS);
            [[unroll]] for (int lane = 0; lane < 4; ++lane) line[4 * i + lane] = four[lane];
        }
        vec4 sum = vec4(0.0);
        [[unroll]] for (int i = 4 * REACH - RADIUS; i <= 4 * REACH + RADIUS; ++i) {
            sum += vec4(line[i], line[i + 1], line[i + 2], line[i + 3]);
        }
        across[y] = sum;
    }
    const float scale = 1.0 / float((2 * RADIUS + 1) * (2 * RADIUS + 1));
    [[unroll]] for (int y = 0; y < ROWS; ++y) {
        vec4 sum = vec4(0.0);
        [[unroll]] for (int i = 0; i <= 2 * RADIUS; ++i) sum += across[y + i];
        if (top + y < job.size.y) result[(top + y) * job.stride + x] = sum * scale;
    }
}
// [/kernel]
)"};

// The rival, for a radius that is pushed. No array's length or index depends on it.
const vkmini::Glsl kAnyRadius{"", vkmini::here(), R"(
// [rival]
void main() {
    const int x = int(gl_GlobalInvocationID.x), top = int(gl_GlobalInvocationID.y) * ROWS;
    const int radius = job.radius, reach = (radius + 3) / 4;
    if (x >= job.stride) return;

    vec4 sums[ROWS];
    [[unroll]] for (int y = 0; y < ROWS; ++y) sums[y] = vec4(0.0);
    for (int i = -reach; i <= reach; ++i) {
        mat4 near;  // 1 where a float of this column is within the radius of a result
        [[unroll]] for (int lane = 0; lane < 4; ++lane)
            near[lane] = step(abs(4 * i + lane - vec4(0, 1, 2, 3)), vec4(radius));
        vec4 column = vec4(0.0);  // a running sum: one row enters, and one leaves
        for (int y = -radius; y < radius; ++y) column += load(x + i, top + y);
        [[unroll]] for (int y = 0; y < ROWS; ++y) {
            column += load(x + i, top + y + radius);
            sums[y] += near * column;
            column -= load(x + i, top + y - radius);
        }
    }
    const float scale = 1.0 / float((2 * radius + 1) * (2 * radius + 1));
    [[unroll]] for (int y = 0; y < ROWS; ++y) {
        if (top + y < job.size.y) result[(top + y) * job.stride + x] = sums[y] * scale;
    }
}
// [/rival]
)"};

struct Shape {
    int x;
    int y;
    int rows;

    bool operator==(const Shape&) const = default;
};

constexpr Shape kUsualGuess{8, 8, 1};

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

/// A kernel, and the radius that it is to blur with.
struct Blur {
    vkmini::Program program;
    int radius;
    vkmini::Push<Job> push = program.push<Job>();

    // [specialize]
    vk::UniquePipeline specialize(const vkmini::Vk& vk, Shape shape) const {
        return createPipeline(
            vk, {program, {{0, shape.x}, {1, shape.y}, {"ROWS", shape.rows}, {"RADIUS", radius}}});
    }

    void run(vk::CommandBuffer cmd, vk::Pipeline pipeline, Shape shape, const Images& on) const {
        const Job job = on.job(radius);
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
        program.bind(cmd, on.set());
        push(cmd, job);
        cmd.dispatch(groupsFor(job.stride, shape.x), groupsFor(job.size.y, shape.y * shape.rows),
                     1);
    }
    // [/specialize]
};

struct Trial {
    const Blur* blur;
    Shape shape;
    vkmini::Timing ms = {};
};

// [search]
/// Times every trial, and puts the fastest first.
void search(const vkmini::Vk& vk, const Images& images, std::vector<Trial>& trials) {
    std::vector<vk::UniquePipeline> pipelines(trials.size());
    std::vector<vkmini::Record> rivals;
    {
        vkmini::Progress progress("compiling and checking", 2 * trials.size());
        vkmini::parallelFor(trials.size(), vkmini::coreCount(), [&](std::size_t i) {
            pipelines[i] = trials[i].blur->specialize(vk, trials[i].shape);
            progress.step();
        });
        for (const Trial& trial : trials) {
            rivals.emplace_back([&, pipeline = *pipelines[rivals.size()]](vk::CommandBuffer cmd) {
                trial.blur->run(cmd, pipeline, trial.shape, images);
            });
            if (const auto wrong = images.countWrong(rivals.back(), trial.blur->radius)) {
                throw vkmini::Error("the shape {}x{} with {} rows got {} results wrong",
                                    trial.shape.x, trial.shape.y, trial.shape.rows, wrong);
            }
            progress.step();
        }
    }
    const std::vector<vkmini::Timing> timings = vkmini::GpuTimer(vk).compare(rivals, 7);
    for (std::size_t i = 0; i < trials.size(); ++i) trials[i].ms = timings[i];
    std::ranges::sort(trials, {}, [](const Trial& trial) { return trial.ms.median(); });
}
// [/search]

Shape tune(const vkmini::App& app, const Images& images, const Blur& blur, const Blur& rival,
           bool all) {
    const Blur copy{blur.program, 0}; // radius 0 folds to a copy
    std::vector<Trial> trials;
    for (const Shape& shape : shapesToTry(app.vk.properties.limits, all))
        trials.insert(trials.end(), {{&blur, shape}, {&rival, shape}, {&copy, shape}});
    const glm::ivec2 size = images.job(0).size;
    fmt::print("trying {} shapes, three ways, on {}x{} floats\n", trials.size() / 3, size.x,
               size.y);
    search(app.vk, images, trials);

    std::vector<Trial> ours = trials;
    std::erase_if(ours, [&](const Trial& trial) { return trial.blur != &blur; });
    const bool tooShort = ours.front().ms.median() < vkmini::kTooShortToTimeMs;
    if (tooShort) fmt::print("too short to time, so there is no winner; give a larger --image\n");
    vkmini::Report report;
    const auto tell = [&](const char* what, const char* key, const Trial& trial) {
        report[key] = trial.ms.median();
        if (tooShort) return;
        fmt::print("{:20}{:9.3f} ms ({:.3f} to {:.3f})  workgroup {}x{}, {} rows\n", what,
                   trial.ms.median(), trial.ms.low(), trial.ms.high(), trial.shape.x, trial.shape.y,
                   trial.shape.rows);
    };
    tell("best", "best_ms", ours.front());
    tell("the usual guess", "usual_ms", *std::ranges::find(ours, kUsualGuess, &Trial::shape));
    tell("worst", "worst_ms", ours.back());
    tell("best, radius pushed", "runtime_radius_ms",
         *std::ranges::find(trials, &rival, &Trial::blur));
    tell("best copy", "copy_ms", *std::ranges::find(trials, &copy, &Trial::blur));

    std::vector<double> table;
    for (const auto& [kernel, shape, ms] : ours)
        table.insert(table.end(), {1.0 * shape.x, 1.0 * shape.y, 1.0 * shape.rows, ms.median()});
    report["trials_x_y_rows_ms"] = table;
    report["image"] = std::vector<double>{1.0 * size.x, 1.0 * size.y};
    app.report(report);
    return tooShort ? kUsualGuess : ours.front().shape;
}

constexpr int kMaxRadius = 8;

void chapter(vkmini::App& app) {
    int radius = 4;
    vk::Extent2D image;
    std::string breadth = "auto";
    app.flags.number("--radius", radius, 0, kMaxRadius, "The blur's radius");
    app.sizeFlag("--image", image,
                 "How many floats to blur (default: time a size that suits the device, and show "
                 "512x256)");
    app.flags.choice("--search", breadth, {"auto", "few", "all"},
                     "How many shapes to try; auto is few on a CPU");
    app.reportFlag();
    app.parse();
    if (std::max(image.width, image.height) > vkmini::kMaxImageSide) {
        throw vkmini::UsageError("--image is past the limit of {} a side", vkmini::kMaxImageSide);
    }
    constexpr vk::Extent2D kShown(512, 256);
    const auto [fixedRadius, anyRadius, fullscreen, show] =
        app.start(kShown, kStart.followedBy(kFixedRadius), kStart.followedBy(kAnyRadius),
                  vkmini::kFullscreenTriangle, kShow);

    const Images images(app.vk, image.width > 0 ? image : kShown);
    Blur blur{{app.vk, {fixedRadius}, {images.setLayout()}}, radius};
    const Blur rival{{app.vk, {anyRadius}, {images.setLayout()}}, radius};
    const bool onCpu = app.vk.properties.deviceType == vk::PhysicalDeviceType::eCpu;
    const bool all = breadth == "all" || (breadth == "auto" && !onCpu);
    const Shape best = image.width > 0
                           ? tune(app, images, blur, rival, all)
                           : tune(app, {app.vk, Images::sizeForTiming(app.vk)}, blur, rival, all);
    vk::UniquePipeline winner = blur.specialize(app.vk, best);

    const vkmini::Program display(app.vk, {fullscreen, show}, {images.setLayout()});
    const vkmini::Push<Job> push = display.push<Job>();
    const vk::UniquePipeline displayPipeline =
        createPipeline(app.vk, {display, {}, app.renderOptions()});
    const auto draw = [&](const vkmini::Frame& frame) {
        vkmini::memoryBarrier(frame.cmd, vkmini::use::kAny, vkmini::use::kComputeStorage);
        blur.run(frame.cmd, *winner, best, images);
        vkmini::memoryBarrier(frame.cmd, vkmini::use::kComputeStorage, vkmini::use::kShaderRead);
        frame.beginRendering();
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *displayPipeline);
        display.bind(frame.cmd, images.set());
        push(frame.cmd, images.job(blur.radius));
        frame.cmd.draw(3, 1, 0, 0);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        blur.radius = std::clamp(blur.radius + vkmini::vertical(key), 0, kMaxRadius);
        winner = blur.specialize(app.vk, best);
    };
    app.run({draw, onKey, [&] { return fmt::format("radius {} (Up, Down)", blur.radius); }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p28-workgroups",
                              "A compute blur that tunes its own constants", chapter);
}
