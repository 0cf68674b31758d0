// 64 materials in 16 blend states: as 1,024 whole pipelines, with dynamic state, or from libraries.
#include "vkmini.hpp"

#include "quilt.hpp"

#include <ranges>

namespace {

constexpr auto kGraphics = vk::PipelineBindPoint::eGraphics;

/// What every way makes its pipelines from.
struct Workshop {
    const vkmini::Vk& vk;
    vkmini::Program program;
    vkmini::GraphicsDefaults defaults;
    vk::PipelineCache cache;

    // [create]
    /// Everything but the shaders and the blend state.
    vk::GraphicsPipelineCreateInfo usualInfo() const {
        return defaults.createInfo({}, program.layout());
    }

    vk::UniquePipeline create(const vk::GraphicsPipelineCreateInfo& info) const {
        return vk.device->createGraphicsPipelineUnique(cache, info).value;
    }
    // [/create]
};

/// A blend equation as a pipeline takes it. It points into itself, so it is not to be copied.
struct BlendState {
    explicit BlendState(const vk::ColorBlendEquationEXT& equation)
        : attachment(VK_TRUE, equation.srcColorBlendFactor, equation.dstColorBlendFactor,
                     equation.colorBlendOp, equation.srcAlphaBlendFactor,
                     equation.dstAlphaBlendFactor, equation.alphaBlendOp,
                     vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags) {}
    BlendState(const BlendState&) = delete;
    BlendState& operator=(const BlendState&) = delete;
    ~BlendState() = default;

    vk::PipelineColorBlendAttachmentState attachment;
    vk::PipelineColorBlendStateCreateInfo info{{}, VK_FALSE, {}, 1, &attachment};
};

template <class T> using PerMaterial = std::array<T, kMaterials>;
template <class T> using PerState = std::array<T, kStates>;

// [whole]
struct WholePipelines : Way {
    explicit WholePipelines(const Workshop& workshop) : shop(workshop) {}

    void combine(int material, int state) override {
        const vkmini::Specialization shaders(shop.vk, shop.program, constantsOf(material));
        const BlendState blend(blendOf(state));
        pipelines[material][state] = shop.create(shop.usualInfo()
                                                     .setStageCount(2)
                                                     .setPStages(shaders.stages().data())
                                                     .setPColorBlendState(&blend.info));
    }

    void bind(vk::CommandBuffer cmd, int material, int state) override {
        cmd.bindPipeline(kGraphics, *pipelines[material][state]);
    }

    const Workshop& shop;
    PerMaterial<PerState<vk::UniquePipeline>> pipelines;
};
// [/whole]

// [dynamic]
struct DynamicState : Way {
    explicit DynamicState(const Workshop& workshop) : shop(workshop) {}

    void addMaterial(int material) override {
        using enum vk::DynamicState;
        const std::array leftOpen{eViewport, eScissor, eColorBlendEquationEXT};
        const vk::PipelineDynamicStateCreateInfo dynamic({}, leftOpen);
        const vkmini::Specialization shaders(shop.vk, shop.program, constantsOf(material));
        const BlendState blend({}); // it turns blending on; its equation is not used
        pipelines[material] = shop.create(shop.usualInfo()
                                              .setStageCount(2)
                                              .setPStages(shaders.stages().data())
                                              .setPColorBlendState(&blend.info)
                                              .setPDynamicState(&dynamic));
    }

    void bind(vk::CommandBuffer cmd, int material, int state) override {
        if (state == 0) cmd.bindPipeline(kGraphics, *pipelines[material]);
        cmd.setColorBlendEquationEXT(0, blendOf(state));
    }

    const Workshop& shop;
    PerMaterial<vk::UniquePipeline> pipelines;
};
// [/dynamic]

class Libraries : public Way {
public:
    // [parts]
    using Part = vk::GraphicsPipelineLibraryFlagBitsEXT;

    explicit Libraries(const Workshop& workshop) : shop_(workshop) {
        const vkmini::Specialization shaders(shop_.vk, shop_.program, {});
        input_ = createPart(Part::eVertexInputInterface, shop_.usualInfo());
        vertex_ = createPart(Part::ePreRasterizationShaders,
                             shop_.usualInfo().setStages(shaders.stages()[0]));
    }

    void addMaterial(int material) override { // the constants sit in this part, so it compiles
        const vkmini::Specialization& shaders =
            constants_[material].emplace(shop_.vk, shop_.program, constantsOf(material));
        fragments_[material] =
            createPart(Part::eFragmentShader, shop_.usualInfo().setStages(shaders.stages()[1]));
    }

    void addState(int state) override {
        const BlendState blend(blendOf(state));
        outputs_[state] = createPart(Part::eFragmentOutputInterface,
                                     shop_.usualInfo().setPColorBlendState(&blend.info));
    }

    /// The driver reads only the state that belongs to `part`.
    vk::UniquePipeline createPart(Part part, vk::GraphicsPipelineCreateInfo info) const {
        vk::GraphicsPipelineLibraryCreateInfoEXT which(part);
        // Only the last part needs the attachments' formats, which are chained to `info`.
        if (part == Part::eFragmentOutputInterface) which.pNext = const_cast<void*>(info.pNext);
        using enum vk::PipelineCreateFlagBits;
        return shop_.create(
            info.setPNext(&which).setFlags(eLibraryKHR | eRetainLinkTimeOptimizationInfoEXT));
    }
    // [/parts]

    // [link]
    vk::UniquePipeline link(int material, int state, vk::PipelineCreateFlags flags) const {
        const std::array parts{*input_, *vertex_, *fragments_[material], *outputs_[state]};
        const vk::PipelineLibraryCreateInfoKHR libraries(parts);
        vk::GraphicsPipelineCreateInfo info(flags);
        info.setPNext(&libraries).setLayout(shop_.program.layout());
        return shop_.vk.device->createGraphicsPipelineUnique(flags ? shop_.cache : nullptr, info)
            .value;
    }

    void combine(int material, int state) override {
        linked_[material][state].fast = link(material, state, {});
    }
    // [/link]

    // [optimize]
    /// Returns at once.
    void optimizeInBackground(int materials, int threads) {
        workers_.emplace(threads);
        for (int material = 0; material < materials; ++material) {
            for (int state = 0; state < kStates; ++state) {
                constexpr auto kFlag = vk::PipelineCreateFlagBits::eLinkTimeOptimizationEXT;
                const auto job = std::make_shared<std::packaged_task<vk::UniquePipeline()>>(
                    [=, this] { return link(material, state, kFlag); });
                linked_[material][state].optimized = job->get_future();
                workers_->add([job] { (*job)(); });
            }
        }
    }

    void bind(vk::CommandBuffer cmd, int material, int state) override {
        const auto& [fast, optimized] = linked_[material][state];
        const bool isReady = optimized.valid() && optimized.wait_for(std::chrono::seconds(0)) ==
                                                      std::future_status::ready;
        cmd.bindPipeline(kGraphics, isReady ? *optimized.get() : *fast);
    }
    // [/optimize]

    void finish() override {
        for (const Linked& own : linked_ | std::views::join) {
            if (own.optimized.valid()) own.optimized.wait();
        }
    }

private:
    struct Linked {
        vk::UniquePipeline fast; // kept, since a frame in flight may still use it
        std::shared_future<vk::UniquePipeline> optimized;
    };

    const Workshop& shop_;
    // Vulkan lets these go once the part exists, but validation layer 1.3.239 reads them at a link.
    PerMaterial<std::optional<vkmini::Specialization>> constants_;
    vk::UniquePipeline input_;
    vk::UniquePipeline vertex_;
    PerMaterial<vk::UniquePipeline> fragments_;
    PerState<vk::UniquePipeline> outputs_;
    PerMaterial<PerState<Linked>> linked_;
    std::optional<vkmini::BackgroundWorkers> workers_; // last, so that they end first
};

constexpr const char* kDynamicBlend = "extendedDynamicState3ColorBlendEquation";
constexpr const char* kLibraries = "graphicsPipelineLibrary";

/// In the order of the Space key, with the feature that each needs.
using Offer = std::pair<std::string, std::vector<vkmini::Need>>;
const std::vector<Offer> kWays{{"whole", {}},
                               {"dynamic", {kDynamicBlend}},
                               {"linked", {kLibraries}},
                               {"optimized", {kLibraries}}};

// [best]
bool linksFast(const vkmini::Vk& vk) {
    using Properties = vk::PhysicalDeviceGraphicsPipelineLibraryPropertiesEXT;
    return vk.has(kLibraries) && vk.phys.getProperties2<vk::PhysicalDeviceProperties2, Properties>()
                                         .get<Properties>()
                                         .graphicsPipelineLibraryFastLinking == VK_TRUE;
}

std::string bestWay(const vkmini::Vk& vk) {
    if (vk.has(kDynamicBlend)) return "dynamic";
    return linksFast(vk) ? "optimized" : "whole";
}
// [/best]

std::unique_ptr<Way> build(const Workshop& shop, const Quilt& quilt, const std::string& name,
                           vkmini::Report* report = nullptr) {
    const std::size_t each = name == "optimized" ? 2 * kStates : kStates;
    requireRoomForPipelines(shop.vk, each * quilt.materials);
    std::unique_ptr<Way> way;
    if (name == "whole") way = std::make_unique<WholePipelines>(shop);
    if (name == "dynamic") way = std::make_unique<DynamicState>(shop);
    if (!way) way = std::make_unique<Libraries>(shop);
    const vkmini::Report times = quilt.prepare(*way);
    if (report != nullptr) *report = times;
    if (name == "optimized") // one core stays free for drawing
        dynamic_cast<Libraries&>(*way).optimizeInBackground(quilt.materials, quilt.threads - 1);
    return way;
}

void chapter(vkmini::App& app) {
    std::string name;
    std::string folder;
    app.flags.choice("--way", name, {"whole", "dynamic", "linked", "optimized"},
                     "How to get the pipelines (default: the best that the device has)");
    app.flags.text("--cache-dir", folder, "DIR",
                   "Keep a pipeline cache file there (default: none)");
    Quilt quilt;
    quilt.parse(app);
    vkmini::Needs needs{.optional = {kDynamicBlend, kLibraries}};
    if (!name.empty()) needs.required = std::ranges::find(kWays, name, &Offer::first)->second;
    const vkmini::Program program = quilt.start(app, needs);
    std::vector<std::string> usable;
    for (const auto& [way, features] : kWays) {
        if (features.empty() || app.vk.has(features[0])) usable.push_back(way);
    }
    if (name.empty()) name = bestWay(app.vk);
    fmt::print("way: {}; the device {} fast links\n", name,
               linksFast(app.vk) ? "promises" : "does not promise");

    const vkmini::Stopwatch creating;
    vkmini::PipelineCache cache(app.vk, folder);
    const Workshop shop{app.vk, program, vkmini::GraphicsDefaults(app.renderOptions()),
                        cache.get()};
    vkmini::Report report;
    std::unique_ptr<Way> way = build(shop, quilt, name, &report);
    report["create_all_ms"] = creating.milliseconds();
    Quilt::print(report);

    if (quilt.rounds > 0) {
        way->finish();
        const Workshop apart{app.vk, program, vkmini::GraphicsDefaults({}), {}};
        report.merge(
            quilt.race(app, usable, [&](auto& each) { return build(apart, quilt, each); }));
    }

    const auto draw = [&](const vkmini::Frame& frame) {
        if (app.headless() && frame.number > 0) way->finish();
        frame.beginRendering();
        quilt.draw(frame, *way);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        name = usable[(std::ranges::find(usable, name) - usable.begin() + 1) % usable.size()];
        way.reset();
        way = build(shop, quilt, name);
    };
    bool showsOptimized = name == "optimized"; // headless, that takes a second frame
    const auto afterFrame = [&] { return std::exchange(showsOptimized, false); };
    app.run({draw, onKey, [&] { return name + " (Space)"; }, afterFrame});
    way.reset();
    if (!folder.empty()) fmt::print("cache: {}; {}\n", cache.file().status(), cache.save());
    app.report(report);
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p32-libraries",
                              "64 materials in 16 states, without 1,024 compiles", chapter);
}
