// Owning the cache: pipeline binaries by key, each stored once, within a budget.
#include "vkmini.hpp"

#include "options.hpp"
#include "store.hpp"

namespace {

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
/// Null if the cache does not have it.
vk::UniquePipeline findInCache(vk::Device device, vk::PipelineCache cache,
                               vk::GraphicsPipelineCreateInfo info) {
    info.flags |= vk::PipelineCreateFlagBits::eFailOnPipelineCompileRequired;
    return device.createGraphicsPipelineUnique(cache, info).value;
}
// [/refuse]

// [identifiers]
vkmini::Bytes identifierOf(vk::Device device, vk::ShaderModule module) {
    const vk::ShaderModuleIdentifierEXT got = device.getShaderModuleIdentifierEXT(module);
    return {got.identifier.begin(), got.identifier.begin() + got.identifierSize};
}

/// For stages that have no modules. `identifiers` has one for each.
vk::UniquePipeline findByIdentifiers(vk::Device device, vk::PipelineCache cache,
                                     vk::GraphicsPipelineCreateInfo info,
                                     std::span<const vkmini::Bytes> identifiers) {
    std::vector stages(info.pStages, info.pStages + info.stageCount);
    std::vector<vk::PipelineShaderStageModuleIdentifierCreateInfoEXT> names(stages.size());
    for (std::size_t i = 0; i < stages.size(); ++i) {
        names[i] = {static_cast<std::uint32_t>(identifiers[i].size()),
                    reinterpret_cast<const std::uint8_t*>(identifiers[i].data()), stages[i].pNext};
        stages[i].pNext = &names[i];
    }
    return findInCache(device, cache, info.setStages(stages));
}

/// When this changes, every stored identifier is void.
vkmini::Bytes identifierAlgorithm(vk::PhysicalDevice device) {
    using Properties = vk::PhysicalDeviceShaderModuleIdentifierPropertiesEXT;
    const auto chain = device.getProperties2<vk::PhysicalDeviceProperties2, Properties>();
    const auto& uuid = chain.get<Properties>().shaderModuleIdentifierAlgorithmUUID;
    return {uuid.begin(), uuid.end()};
}
// [/identifiers]

/// Gets pipelines from its own file, and compiles those that are not there, on any thread.
struct Source {
    virtual ~Source() = default;
    /// Null if it would have to compile.
    virtual vk::UniquePipeline find(Plate& plate) = 0;
    virtual vk::UniquePipeline compile(Plate& plate) = 0;
    virtual void save() = 0;
};

class Binaries : public Source {
public:
    Binaries(const vkmini::Vk& vk, Modules& modules, const vkmini::Path& folder, std::size_t budget)
        : device_(*vk.device), modules_(modules), budget_(budget),
          file_(folder, vkmini::kPipelineBinaries, vkmini::cacheIdentityOf(vk.phys),
                globalKey(device_)) {
        store_.merge(file_.load());
    }

    // [source]
    vk::UniquePipeline find(Plate& plate) override {
        const vk::GraphicsPipelineCreateInfo& info = plate.with(modules_);
        std::vector<Store::Binary> stored = store_.find(keyOf(device_, info));
        if (stored.empty()) return {};
        try {
            return restore(device_, info, std::move(stored));
        } catch (const vk::InitializationFailedError&) {
            return {}; // the driver will not take them, so compile and replace them
        }
    }

    vk::UniquePipeline compile(Plate& plate) override {
        const vk::GraphicsPipelineCreateInfo& info = plate.with(modules_);
        std::vector<Store::Binary> captured;
        vk::UniquePipeline pipeline = compileAndCapture(device_, info, captured);
        store_.add(keyOf(device_, info), captured);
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
    Modules& modules_;
    std::size_t budget_;
    vkmini::BinaryFile file_;
    Store store_;
};

/// Chapter 23's way, which has no budget: it can keep all, or nothing.
class Cache : public Source {
public:
    Cache(const vkmini::Vk& vk, Modules& modules, const vkmini::Path& folder)
        : device_(*vk.device), modules_(modules), cache_(vk, folder) {
        if (!vk.has("shaderModuleIdentifier")) return;
        file_.emplace(folder, vkmini::kModuleIdentifiers, vkmini::cacheIdentityOf(vk.phys),
                      identifierAlgorithm(vk.phys));
        const vkmini::Records stored = file_->load();
        for (std::size_t stage = 0; stage < kStageCount; ++stage) {
            if (const auto found = stored.find(Modules::nameOf(stage)); found != stored.end())
                identifiers_.push_back(found->second);
        }
    }

    // [cache]
    vk::UniquePipeline find(Plate& plate) override {
        if (identifiers_.size() == kStageCount) // from the last run's save()
            return findByIdentifiers(device_, cache_.get(), plate.withoutModules(), identifiers_);
        return findInCache(device_, cache_.get(), plate.with(modules_));
    }
    vk::UniquePipeline compile(Plate& plate) override {
        return device_.createGraphicsPipelineUnique(cache_.get(), plate.with(modules_)).value;
    }
    // [/cache]

    void save() override {
        fmt::print("file: {}; {}\n", cache_.file().status(), cache_.save());
        if (!file_ || !modules_.isLoaded(0)) return;
        vkmini::Records now;
        for (std::size_t stage = 0; stage < kStageCount; ++stage)
            now[Modules::nameOf(stage)] = identifierOf(device_, modules_.get(stage));
        fmt::print("identifiers: {}\n", file_->save([&](const vkmini::Records&) { return now; }));
    }

private:
    vk::Device device_;
    Modules& modules_;
    vkmini::PipelineCache cache_;
    std::optional<vkmini::BinaryFile> file_;
    std::vector<vkmini::Bytes> identifiers_;
};

void chapter(vkmini::App& app) {
    Options options(app);
    const int count = options.count;
    app.start({640, 320},
              {.optional = {"pipelineBinaries", "maintenance5", "shaderModuleIdentifier"}});
    if (options.way == "binaries" &&
        !(app.vk.has("pipelineBinaries") && app.vk.has("maintenance5"))) {
        fmt::print("{} lacks VK_KHR_pipeline_binary, so this draws through the pipeline cache\n",
                   app.vk.deviceName());
        options.way = "cache";
    }
    const vk::UniquePipelineLayout layout = app.vk.device->createPipelineLayoutUnique({});
    const vkmini::GraphicsDefaults defaults(app.renderOptions());

    const vkmini::Stopwatch creating;
    Modules modules(app.vk);
    const std::size_t budget = std::size_t{1024} * options.budgetKib;
    std::unique_ptr<Source> source;
    if (options.way == "cache") source = std::make_unique<Cache>(app.vk, modules, options.folder);
    if (!source) source = std::make_unique<Binaries>(app.vk, modules, options.folder, budget);

    std::vector<vk::UniquePipeline> pipelines(count);
    const auto getPipelines = [&] {
        const auto getMissing = [&](auto how, int threads) {
            vkmini::parallelFor(count, threads, [&](std::size_t i) {
                Plate plate((options.first + static_cast<int>(i)) % kMaxPlates, defaults, *layout);
                if (!pipelines[i]) pipelines[i] = std::invoke(how, source, plate);
            });
        };
        pipelines = std::vector<vk::UniquePipeline>(count);
        getMissing(&Source::find, options.findThreads);
        const auto missing = std::ranges::count_if(pipelines, std::logical_not());
        if (missing > 0 && !options.noCompile) getMissing(&Source::compile, options.threads);
        return missing;
    };
    const auto missing = getPipelines();
    const vkmini::Report report{{"create_all_ms", creating.milliseconds()},
                                {"compiled", options.noCompile ? 0 : static_cast<double>(missing)},
                                {"way", options.way}};
    fmt::print("pipelines: {} found, {} {}; SPIR-V was {}\n", count - missing, missing,
               options.noCompile ? "left out" : "compiled",
               modules.isLoaded(0) ? "loaded" : "not needed");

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
        options.first = (options.first + kMaxPlates + vkmini::horizontal(key) * count) % kMaxPlates;
        getPipelines();
    };
    app.run(
        {draw, onKey, [&] { return fmt::format("from plate {} (Left, Right)", options.first); }});
    source->save();
    app.report(report);
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p34-binaries",
                              "Pipeline binaries, each stored once, within a budget", chapter);
}
