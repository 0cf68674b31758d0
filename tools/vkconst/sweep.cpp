#include "app/app.hpp"
#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "gpu/timer.hpp"
#include "json.hpp"
#include "preview.hpp"

#include <cmath>

namespace vkconst {
namespace {

constexpr std::size_t kMaxVariants = 256;
constexpr int kRounds = 7;

struct Variant {
    vkmini::Constants constants;
    std::vector<std::string> labels; ///< NAME=VALUE
    Json values = Json::object();
    double compileMs = 0;
    double firstDrawMs = 0;
    vkmini::Timing gpu = {};
    std::optional<std::size_t> sameAs = {};
};

/// Every combination, with the last constant changing fastest. Throws for any that cannot be built.
std::vector<Variant> combinations(const Subject& subject) {
    double count = 1;
    for (const Assignment& axis : subject.constants)
        count *= static_cast<double>(vkmini::split(axis.value, ',').size());
    if (count > kMaxVariants) {
        throw vkmini::UsageError("{:.0f} combinations are past the limit of {}; sweep fewer values",
                                 count, kMaxVariants);
    }
    const Module& module = subject.module;
    std::vector<Variant> variants(1);
    for (const auto& [name, list] : subject.constants) {
        std::vector<Variant> longer;
        for (const Variant& shorter : variants) {
            for (const std::string_view text : vkmini::split(list, ',')) {
                const vkmini::Constant constant = parseConstant(module.reflection, name, text);
                const vkmini::Scalar type = findConstant(module.reflection, constant.key)->type;
                const std::uint64_t bits = encodeNumber(type, constant.value);
                Variant& variant = longer.emplace_back(shorter);
                variant.constants.push_back(constant);
                variant.labels.push_back(vkmini::printable(name) + '=' + numberText(type, bits));
                variant.values[name] = numberJson(type, bits);
            }
        }
        variants = std::move(longer);
    }
    for (const Variant& variant : variants) {
        specializeEntry(module.name, module.spirv, module.reflection, subject.entryIndex,
                        resolveConstants(std::array{&module.reflection}, variant.constants)[0]);
    }
    return variants;
}

/// A grid of tiles, each under its number and its values.
class ContactSheet {
public:
    ContactSheet(const std::vector<Variant>& variants, vk::Extent2D tile)
        : columns_(static_cast<std::size_t>(std::ceil(std::sqrt(variants.size())))),
          labelHeight_(kLine * (variants[0].labels.size() + 2)),
          cellWidth_(std::max<std::size_t>(tile.width, kWidestHeading)),
          cellHeight_(labelHeight_ + tile.height) {
        for (const Variant& variant : variants) {
            for (const std::string& label : variant.labels)
                cellWidth_ = std::max(cellWidth_, label.size() * vkmini::kGlyphAdvance);
        }
        cellWidth_ += kLine;
        const std::size_t width = columns_ * cellWidth_ + kLine;
        const std::size_t height =
            (variants.size() + columns_ - 1) / columns_ * cellHeight_ + kLine;
        if (std::max(width, height) > vkmini::kMaxImageSide) {
            throw vkmini::UsageError(
                "the sheet would be {}x{}, past the limit of {} a side; give a smaller --size",
                width, height, vkmini::kMaxImageSide);
        }
        image = vkmini::Image(width, height, vkmini::kBackgroundPixel);
    }

    void add(std::size_t index, const Variant& variant, const vkmini::Image& tile) {
        const std::size_t x = kLine + index % columns_ * cellWidth_;
        const std::size_t top = index / columns_ * cellHeight_;
        std::vector<std::string> lines = variant.labels;
        lines.insert(lines.begin(),
                     fmt::format("#{}", index) +
                         (variant.sameAs ? fmt::format(" = #{}", *variant.sameAs) : ""));
        for (std::size_t i = 0; i < lines.size(); ++i) {
            fillBoxes(image,
                      vkmini::textBoxes(lines[i], static_cast<int>(x),
                                        static_cast<int>(top + (i + 1) * kLine)),
                      {255, 255, 255, 255});
        }
        paste(image, tile, x, top + labelHeight_);
    }

    vkmini::Image image;

private:
    static constexpr std::size_t kLine = 10;
    static constexpr std::size_t kWidestHeading = 66; // "#255 = #254"
    std::size_t columns_;
    std::size_t labelHeight_;
    std::size_t cellWidth_;
    std::size_t cellHeight_;
};

vkmini::Frame frameOn(const vkmini::Headless& target, vk::CommandBuffer cmd) {
    return {{cmd, *target.color.view, target.extent}};
}

vkmini::Image drawFirst(vkmini::Headless& target, const Preview& preview, Variant& variant) {
    variant.compileMs = preview.compileMs();
    const vkmini::Stopwatch stopwatch;
    target.render(vkmini::use::kColorTarget.layout,
                  [&](vk::CommandBuffer cmd) { preview.draw(frameOn(target, cmd)); });
    variant.firstDrawMs = stopwatch.milliseconds();
    return target.read();
}

void timeAll(const vkmini::Vk& vk, const vkmini::Headless& target,
             const std::vector<Preview>& previews, std::vector<Variant>& variants) {
    std::vector<vkmini::Record> rivals;
    for (const Preview& preview : previews)
        rivals.emplace_back(
            [&](vk::CommandBuffer cmd) { preview.runShader(frameOn(target, cmd)); });
    const std::vector<vkmini::Timing> timings = vkmini::GpuTimer(vk).compare(rivals, kRounds);
    for (std::size_t i = 0; i < variants.size(); ++i) variants[i].gpu = timings[i];
    if (std::ranges::all_of(timings, [](const vkmini::Timing& timing) {
            return timing.median() < vkmini::kTooShortToTimeMs;
        })) {
        fmt::print(stderr, "note: these draws are too short to time; give a larger --size\n");
    }
}

void printVariants(const std::vector<Variant>& variants, const std::string& device, bool asJson) {
    Json rows = Json::array();
    if (!asJson)
        fmt::print("device: {}\n  #  compile ms  first draw ms    GPU ms  {:18}  constants\n",
                   device, "(middle half)");
    for (const Variant& variant : variants) {
        if (!asJson) {
            fmt::print("{:3}{:12.2f}{:15.2f}{:10.3f}  {:18}  {}{}\n", rows.size(),
                       variant.compileMs, variant.firstDrawMs, variant.gpu.median(),
                       fmt::format("({:.3f} to {:.3f})", variant.gpu.low(), variant.gpu.high()),
                       fmt::join(variant.labels, " "),
                       variant.sameAs ? fmt::format("  (same picture as #{})", *variant.sameAs)
                                      : "");
        }
        rows.push_back({{"index", rows.size()},
                        {"constants", variant.values},
                        {"compile_ms", variant.compileMs},
                        {"first_draw_ms", variant.firstDrawMs},
                        {"gpu_ms", variant.gpu.median()},
                        {"gpu_ms_quartiles", {variant.gpu.low(), variant.gpu.high()}},
                        {"same_as", variant.sameAs ? Json(*variant.sameAs) : Json()}});
    }
    if (asJson) printJson({{"device", device}, {"variants", rows}});
}

} // namespace

int sweepCommand(const Arguments& arguments) {
    bool asJson = false;
    vkmini::App app(
        "vkconst sweep",
        "Draws every combination of the given constants to a contact sheet, and times each. "
        "It opens no window: the sheet is sweep.png unless --headless names another. --size is a "
        "tile's.",
        arguments);
    SubjectFlags flags(app.flags, "NAME=V1,V2,...",
                       "A specialization constant, and the values to try");
    app.flags.toggle("--json", asJson, "Print JSON and not a table");
    app.flags.example("vkconst sweep rings.frag --spec RINGS=1,2,4 --spec SQUARE=true,false");
    app.parse();
    const vkmini::Path output = app.settings.output.value_or("sweep.png");
    const vk::Extent2D tile = app.settings.size.value_or(vk::Extent2D(128, 128));
    const Subject subject = flags.load(output);
    std::vector<Variant> variants = combinations(subject);
    ContactSheet sheet(variants, tile);

    vkmini::Vk& vk = app.vk;
    vkmini::turnOffDriverCache();
    vk.shaderPrintf = vkmini::usesPrintf(subject.module.spirv);
    vk.open(subject.needs);
    requireRoomForPipelines(vk, variants.size());
    vkmini::Headless target;
    target.init(vk, tile.width, tile.height);
    const Images images(vk, {}, tile, subject);
    std::vector<Preview> previews;
    std::map<std::uint64_t, std::size_t> firstWithPicture;
    for (std::size_t i = 0; i < variants.size(); ++i) {
        fmt::print(stderr, "[{}/{}] {}\n", i + 1, variants.size(),
                   fmt::join(variants[i].labels, " "));
        const vkmini::Progress compiling("the driver is compiling and running it");
        const Preview& preview = previews.emplace_back(vk, subject, images, variants[i].constants);
        for (const std::string& note : i == 0 ? preview.notes() : Arguments{})
            fmt::print(stderr, "note: {}\n", note);
        const vkmini::Image picture = drawFirst(target, preview, variants[i]);
        Preview::requireWholeLoops(vk, subject, images, variants[i].constants);
        const auto [first, isNew] = firstWithPicture.emplace(
            vkmini::hashBytes(vkmini::bytesOf<vkmini::Pixel>(picture.pixels)), i);
        if (!isNew) variants[i].sameAs = first->second;
        sheet.add(i, variants[i], picture);
    }
    timeAll(vk, target, previews, variants);
    vkmini::requireNoValidationErrors();
    saveImage(output, sheet.image);
    fmt::print(stderr, "wrote {}\n", output.string());
    printVariants(variants, vk.deviceName(), asJson);
    return 0;
}

} // namespace vkconst
