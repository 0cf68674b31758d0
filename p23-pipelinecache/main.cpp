// A pipeline cache: compile many variants once, on all cores, and keep them for the next run.
#include "vkmini.hpp"

#include <atomic>

namespace {

// Rippled metal under coloured lights. Every wave and light follows from SEED, so each variant
// unrolls and folds into different machine code.
const vkmini::Glsl kRipples{"ripples.frag", vkmini::here(), R"(
#version 460
layout(constant_id = 0) const uint SEED = 0;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
const uint WAVES = 16, LIGHTS = 6;

vec3 random(uint n) {
    uvec3 h = (SEED * 97u + n * 3u + uvec3(1, 2, 3)) * 2654435761u;
    h = (h ^ (h >> 15)) * 2246822519u;
    return vec3(h >> 8) / 16777216.0;
}

void main() {
    vec2 slope = vec2(0.0);
    for (uint i = 0; i < WAVES; ++i) {
        vec3 wave = random(i);
        vec2 frequency = (wave.xy - 0.5) * 5.0;
        slope += frequency * cos(6.2831853 * (fract(dot(frequency, uv) + wave.z) - 0.5));
    }
    vec3 normal = normalize(vec3(slope * 0.1, 1.0));
    vec3 light = vec3(0.0);
    for (uint i = 0; i < LIGHTS; ++i) {
        vec3 direction = normalize(random(WAVES + i) * vec3(2.0, 2.0, 0.5) - vec3(1.0, 1.0, -0.5));
        light += random(WAVES + LIGHTS + i) * pow(max(dot(normal, direction), 0.001), 8.0);
    }
    light *= 0.2 + 2.0 * random(WAVES + 2 * LIGHTS);
    pixel = vec4(light / (1.0 + light), 1.0);
}
)"};

// [open]
vk::UniquePipelineCache openCache(vk::Device device, vkmini::CacheFile& file) {
    // load() checks format, length, checksum and identity. Vulkan promises only the last.
    if (const vkmini::ByteView data = file.load(); !data.empty()) {
        try {
            return device.createPipelineCacheUnique({{}, data.size(), data.data()});
        } catch (const vk::SystemError& error) {
            file.reject(error.what());
        }
    }
    return device.createPipelineCacheUnique({}); // size 0 and a null pointer
}
// [/open]

// [read]
vkmini::Bytes readCache(vk::Device device, vk::PipelineCache cache) {
    // Vulkan-Hpp asks for the size, then for the bytes, and asks again after VK_INCOMPLETE.
    return vkmini::Bytes(vkmini::bytesOf<std::uint8_t>(device.getPipelineCacheData(cache)));
}

/// Call it while no other thread creates pipelines through the cache.
std::string saveCache(vk::Device device, vk::PipelineCache cache, vkmini::CacheFile& file) {
    return file.save([&](vkmini::ByteView savedMeanwhile) {
        if (!savedMeanwhile.empty()) {
            // A merge's destination is not locked, which is why no thread may be creating now.
            const auto theirs = device.createPipelineCacheUnique(
                {{}, savedMeanwhile.size(), savedMeanwhile.data()});
            device.mergePipelineCaches(cache, *theirs);
        }
        return readCache(device, cache);
    });
}
// [/read]

struct VariantBuilder {
    vk::Device device;
    vk::PipelineCache cache;
    vk::PipelineLayout layout;
    vk::ShaderModule vertex;
    vk::ShaderModule fragment;
    vkmini::GraphicsDefaults defaults;
    std::atomic<int> reported = 0;
    std::atomic<int> hits = 0;

    // [build]
    vk::UniquePipeline build(std::uint32_t seed, vk::PipelineCreateFlags flags) {
        const vk::SpecializationMapEntry entry(0, 0, sizeof seed);
        const vk::SpecializationInfo specialization(1, &entry, sizeof seed, &seed);
        const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{{
            {{}, vk::ShaderStageFlagBits::eVertex, vertex, "main"},
            {{}, vk::ShaderStageFlagBits::eFragment, fragment, "main", &specialization},
        }};
        vk::GraphicsPipelineCreateInfo info = defaults.createInfo(stages, layout);

        vk::PipelineCreationFeedback feedback;
        std::array<vk::PipelineCreationFeedback, 2> stageFeedback;
        const vk::PipelineCreationFeedbackCreateInfo ask(&feedback, stageFeedback, info.pNext);
        auto created =
            device.createGraphicsPipelineUnique(cache, info.setFlags(flags).setPNext(&ask));
        // Not an error, so nothing is thrown, and the handle is null.
        if (created.result == vk::Result::ePipelineCompileRequired) return {};

        using Feedback = vk::PipelineCreationFeedbackFlagBits;
        if (feedback.flags & Feedback::eValid) {
            ++reported;
            if (feedback.flags & Feedback::eApplicationPipelineCacheHit) ++hits;
        }
        return std::move(created.value);
    }
    // [/build]

    // [threads]
    std::vector<vk::UniquePipeline> buildAll(std::uint32_t count, int threads, bool hitsFirst) {
        std::vector<vk::UniquePipeline> pipelines(count);
        std::vector<std::uint32_t> misses;
        // A hit is quick. So take the hits here, and give the threads what needs compiling.
        const auto hitsOnly = vk::PipelineCreateFlagBits::eFailOnPipelineCompileRequired;
        for (std::uint32_t seed = 0; seed < count; ++seed) {
            if (hitsFirst) pipelines[seed] = build(seed, hitsOnly);
            if (!pipelines[seed]) misses.push_back(seed);
        }
        vkmini::Progress progress("compiling", misses.size());
        vkmini::parallelFor(misses.size(), threads, [&](std::size_t i) {
            pipelines[misses[i]] = build(misses[i], {});
            progress.step();
        });
        return pipelines;
    }
    // [/threads]
};

void chapter(vkmini::App& app) {
    int variants = 32;
    int threads = vkmini::coreCount();
    bool noCache = false;
    bool driverCache = false;
    bool threadedHits = false;
    std::string folder = vkmini::userCacheFolder().string();
    app.flags.number("--variants", variants, 1, 8192, "Pipelines to build");
    app.flags.number("--threads", threads, 1, 1024, "Threads that compile");
    app.flags.text("--cache-dir", folder, "DIR",
                   "Where the cache file lives (default: your cache folder)");
    app.flags.toggle("--no-cache", noCache, "Create the pipelines with no VkPipelineCache");
    app.flags.toggle("--driver-cache", driverCache, "Leave the driver's own disk cache on");
    app.flags.toggle("--threaded-hits", threadedHits, "Let the threads take the hits too");
    app.parse();
    if (!driverCache) vkmini::turnOffDriverCache();
    const auto [fullscreen, ripples] = app.start({512, 256}, vkmini::kFullscreenTriangle, kRipples);
    requireRoomForPipelines(app.vk, variants);
    const vk::Device device = *app.vk.device;
    const vk::UniquePipelineLayout layout = device.createPipelineLayoutUnique({});

    const vkmini::Stopwatch stopwatch;
    vkmini::CacheFile file(folder, vkmini::cacheIdentityOf(app.vk.phys));
    const auto cache = noCache ? vk::UniquePipelineCache() : openCache(device, file);
    fmt::print("cache: {}\n", cache ? file.status() : "none");
    VariantBuilder builder{device,           *cache,
                           *layout,          fullscreen.module(),
                           ripples.module(), vkmini::GraphicsDefaults(app.renderOptions())};
    const std::vector<vk::UniquePipeline> pipelines =
        builder.buildAll(variants, threads, file.loaded() && !threadedHits);
    fmt::print("pipelines: {} in {:.2f} ms with up to {} threads; {} hits, with feedback on {}\n",
               variants, stopwatch.milliseconds(), threads, builder.hits.load(),
               builder.reported.load());

    // Saved now and not at exit, so that a later crash does not lose the work.
    const bool changed = cache && builder.hits < variants;
    fmt::print("file: {}\n", changed ? saveCache(device, *cache, file) : "unchanged");
    if (changed && readCache(device, *cache).size() <= sizeof(vk::PipelineCacheHeaderVersionOne)) {
        fmt::print("{} stores nothing in a pipeline cache, so there is no gain here\n",
                   app.vk.deviceName());
    }

    int shown = variants;
    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        for (int i = 0; i < shown; ++i) {
            if (!frame.drawInto(frame.tileOf(i, shown))) continue;
            frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[i]);
            frame.cmd.draw(3, 1, 0, 0);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        shown = std::clamp(shown + vkmini::vertical(key), 1, variants);
    };
    const auto title = [&] { return fmt::format("{} of {} variants (Up, Down)", shown, variants); };
    app.run({draw, onKey, title});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p23-pipelinecache",
                              "Many pipelines, built on threads and kept on disk", chapter);
}
