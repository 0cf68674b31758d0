// Thirty blend modes from two shaders. Each pipeline is looked up by a key.
#include "vkmini.hpp"

#include "blend_modes.hpp"
#include "inputs.hpp"

#include <bit>
#include <shared_mutex>

namespace {

// [key]
/// All that can differ between two of our pipelines, as 36 plain bytes.
struct PipelineKey {
    std::uint32_t shaders;                  ///< a number from Pipelines::load, and not a handle
    std::array<std::uint32_t, 6> constants; ///< the bits for each of kIds
    vk::Format format;
    vkmini::Blend blend;

    bool operator==(const PipelineKey&) const = default;
    struct Hash {
        std::size_t operator()(const PipelineKey& key) const {
            return vkmini::hashBytes(vkmini::bytesOfValue(key)); // it must have no padding
        }
    };
};

constexpr std::array<std::uint32_t, 6> kIds{0, 1, 2, 3, 4, kStraightAlphaId};

std::array<std::uint32_t, 6> constantsOf(const BlendMode& mode) {
    if (mode.selector) return {*mode.selector};
    std::array<std::uint32_t, 6> bits{};
    std::ranges::transform(mode.coefficients, bits.begin(), std::bit_cast<std::uint32_t, float>);
    return bits;
}
// [/key]

class Pipelines {
public:
    Pipelines(vk::Device device, vk::PipelineCache cache) : device_(device), cache_(cache) {}

    // [get]
    /// Any number of threads may call it at once.
    vk::Pipeline get(const PipelineKey& key) {
        {
            const std::shared_lock reading(mutex_);
            if (const auto found = table_.find(key); found != table_.end()) return *found->second;
        }
        vk::UniquePipeline built = build(key); // with no lock, so that the others go on drawing
        const std::lock_guard writing(mutex_);
        return *table_.try_emplace(key, std::move(built)).first->second; // the first one stays
    }
    // [/get]

    // [reload]
    // Call these three on the main thread, while no other thread is recording.

    /// Returns a number that has never been given before.
    std::uint32_t load(const vkmini::Spirv& vertex, const vkmini::Spirv& fragment,
                       vk::PipelineLayout layout) {
        const std::lock_guard writing(mutex_);
        shaders_[++loads_] = {device_.createShaderModuleUnique({{}, vertex}),
                              device_.createShaderModuleUnique({{}, fragment}), layout};
        return loads_;
    }

    /// The modules can go at once. The pipelines wait for the frames that may be using them.
    void unload(std::uint32_t shaders) {
        for (auto& [key, pipeline] : table_) {
            if (key.shaders == shaders) retired_[slot_].push_back(std::move(pipeline));
        }
        std::erase_if(table_, [](const auto& entry) { return !entry.second; });
        shaders_.erase(shaders);
    }

    /// After waiting for the fence of the last frame that had this slot.
    void beginFrame(std::uint32_t slot) {
        slot_ = slot;
        retired_[slot].clear();
    }
    // [/reload]

private:
    // [build]
    vk::UniquePipeline build(const PipelineKey& key) const {
        std::vector<vk::SpecializationMapEntry> entries; // a shader ignores ids that it lacks
        for (std::uint32_t i = 0; i < kIds.size(); ++i) entries.emplace_back(kIds[i], 4 * i, 4);
        vk::SpecializationInfo constants;
        constants.setMapEntries(entries).setData<std::uint32_t>(key.constants);

        using enum vk::ShaderStageFlagBits;
        const auto& [vertex, fragment, layout] = shaders_.at(key.shaders);
        const std::array stages{
            vk::PipelineShaderStageCreateInfo({}, eVertex, *vertex, "main", &constants),
            vk::PipelineShaderStageCreateInfo({}, eFragment, *fragment, "main", &constants)};
        const vkmini::GraphicsDefaults defaults({.format = key.format, .blend = key.blend});
        return device_.createGraphicsPipelineUnique(cache_, defaults.createInfo(stages, layout))
            .value;
    }
    // [/build]

    // [table]
    struct Shaders {
        vk::UniqueShaderModule vertex;
        vk::UniqueShaderModule fragment;
        vk::PipelineLayout layout;
    };
    std::map<std::uint32_t, Shaders> shaders_;
    std::unordered_map<PipelineKey, vk::UniquePipeline, PipelineKey::Hash> table_;
    std::shared_mutex mutex_;
    std::array<std::vector<vk::UniquePipeline>, vkmini::kFramesInFlight> retired_; // by slot
    // [/table]
    std::uint32_t loads_ = 0;
    std::uint32_t slot_ = 0;
    vk::Device device_;
    vk::PipelineCache cache_;
};

void chapter(vkmini::App& app) {
    const std::vector<BlendMode> modes = blendModes();
    const int count = static_cast<int>(modes.size());
    const Inputs inputs(app, modes);
    const auto [fullscreen, porterDuff, advanced] =
        app.start(inputs.size, vkmini::kFullscreenTriangle, kPorterDuff.followedBy(kBlendMain),
                  kAdvancedBlend.followedBy(kBlendMain));

    const vkmini::GpuImage source = createTexture(app.vk, inputs.source);
    const vkmini::GpuImage backdrop = createTexture(app.vk, inputs.backdrop);
    // Nearest, because filtering straight alpha would mix in the colour of transparent texels.
    const vk::UniqueSampler sampler = createSampler(app.vk, vk::Filter::eNearest);
    const vkmini::Program program(app.vk, {fullscreen, porterDuff}); // its layout fits both
    const vkmini::DescriptorSet textures = createDescriptorSet(
        app.vk, program, {bindTexture(0, source, *sampler), bindTexture(1, backdrop, *sampler)});
    vkmini::PipelineCache cache(app.vk, vkmini::userCacheFolder());
    Pipelines pipelines(*app.vk.device, cache.get());
    const auto load = [&](const vkmini::Shader& fragment) {
        return pipelines.load(fullscreen.spirv(), fragment.spirv(), program.layout());
    };
    std::uint32_t byFormula = load(porterDuff);
    std::uint32_t bySelector = load(advanced);

    // [use]
    const auto keyOf = [&](const BlendMode& mode) {
        return PipelineKey{mode.selector ? bySelector : byFormula, constantsOf(mode),
                           app.renderOptions().format, vkmini::Blend::SourceOver};
    };
    const auto blend = [&](vk::CommandBuffer cmd, const PipelineKey& key) {
        cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, pipelines.get(key));
        cmd.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, program.layout(), 0, textures.set,
                               {});
        cmd.draw(3, 1, 0, 0);
    };
    int shown = inputs.mode; // `count` stands for the whole sheet
    if (shown == count) {    // which needs all thirty, so build them on every core
        vkmini::parallelFor(count, vkmini::coreCount(),
                            [&](std::size_t i) { pipelines.get(keyOf(modes[i])); });
    }
    // [/use]

    const auto drawLayer = [&](const vkmini::Frame& frame) {
        // [straight]
        PipelineKey key = keyOf(modes[shown]);
        key.constants.back() = VK_TRUE; // STRAIGHT_ALPHA
        key.blend = vkmini::Blend::Off;
        // [/straight]
        frame.beginRendering();
        blend(frame.cmd, key);
        frame.cmd.endRendering();
    };
    const auto draw = [&](const vkmini::Frame& target) {
        const vkmini::Frame frame = target.zoomedToWindow();
        // [frame]
        pipelines.beginFrame(frame.slot);
        if (inputs.reloads) {
            pipelines.unload(std::exchange(byFormula, load(porterDuff)));
            pipelines.unload(std::exchange(bySelector, load(advanced)));
        }
        // [/frame]
        frame.beginRendering();
        for (int i = 0; i < count; ++i) {
            if (shown != count && shown != i) continue;
            const vkmini::Box tile = shown == count ? sheetTile(i) : frame.tile(0, 1, 1);
            if (shown == count) frame.label(modes[i].name, tile.x, tile.y - 10);
            frame.checker(tile);
            if (frame.drawInto(tile)) blend(frame.cmd, keyOf(modes[i]));
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        shown = (shown + count + 1 + vkmini::horizontal(key)) % (count + 1);
    };
    const auto title = [&] {
        return (shown == count ? "all modes" : modes[shown].name) + " (Left, Right)";
    };
    if (inputs.keepsAlpha) {
        app.save(renderToImage(app.vk, app.settings.size.value_or(inputs.size), drawLayer));
    } else {
        app.run({draw, onKey, title});
    }
    cache.saveOrWarn();
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p25-blendmodes", "Thirty blend modes from two shaders",
                              chapter);
}
