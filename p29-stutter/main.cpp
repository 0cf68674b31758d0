// New materials arrive while the program runs. Five ways to get their pipelines, and the frame
// times that each one costs.
#include "vkmini.hpp"

#include <set>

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
        if (has(GLOSS)) lit += 0.8 * pow(max(dot(normal, normalize(light + vec3(0, 0, 1))), 0.001), 24.0);
        if (has(SHEEN)) lit += vec3(0.3, 0.1, 0.4) * facing * (1.0 - normal.z);
        color += lit / float(lights);
    }
    if (has(RIM)) color += vec3(0.2, 0.5, 0.6) * (1.0 - normal.z) * (1.0 - normal.z) * 2.0;
    if (has(FOG)) color = mix(color, vec3(0.5, 0.5, 0.6), 1.0 - exp(-0.6 * uv.y));
    pixel = vec4(color, 1.0);
}
)"};

struct Draw {
    int material;
};
VKMINI_MEMBERS(Draw, material);

constexpr int kMaterialCount = 4096;
constexpr int kPlainMaterial = 0;
constexpr int kArrivalsPerFrame = 8;

enum class Strategy { Block, Parallel, Ubershader, Background, Warm };
const std::vector<std::string> kStrategyNames{"block", "parallel", "ubershader", "background",
                                              "warm"};

struct Object {
    int material = kPlainMaterial;
    const vkmini::Pipeline* pipeline = nullptr;
    vkmini::PipelineFuture better = {};
};

struct Materials {
    Strategy strategy;
    vkmini::Program program;
    vkmini::RenderOptions options;
    vkmini::PipelineLibrary library;
    std::set<int> seen = {};

    // [strategies]
    vkmini::PipelineDescriptor specialized(int material) const {
        return {program, {{"MATERIAL", material}}, options};
    }

    void assign(std::span<Object> objects) {
        if (strategy == Strategy::Parallel) { // all cores start now, and get() waits for them
            for (const Object& object : objects) library.request(specialized(object.material));
        }
        for (Object& object : objects) {
            seen.insert(object.material);
            const vkmini::PipelineDescriptor own = specialized(object.material);
            if (strategy == Strategy::Ubershader || strategy == Strategy::Background) {
                object.pipeline = &library.get({program, {}, options});
            } else {
                object.pipeline = &library.get(own); // compiles now, unless it exists
            }
            if (strategy == Strategy::Background) object.better = library.request(own);
        }
    }

    /// True while the object still waits for its pipeline.
    static bool switchOver(Object& object) {
        if (object.better.valid() && vkmini::isReady(object.better)) {
            object.pipeline = &std::exchange(object.better, {}).get();
        }
        return object.better.valid();
    }
    // [/strategies]

    // [warm]
    void warmUp(const std::set<int>& recorded) {
        for (const int material : recorded) library.requestUnlessCached(specialized(material));
        for (const int material : recorded) library.get(specialized(material));
    }
    // [/warm]
};

constexpr vkmini::SealFormat kListFormat{{'V', 'K', 'M', 'L'}, 1};

/// The materials that earlier runs met. Without a usable list, none.
std::set<int> loadList(const vkmini::Path& file) {
    std::set<int> materials;
    try {
        const vkmini::Bytes bytes = vkmini::readFile(file, vkmini::kMiB);
        vkmini::ByteView rest = unseal(kListFormat, bytes);
        for (int material = 0; vkmini::takeValue(rest, material);)
            materials.insert(material & (kMaterialCount - 1));
    } catch (const vkmini::Error&) {
        materials.clear();
    }
    return materials;
}

void addToList(const vkmini::Path& file, std::set<int> materials) {
    try {
        std::filesystem::create_directories(file.parent_path());
        const vkmini::FolderLock lock(file.parent_path());
        const std::set<int> recorded = loadList(file);
        materials.insert(recorded.begin(), recorded.end());
        const std::vector<int> list(materials.begin(), materials.end());
        if (materials != recorded)
            vkmini::writeFile(file, seal(kListFormat, vkmini::bytesOf<int>(list)));
    } catch (const std::runtime_error& error) {
        fmt::print("the list of materials was not saved: {}\n", error.what());
    }
}

constexpr int kGraphHeight = 64;

/// A bar for each recent frame: a pixel to a millisecond, and red past two refreshes at 60 Hz.
void drawGraph(const vkmini::Frame& frame, std::span<const double> frameMs) {
    const int bottom = static_cast<int>(frame.extent.height);
    std::array<std::vector<vkmini::Box>, 2> bars;
    int x = 0;
    for (const double ms :
         frameMs.last(std::min<std::size_t>(frameMs.size(), frame.extent.width / 2))) {
        const int height = static_cast<int>(std::clamp<double>(ms, 1, kGraphHeight));
        bars[ms > 33 ? 1 : 0].push_back({std::exchange(x, x + 2), bottom - height, 2, height});
    }
    frame.fill(bars[0], {0.3F, 0.8F, 0.4F, 1});
    frame.fill(bars[1], {0.9F, 0.2F, 0.2F, 1});
    if (!frameMs.empty())
        frame.label(fmt::format("{:.1f} ms", frameMs.back()), 4, bottom - kGraphHeight + 4);
}

void reportTimes(const vkmini::App& app, const std::vector<double>& frameMs,
                 vkmini::Report report) {
    if (frameMs.empty()) return;
    const auto later = std::span(frameMs).subspan(1);
    const auto lastQuarter = later.last((later.size() + 3) / 4);
    report["frame_ms"] = frameMs;
    for (const auto& [name, ms] : {std::pair("first_frame_ms", frameMs[0]),
                                   {"median_frame_ms", vkmini::median(later)},
                                   {"p99_frame_ms", vkmini::percentile(later, 0.99)},
                                   {"worst_frame_ms", vkmini::percentile(later, 1)},
                                   {"steady_frame_ms", vkmini::median(lastQuarter)}}) {
        fmt::print("{:16}{:9.2f}\n", name, ms);
        report[name] = ms;
    }
    app.report(report);
}

void chapter(vkmini::App& app) {
    int count = 256;
    int wave = 0;
    bool noGraph = false;
    bool driverCache = false;
    std::string name = "background";
    std::string folder = vkmini::userCacheFolder();
    app.flags.number("--variants", count, 1, kMaterialCount - 1,
                     "Objects, each of which gets a new material");
    app.flags.choice("--strategy", name, kStrategyNames, "How to get their pipelines");
    app.flags.number("--wave", wave, 0, 1000, "Which set of materials arrives");
    app.flags.toggle("--no-graph", noGraph, "Leave the frame times out of the window");
    app.flags.text("--cache-dir", folder, "DIR",
                   "Where cache and list live (default: your cache folder)");
    app.flags.toggle("--driver-cache", driverCache,
                     "Leave the driver's own disk cache on, which hides compiles that it has seen");
    app.reportFlag();
    std::string shaderFile;
    app.flags.text("--save-shader", shaderFile, "FILE",
                   "Write the material's GLSL, for vkconst, and stop");
    app.parse();
    if (!shaderFile.empty()) return vkmini::writeFile(shaderFile, kMaterial.source);
    if (!driverCache) vkmini::turnOffDriverCache();
    const auto [fullscreen, shader] = app.start({512, 256}, vkmini::kFullscreenTriangle, kMaterial);

    vkmini::Stopwatch sinceFrame; // the first frame includes all that has to be built before it
    const auto strategy =
        static_cast<Strategy>(std::ranges::find(kStrategyNames, name) - kStrategyNames.begin());
    // Only `warm` reads the cache: the others show a first run, every time.
    Materials materials{
        strategy,
        {app.vk, {fullscreen, shader}},
        app.renderOptions(),
        vkmini::PipelineLibrary(app.vk, {.cacheFolder = folder,
                                         .maxPipelinesPerProgram = kMaterialCount + 1,
                                         .startEmpty = strategy != Strategy::Warm})};
    const auto requireRoomForWave = [&] {
        const int frames = std::min(app.settings.frames.value_or(count), count);
        if (strategy != Strategy::Ubershader)
            requireRoomForPipelines(app.vk, std::min(count, frames * kArrivalsPerFrame));
    };
    requireRoomForWave();
    const vkmini::Push<Draw> push = materials.program.push<Draw>();
    const vkmini::Path list = folder.empty() ? "" : vkmini::Path(folder) / "p29-materials.list";
    if (strategy == Strategy::Warm) {
        const std::set<int> recorded = loadList(list);
        requireRoomForPipelines(app.vk, recorded.size());
        materials.warmUp(recorded);
        fmt::print("warm: built {} recorded materials; cache: {}\n", materials.library.built(),
                   materials.library.cacheFile().status());
    }
    std::vector<Object> objects(count);
    materials.assign(objects);

    int arrived = 0;
    int settledAt = 0; // the frame after the last change of a pipeline
    std::vector<double> frameMs;
    const auto draw = [&](const vkmini::Frame& frame) {
        const int frames = frame.number + 1;
        if (arrived < count) settledAt = frames;
        const int arriving = frame.number > 0 ? std::min(kArrivalsPerFrame, count - arrived) : 0;
        for (int i = arrived; i < arrived + arriving; ++i)
            objects[i] = {(wave * count + i + 1) % kMaterialCount * 1237 % kMaterialCount};
        materials.assign(std::span(objects).subspan(arrived, arriving));
        arrived += arriving;
        const bool withGraph = !app.headless() && !noGraph && frame.extent.height > kGraphHeight;
        vkmini::Frame above = frame;
        if (withGraph) above.extent.height -= kGraphHeight;
        frame.beginRendering();
        for (int i = 0; i < count; ++i) {
            if (Materials::switchOver(objects[i])) settledAt = frames + 1;
            if (!frame.drawInto(above.tileOf(i, count))) continue;
            objects[i].pipeline->bind(frame.cmd);
            push(frame.cmd, {objects[i].material});
            frame.cmd.draw(3, 1, 0, 0);
        }
        if (withGraph) drawGraph(frame, frameMs);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        requireRoomForWave();
        wave = (wave + 1) % kMaterialCount;
        arrived = 0;
    };
    const auto title = [&] {
        return fmt::format("{}, wave {} (Space), {} pipelines", name, wave,
                           materials.library.built());
    };
    const auto afterFrame = [&] {
        frameMs.push_back(std::exchange(sinceFrame, {}).milliseconds());
        return std::ssize(frameMs) < settledAt * 4 / 3 + 8; // until the last quarter is steady
    };
    app.run({draw, onKey, title, afterFrame});
    const auto onUbershader = std::ranges::count_if(objects, [](const Object& object) {
        return object.pipeline->descriptor.constants.empty();
    });
    reportTimes(app, frameMs,
                {{"settled_at_frame", 1.0 * settledAt},
                 {"pipelines", static_cast<double>(materials.library.built())},
                 {"on_ubershader", static_cast<double>(onUbershader)}});
    if (!list.empty()) addToList(list, materials.seen);
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p29-stutter",
                              "Pipelines that are needed in mid-run, and how not to stall for them",
                              chapter);
}
