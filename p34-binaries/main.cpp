// Owning the cache: pipeline binaries by key, each stored once, within a budget.
#include "vkmini.hpp"

#include "store.hpp"

namespace {

// Sand on a plate that vibrates in two modes gathers where the plate is still.
const vkmini::Glsl kPlate{"plate.frag", vkmini::here(), R"(
#version 460
layout(constant_id = 0) const int M = 0;
layout(constant_id = 1) const int N = 0;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

float mode(int across, int down) {
    vec2 turns = fract(0.5 * vec2(across, down) * uv + 0.5) - 0.5;
    return cos(6.2831853 * turns.x) * cos(6.2831853 * turns.y);
}

void main() {
    float swing = mode(M, N) - mode(N, M);
    float sand = 1.0 / (1.0 + 30.0 * swing * swing);
    vec3 plate = vec3(0.05, 0.16, 0.2) + vec3(0.0, 0.05, 0.08) * swing;
    float inside = smoothstep(0.0, 0.06, 0.5 - max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    pixel = vec4(mix(plate, vec3(1.0, 0.85, 0.55), sand) * inside, 1.0);
}
)"};

constexpr int kMaxPlates = 256;

/// Pairs with M below N, in order: 1,2; 1,3; 2,3; 1,4 ...
vkmini::Constants constantsOf(int plate) {
    int n = 2;
    for (; plate >= n - 1; ++n) plate -= n - 1;
    return {{"M", plate + 1}, {"N", n}};
}

// [keys]
vkmini::Bytes bytesOf(const vk::PipelineBinaryKeyKHR& key) {
    return {key.key.begin(), key.key.begin() + key.keySize};
}

/// Equal for two pipelines whose binaries are interchangeable. Nothing is compiled.
vkmini::Bytes keyOf(vk::Device device, vk::GraphicsPipelineCreateInfo info) {
    return bytesOf(device.getPipelineKeyKHR(vk::PipelineCreateInfoKHR(&info)));
}

/// When this changes, every stored binary is void.
vkmini::Bytes globalKey(vk::Device device) {
    return bytesOf(device.getPipelineKeyKHR());
}
// [/keys]

// [capture]
vk::UniquePipeline compileAndCapture(vk::Device device, vk::GraphicsPipelineCreateInfo info,
                                     std::vector<Store::Binary>& captured) {
    // These wider flags take the place of info.flags, so carry those over.
    const vk::PipelineCreateFlags2KHR flags(static_cast<std::uint32_t>(info.flags));
    const vk::PipelineCreateFlags2CreateInfoKHR keep(
        flags | vk::PipelineCreateFlagBits2::eCaptureDataKHR, info.pNext);
    auto pipeline = device.createGraphicsPipelineUnique({}, info.setPNext(&keep)).value;

    const auto binaries = device.createPipelineBinariesKHRUnique({nullptr, *pipeline}).value;
    for (const vk::UniquePipelineBinaryKHR& binary : binaries) {
        const auto [key, data] = device.getPipelineBinaryDataKHR({*binary});
        captured.push_back({bytesOf(key), {data.begin(), data.end()}});
    }
    device.releaseCapturedPipelineDataKHR({*pipeline}); // the driver's own copy
    return pipeline;
}
// [/capture]

// [restore]
vk::UniquePipeline restore(vk::Device device, vk::GraphicsPipelineCreateInfo info,
                           std::vector<Store::Binary> stored) {
    std::vector<vk::PipelineBinaryKeyKHR> keys;
    std::vector<vk::PipelineBinaryDataKHR> data;
    for (Store::Binary& binary : stored) {
        std::ranges::copy(
            binary.key,
            keys.emplace_back(static_cast<std::uint32_t>(binary.key.size())).key.begin());
        data.emplace_back(binary.data.size(), binary.data.data());
    }
    const vk::PipelineBinaryKeysAndDataKHR both(keys, data);
    const auto binaries = device.createPipelineBinariesKHRUnique({&both}).value;

    const std::vector<vk::PipelineBinaryKHR> handles = vk::uniqueToRaw(binaries);
    const vk::PipelineBinaryInfoKHR instead(handles, info.pNext);
    return device.createGraphicsPipelineUnique({}, info.setPNext(&instead)).value;
}
// [/restore]

// [refuse]
/// Null if the cache does not have it. With identifiers, the driver needs no SPIR-V to look.
vk::UniquePipeline findInCache(const vkmini::Vk& vk, vk::PipelineCache cache,
                               vk::GraphicsPipelineCreateInfo info) {
    std::vector stages(info.pStages, info.pStages + info.stageCount);
    std::vector<vk::ShaderModuleIdentifierEXT> identifiers(stages.size());
    std::vector<vk::PipelineShaderStageModuleIdentifierCreateInfoEXT> names(stages.size());
    for (std::size_t i = 0; i < stages.size() && vk.has("shaderModuleIdentifier"); ++i) {
        identifiers[i] = vk.device->getShaderModuleIdentifierEXT(stages[i].module);
        names[i]
            .setIdentifierSize(identifiers[i].identifierSize)
            .setPIdentifier(identifiers[i].identifier.data());
        stages[i].setModule({}).setPNext(&names[i]);
    }
    info.setStages(stages).flags |= vk::PipelineCreateFlagBits::eFailOnPipelineCompileRequired;
    return vk.device->createGraphicsPipelineUnique(cache, info).value;
}
// [/refuse]

/// Gets pipelines from its own file, and compiles those that are not there.
struct Source {
    virtual ~Source() = default;
    /// Null if it would have to compile.
    virtual vk::UniquePipeline find(const vk::GraphicsPipelineCreateInfo& info) = 0;
    virtual vk::UniquePipeline compile(const vk::GraphicsPipelineCreateInfo& info) = 0;
    virtual void save() = 0;
};

class Binaries : public Source {
public:
    Binaries(const vkmini::Vk& vk, const vkmini::Path& folder, std::size_t budget)
        : device_(*vk.device), budget_(budget),
          file_(folder, vkmini::kPipelineBinaries, vkmini::cacheIdentityOf(vk.phys),
                globalKey(device_)) {
        store_.merge(file_.load());
    }

    // [source]
    vk::UniquePipeline find(const vk::GraphicsPipelineCreateInfo& info) override {
        std::vector<Store::Binary> stored = store_.find(keyOf(device_, info));
        if (stored.empty()) return {};
        try {
            return restore(device_, info, std::move(stored));
        } catch (const vk::InitializationFailedError&) {
            return {}; // the driver will not take them, so compile and replace them
        }
    }

    vk::UniquePipeline compile(const vk::GraphicsPipelineCreateInfo& info) override {
        std::vector<Store::Binary> captured;
        vk::UniquePipeline pipeline = compileAndCapture(device_, info, captured);
        const vkmini::Bytes key = keyOf(device_, info);
        const std::lock_guard lock(mutex_);
        store_.add(key, captured);
        return pipeline;
    }
    // [/source]

    void save() override {
        std::size_t evicted = 0;
        const std::string saved = file_.save([&](vkmini::Records savedMeanwhile) {
            store_.merge(std::move(savedMeanwhile));
            evicted = store_.evictTo(budget_);
            return store_.toRecords();
        });
        fmt::print("file: {}; {}\nkept: {} pipelines as {} binaries, in {} bytes ({} if none were "
                   "shared); {} evicted\n",
                   file_.status(), saved, store_.pipelines(), store_.binaries(), store_.bytes(),
                   store_.bytesIfNoneWereShared(), evicted);
    }

private:
    vk::Device device_;
    std::size_t budget_;
    vkmini::BinaryFile file_;
    std::mutex mutex_;
    Store store_;
};

/// Chapter 23's way, which has no budget: it can keep all, or nothing.
class Cache : public Source {
public:
    Cache(const vkmini::Vk& vk, const vkmini::Path& folder) : vk_(vk), cache_(vk, folder) {}

    vk::UniquePipeline find(const vk::GraphicsPipelineCreateInfo& info) override {
        return findInCache(vk_, cache_.get(), info);
    }
    vk::UniquePipeline compile(const vk::GraphicsPipelineCreateInfo& info) override {
        return vk_.device->createGraphicsPipelineUnique(cache_.get(), info).value;
    }
    void save() override { fmt::print("file: {}; {}\n", cache_.file().status(), cache_.save()); }

private:
    const vkmini::Vk& vk_;
    vkmini::PipelineCache cache_;
};

void chapter(vkmini::App& app) {
    int count = 32;
    int first = 0;
    int budgetKib = 64 * 1024;
    int threads = vkmini::coreCount();
    bool noCompile = false;
    bool driverCache = false;
    std::string way = "binaries";
    std::string folder = vkmini::userCacheFolder().string();
    app.flags.number("--plates", count, 1, kMaxPlates, "How many pipelines");
    app.flags.number("--first", first, 0, kMaxPlates - 1, "Which plate to start from");
    app.flags.choice("--way", way, {"binaries", "cache"}, "What to keep on disk");
    app.flags.number("--budget", budgetKib, 0, 128 * 1024, "The most to keep of binaries, in KiB");
    app.flags.number("--threads", threads, 1, 256, "Threads that compile");
    app.flags.toggle("--no-compile", noCompile, "Leave out the plates that would need a compile");
    app.flags.text("--cache-dir", folder, "DIR",
                   "Where the file lives (default: your cache folder)");
    app.flags.toggle("--driver-cache", driverCache,
                     "Leave the driver's own disk cache on, which hides compiles");
    app.reportFlag();
    app.parse();
    if (!driverCache) vkmini::turnOffDriverCache();
    const vkmini::Needs needs{
        .optional = {"pipelineBinaries", "maintenance5", "shaderModuleIdentifier"}};
    const auto [fullscreen, plate] =
        app.start({640, 320}, needs, vkmini::kFullscreenTriangle, kPlate);
    if (way == "binaries" && !app.vk.has("pipelineBinaries")) {
        fmt::print("{} lacks VK_KHR_pipeline_binary, so this draws through the pipeline cache\n",
                   app.vk.deviceName());
        way = "cache";
    }
    const vkmini::Program program(app.vk, {fullscreen, plate});
    const vkmini::GraphicsDefaults defaults(app.renderOptions());

    const vkmini::Stopwatch creating;
    std::unique_ptr<Source> source;
    if (way == "cache") source = std::make_unique<Cache>(app.vk, folder);
    if (way == "binaries")
        source = std::make_unique<Binaries>(app.vk, folder, std::size_t{1024} * budgetKib);

    std::vector<vk::UniquePipeline> pipelines(count);
    const auto getPipelines = [&] {
        const auto get = [&](auto how, std::size_t i) {
            const int number = (first + static_cast<int>(i)) % kMaxPlates;
            const vkmini::Specialization shaders(app.vk, program, constantsOf(number));
            pipelines[i] =
                std::invoke(how, source, defaults.createInfo(shaders.stages(), program.layout()));
        };
        std::vector<std::size_t> missing; // what is stored is quick; the rest gets every core
        for (std::size_t i = 0; i < pipelines.size(); ++i) {
            get(&Source::find, i);
            if (!pipelines[i]) missing.push_back(i);
        }
        if (!noCompile)
            vkmini::parallelFor(missing.size(), threads,
                                [&](std::size_t i) { get(&Source::compile, missing[i]); });
        return missing.size();
    };
    const std::size_t missing = getPipelines();
    vkmini::Report report{{"create_all_ms", creating.milliseconds()},
                          {"compiled", noCompile ? 0 : static_cast<double>(missing)},
                          {"way", way}};
    fmt::print("pipelines: {} found, {} {}\n", count - missing, missing,
               noCompile ? "left out" : "compiled");

    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        for (int i = 0; i < count; ++i) {
            if (!pipelines[i] || !frame.drawInto(frame.tileOf(i, count))) continue;
            frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[i]);
            frame.cmd.draw(3, 1, 0, 0);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (vkmini::horizontal(key) == 0) return;
        first = (first + kMaxPlates + vkmini::horizontal(key) * count) % kMaxPlates;
        getPipelines();
    };
    app.run({draw, onKey, [&] { return fmt::format("from plate {} (Left, Right)", first); }});
    source->save();
    app.report(report);
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p34-binaries",
                              "Pipeline binaries, each stored once, within a budget", chapter);
}
