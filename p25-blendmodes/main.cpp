// Thirty blend modes from two shaders. Each pipeline is described by a key, and built once.
#include "vkmini.hpp"

#include "blend_modes.hpp"
#include "inputs.hpp"

#include <bit>

namespace {

// [key]
/// All that can differ between two of our pipelines.
struct PipelineKey {
    vk::ShaderModule fragment;
    std::map<std::uint32_t, std::uint32_t> constants; ///< the bits of each id
    vk::Format format;
    vkmini::Blend blend;

    bool operator<(const PipelineKey& other) const {
        return std::tie(fragment, constants, format, blend) <
               std::tie(other.fragment, other.constants, other.format, other.blend);
    }
};

std::map<std::uint32_t, std::uint32_t> constantsOf(const BlendMode& mode) {
    if (mode.selector) return {{0, *mode.selector}};
    std::map<std::uint32_t, std::uint32_t> bits;
    for (std::uint32_t id = 0; id < mode.coefficients.size(); ++id)
        bits[id] = std::bit_cast<std::uint32_t>(mode.coefficients[id]);
    return bits;
}
// [/key]

/// Gives the pipeline for a key, to any thread.
class Pipelines {
public:
    Pipelines(vk::Device device, vk::PipelineCache cache, vk::PipelineLayout layout,
              vk::ShaderModule vertex)
        : device_(device), cache_(cache), layout_(layout), vertex_(vertex) {}

    // [once]
    vk::Pipeline get(const PipelineKey& key) {
        std::unique_lock table(mutex_);
        Entry& entry = entries_[key]; // a map's entries never move
        table.unlock();               // so that other keys can be built meanwhile

        const std::lock_guard building(entry.mutex);
        if (!entry.pipeline) entry.pipeline = build(key);
        return *entry.pipeline;
    }
    // [/once]

private:
    // [build]
    vk::UniquePipeline build(const PipelineKey& key) const {
        std::vector<vk::SpecializationMapEntry> entries;
        std::vector<std::uint32_t> values;
        for (const auto& [id, bits] : key.constants) {
            entries.emplace_back(id, static_cast<std::uint32_t>(values.size() * sizeof bits),
                                 sizeof bits);
            values.push_back(bits);
        }
        vk::SpecializationInfo constants;
        constants.setMapEntries(entries).setData<std::uint32_t>(values);

        using enum vk::ShaderStageFlagBits;
        const std::array stages{
            vk::PipelineShaderStageCreateInfo({}, eVertex, vertex_, "main"),
            vk::PipelineShaderStageCreateInfo({}, eFragment, key.fragment, "main", &constants)};
        const vkmini::GraphicsDefaults defaults({.format = key.format, .blend = key.blend});
        return device_.createGraphicsPipelineUnique(cache_, defaults.createInfo(stages, layout_))
            .value;
    }
    // [/build]

    // [table]
    struct Entry {
        std::mutex mutex;
        vk::UniquePipeline pipeline;
    };
    std::mutex mutex_;
    std::map<PipelineKey, Entry> entries_;
    // [/table]
    vk::Device device_;
    vk::PipelineCache cache_;
    vk::PipelineLayout layout_;
    vk::ShaderModule vertex_;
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
    Pipelines pipelines(*app.vk.device, cache.get(), program.layout(), fullscreen.module());

    // [use]
    const auto keyOf = [&](const BlendMode& mode) {
        return PipelineKey{(mode.selector ? advanced : porterDuff).module(), constantsOf(mode),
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
        key.constants[kStraightAlphaId] = VK_TRUE;
        key.blend = vkmini::Blend::Off;
        // [/straight]
        frame.beginRendering();
        blend(frame.cmd, key);
        frame.cmd.endRendering();
    };
    const auto draw = [&](const vkmini::Frame& target) {
        const vkmini::Frame frame = target.zoomedToWindow();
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
