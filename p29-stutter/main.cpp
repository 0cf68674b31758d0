// New materials arrive while the program runs. Five ways to get their pipelines, and the frame
// times that each one costs.
#include "vkmini.hpp"

#include "frame_times.hpp"
#include "options.hpp"

namespace {

const vkmini::Glsl kMaterial{"material.frag", vkmini::here(), R"(
#version 460
// [either]
layout(constant_id = 0) const int MATERIAL = -1;
layout(push_constant) uniform Draw { int material; } draw;

// Specialized, this is a constant and every test of it can fold. Otherwise it is an ubershader.
int material() { return MATERIAL >= 0 ? MATERIAL : draw.material; }
bool has(int feature) { return (material() >> feature & 1) != 0; }
// [/either]
const int STRIPES = 6, BUMPS = 7, GLOSS = 8, RIM = 9, SHEEN = 10, FOG = 11;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

float wave(float turns) { return cos(6.2831853 * (fract(turns + 0.5) - 0.5)); }

void main() {
    vec2 at = uv * 2.0 - 1.0;
    vec3 albedo = vec3(has(0), has(1), has(2)) * 0.7 + 0.2;
    if (has(STRIPES)) albedo *= 0.7 + 0.3 * wave(3.0 * uv.x + 2.0 * uv.y);
    vec2 slope = at * 1.2;
    if (has(BUMPS)) slope += 0.3 * vec2(wave(3.0 * uv.x), wave(3.0 * uv.y));
    vec3 normal = normalize(vec3(slope, 1.0));

    int lights = 1 + (material() >> 3 & 7);
    vec3 color = 0.1 * albedo;
    for (int i = 0; i < lights; ++i) {
        float turn = 0.6 + 0.37 * float(i);
        vec3 light = normalize(vec3(wave(turn), wave(turn - 0.25), 0.8));
        float facing = max(dot(normal, light), 0.001);
        vec3 lit = albedo * facing;
        if (has(GLOSS))
            lit += 0.8 * pow(max(dot(normal, normalize(light + vec3(0, 0, 1))), 0.001), 24.0);
        if (has(SHEEN)) lit += vec3(0.3, 0.1, 0.4) * facing * (1.0 - normal.z);
        color += lit / float(lights);
    }
    if (has(RIM)) color += vec3(0.2, 0.5, 0.6) * (1.0 - normal.z) * (1.0 - normal.z) * 2.0;
    if (has(FOG)) color = mix(color, vec3(0.5, 0.5, 0.6), 1.0 - exp(-0.6 * uv.y));
    pixel = vec4(color, 1.0);
}
)"};

constexpr int kUbershader = -1;
constexpr int kPlainMaterial = 0;
constexpr int kArrivalsPerFrame = 8;

/// Has a pipeline for each material that is asked for.
class Compiler {
public:
    Compiler(vk::Device device, vk::PipelineCache cache, vkmini::Program program,
             const vkmini::RenderOptions& options)
        : device_(device), cache_(cache), program_(std::move(program)), defaults_(options) {
        try {
            for (int i = 0; i < std::max(vkmini::coreCount() - 1, 1); ++i) // one core draws
                workers_.emplace_back([this] { work(); });
        } catch (...) {
            stop();
            throw;
        }
    }
    ~Compiler() { stop(); }

    // [ask]
    // One thread calls these, and hands the pipelines to those that record.

    /// Returns at once, and leaves it to the workers.
    void request(int material) {
        Job& job = jobs_.try_emplace(material, material).first->second;
        if (std::exchange(job.requested, true)) return;
        const std::lock_guard lock(mutex_);
        queue_.push_back(&job);
        arrived_.notify_one();
    }

    /// Null until it is done.
    vk::Pipeline ifReady(int material) {
        const Job& job = jobs_.try_emplace(material, material).first->second;
        if (job.madeInHaste) return *job.madeInHaste;
        const bool done = job.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        return done ? *job.result.get() : vk::Pipeline();
    }

    /// Never waits for a worker, even one that has begun: it may not get a core for a long time.
    vk::Pipeline get(int material) {
        compileNow({material}, 1);
        return ifReady(material);
    }

    /// On threads of this one's priority.
    void compileNow(const std::set<int>& materials, int threads,
                    vk::PipelineCreateFlags flags = {}) {
        std::vector<Job*> missing;
        for (const int material : materials) {
            if (!ifReady(material)) missing.push_back(&jobs_.at(material));
        }
        vkmini::parallelFor(missing.size(), threads, [&](std::size_t i) {
            missing[i]->madeInHaste = create(missing[i]->material, flags);
            if (missing[i]->madeInHaste) missing[i]->claimed = true; // spare the workers
        });
    }
    // [/ask]

    std::size_t begun() const {
        return std::ranges::count_if(jobs_,
                                     [](const auto& job) { return job.second.claimed.load(); });
    }

private:
    // [worker]
    struct Job {
        explicit Job(int material) : material(material) {}

        int material;
        bool requested = false;
        std::atomic<bool> claimed = false;
        std::promise<vk::UniquePipeline> promise;
        std::shared_future<vk::UniquePipeline> result = promise.get_future();
        vk::UniquePipeline madeInHaste; ///< by compileNow
    };

    void work() {
        vkmini::platform::lowerThreadPriority();
        std::unique_lock lock(mutex_);
        while (true) {
            arrived_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
            if (stopping_) return;
            Job& job = *queue_.front();
            queue_.pop_front();
            lock.unlock(); // never hold a lock through a compile
            compileUnlessClaimed(job);
            lock.lock();
        }
    }

    void stop() {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
        arrived_.notify_all();
    }

    void compileUnlessClaimed(Job& job) const {
        if (job.claimed.exchange(true)) return;
        try {
            job.promise.set_value(create(job.material, {}));
        } catch (...) { // thrown again on the thread that asks for the result
            job.promise.set_exception(std::current_exception());
        }
    }
    // [/worker]

    // [create]
    /// Any number of threads may create pipelines through one cache: the driver locks it.
    vk::UniquePipeline create(int material, vk::PipelineCreateFlags flags) const {
        const vk::SpecializationMapEntry entry(0, 0, sizeof material);
        const vk::SpecializationInfo constant(1, &entry, sizeof material, &material);
        using enum vk::ShaderStageFlagBits;
        const std::vector<vkmini::Shader>& shaders = program_.shaders();
        const std::array stages{
            vk::PipelineShaderStageCreateInfo({}, eVertex, shaders[0].module(), "main"),
            vk::PipelineShaderStageCreateInfo({}, eFragment, shaders[1].module(), "main",
                                              &constant)};
        const auto info = defaults_.createInfo(stages, program_.layout()).setFlags(flags);
        return device_.createGraphicsPipelineUnique(cache_, info).value;
    }
    // [/create]

    vk::Device device_;
    vk::PipelineCache cache_;
    vkmini::Program program_;
    vkmini::GraphicsDefaults defaults_;
    std::map<int, Job> jobs_; // its entries never move, so the queue may point to them
    std::mutex mutex_;        // guards only the queue and stopping_
    std::condition_variable arrived_;
    bool stopping_ = false;
    std::deque<Job*> queue_;
    std::vector<std::jthread> workers_; // last, so that they end first
};

// [strategies]
struct Object {
    int material = kPlainMaterial;
    vk::Pipeline pipeline = {};
    bool onUbershader = false;
};

/// For objects whose material is new.
void assign(Compiler& compiler, Strategy strategy, std::span<Object> objects) {
    std::set<int> materials;
    for (const Object& object : objects) materials.insert(object.material);
    if (strategy == Strategy::Parallel) compiler.compileNow(materials, vkmini::coreCount());
    for (Object& object : objects) {
        if (strategy == Strategy::Background) compiler.request(object.material);
        object.onUbershader = strategy == Strategy::Ubershader || strategy == Strategy::Background;
        object.pipeline = compiler.get(object.onUbershader ? kUbershader : object.material);
    }
}

/// For `background`, in every frame. True while the object still waits.
bool switchOver(Compiler& compiler, Object& object) {
    if (!object.onUbershader) return false;
    if (const vk::Pipeline own = compiler.ifReady(object.material)) object = {object.material, own};
    return object.onUbershader;
}
// [/strategies]

void chapter(vkmini::App& app) {
    Options options(app);
    if (!options.shaderFile.empty()) return vkmini::writeFile(options.shaderFile, kMaterial.source);
    const Strategy strategy = options.strategy;
    const int count = options.objects;
    const auto [fullscreen, shader] = app.start({512, 256}, vkmini::kFullscreenTriangle, kMaterial);
    const auto requireRoomForWave = [&] {
        const int frames = std::min(app.settings.frames.value_or(count), count);
        if (strategy != Strategy::Ubershader)
            requireRoomForPipelines(app.vk, std::min(count, frames * kArrivalsPerFrame));
    };
    requireRoomForWave();

    vkmini::Stopwatch sinceFrame; // the first frame includes all that has to be built before it
    const vkmini::Program program(app.vk, {fullscreen, shader});
    // Only `warm` reads the cache: the others show a first run, every time.
    vkmini::PipelineCache cache(app.vk, options.folder, strategy != Strategy::Warm);
    auto compiler =
        std::make_unique<Compiler>(*app.vk.device, cache.get(), program, app.renderOptions());
    if (strategy == Strategy::Warm) {
        const std::set<int> recorded = loadList(options.list);
        requireRoomForPipelines(app.vk, recorded.size());
        // [warm]
        // As in chapter 23: what the cache has on one thread, and the rest on all.
        compiler->compileNow(recorded, 1,
                             vk::PipelineCreateFlagBits::eFailOnPipelineCompileRequired);
        compiler->compileNow(recorded, vkmini::coreCount());
        // [/warm]
        fmt::print("warm: built {} recorded materials; cache: {}\n", recorded.size(),
                   cache.file().status());
    }
    std::vector<Object> objects(count);
    assign(*compiler, strategy, objects);

    std::set<int> seen{kPlainMaterial};
    int arrived = 0;
    int settledAt = 0; // the frame after the last change of a pipeline
    std::vector<double> frameMs;
    const auto draw = [&](const vkmini::Frame& frame) {
        if (arrived < count) settledAt = frame.number + 1;
        const int arriving = frame.number > 0 ? std::min(kArrivalsPerFrame, count - arrived) : 0;
        for (int i = arrived; i < arrived + arriving; ++i) {
            constexpr int kShuffle = 1237; // odd, so that each material comes up once
            const int place = (options.wave * count + i + 1) % kMaterialCount;
            objects[i] = {place * kShuffle % kMaterialCount};
            seen.insert(objects[i].material);
        }
        assign(*compiler, strategy, std::span(objects).subspan(arrived, arriving));
        arrived += arriving;

        const bool withGraph =
            !app.headless() && !options.noGraph && frame.extent.height > kGraphHeight;
        vkmini::Frame above = frame;
        if (withGraph) above.extent.height -= kGraphHeight;
        frame.beginRendering();
        for (int i = 0; i < count; ++i) {
            Object& object = objects[i];
            if (strategy == Strategy::Background && switchOver(*compiler, object))
                settledAt = frame.number + 2;
            if (!frame.drawInto(above.tileOf(i, count))) continue;
            // [draw]
            frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, object.pipeline);
            frame.cmd.pushConstants<int>(program.layout(), vk::ShaderStageFlagBits::eFragment, 0,
                                         object.material);
            frame.cmd.draw(3, 1, 0, 0);
            // [/draw]
        }
        if (withGraph) drawGraph(frame, frameMs);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        requireRoomForWave();
        options.wave = (options.wave + 1) % kMaterialCount;
        arrived = 0;
    };
    const auto title = [&] {
        return fmt::format("{}, wave {} (Space), {} pipelines", options.name, options.wave,
                           compiler->begun());
    };
    const auto afterFrame = [&] {
        frameMs.push_back(std::exchange(sinceFrame, {}).milliseconds());
        return std::ssize(frameMs) < settledAt * 4 / 3 + 8; // until the last quarter is steady
    };
    app.run({draw, onKey, title, afterFrame});
    reportTimes(app, frameMs,
                {{"settled_at_frame", 1.0 * settledAt},
                 {"pipelines", static_cast<double>(compiler->begun())},
                 {"on_ubershader",
                  static_cast<double>(std::ranges::count_if(objects, &Object::onUbershader))}});
    compiler.reset(); // no worker may use the cache while it is saved
    cache.saveOrWarn();
    if (!options.list.empty()) addToList(options.list, seen);
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p29-stutter",
                              "Pipelines that are needed in mid-run, and how not to stall for them",
                              chapter);
}
