// The same modules and constants on Vulkan, on OpenGL ES, and as Metal source.
#include "vkmini.hpp"

#include "gles.hpp"

#include <spirv_cross_c.h>

namespace {

using vkmini::Image;

const vkmini::Glsl kTypes{"types.frag", vkmini::here(), R"(
#version 460
// [types]
layout(constant_id = 0) const int SHIFT = 0;
layout(constant_id = 1) const uint STRIPES = 0u;
layout(constant_id = 2) const bool SUPPORTS_DECAL = true;
layout(constant_id = 7) const float TINY = 1.0;
// [/types]
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() {
    vec2 at = uv + vec2(float(SHIFT) / 96.0, 0.0);
    vec4 texel = SUPPORTS_DECAL || at.x >= 0.0 ? texture(source, at) : vec4(0.0);
    bool lit = (STRIPES >> uint(uv.y * 32.0) & 1u) != 0u;
    pixel = lit ? vec4(1.0) : vec4(texel.rgb * TINY * 2e6, 1.0) * texel.a;
}
)"};

using vkmini::Module;
using Modules = std::array<Module, 3>; // Porter-Duff, advanced, types

struct Variant {
    std::string name;
    std::size_t module;
    vkmini::Constants constants;
};

struct Choices {
    bool decal = true;
    float tiny = 4e-7F;
};

std::vector<Variant> allVariants(const Choices& choices = {}) {
    std::vector<Variant> variants;
    for (const vkmini::BlendMode& mode : vkmini::blendModes())
        variants.push_back({mode.name, mode.advanced ? 1U : 0U, mode.constants});
    variants.push_back({"types",
                        2,
                        {{"SHIFT", -24},
                         {"STRIPES", 0x80000104U},
                         {"SUPPORTS_DECAL", choices.decal},
                         {"TINY", choices.tiny}}});
    return variants;
}

// [translate]
std::string translate(const Module& module, spvc_backend language, unsigned esVersion = 0) {
    spvc_context context = nullptr;
    if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
    const std::unique_ptr<spvc_context_s, void (*)(spvc_context)> owner(context,
                                                                        spvc_context_destroy);
    const auto require = [&](spvc_result result) {
        if (result == SPVC_SUCCESS) return;
        throw vkmini::Error("cannot translate {}: {}", module.name,
                            spvc_context_get_last_error_string(context));
    };
    spvc_parsed_ir parsed = nullptr;
    spvc_compiler compiler = nullptr;
    spvc_compiler_options options = nullptr;
    require(spvc_context_parse_spirv(context, module.spirv.data(), module.spirv.size(), &parsed));
    require(spvc_context_create_compiler(context, language, parsed,
                                         SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler));
    require(spvc_compiler_create_compiler_options(compiler, &options));
    if (language == SPVC_BACKEND_GLSL) {
        for (const auto& [option, value] :
             {std::pair(SPVC_COMPILER_OPTION_GLSL_VERSION, esVersion),
              {SPVC_COMPILER_OPTION_GLSL_ES, 1},
              {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, 1}}) {
            require(spvc_compiler_options_set_uint(options, option, value));
        }
    }
    const char* source = nullptr;
    require(spvc_compiler_install_compiler_options(compiler, options));
    require(spvc_compiler_compile(compiler, &source));
    return source;
}
// [/translate]

// [inject]
std::string literal(vkmini::Scalar type, std::uint64_t bits) {
    using enum vkmini::Scalar::Kind;
    if (type.kind == Uint) return numberText(type, bits) + 'u';
    if (type.kind != Float) return numberText(type, bits); // 3, -3, true
    // Nine digits give back any float exactly, and this form always has a point.
    return fmt::format("{:.8e}", std::get<double>(decodeNumber(type, bits).value));
}

std::string inject(std::string source, const Module& module, const vkmini::Constants& constants) {
    const vkmini::ConstantBits values =
        resolveConstants(std::array{&module.reflection}, constants)[0];
    std::string defines;
    for (const auto& [id, bits] : values) {
        const vkmini::Scalar type = findConstant(module.reflection, id)->type;
        defines += fmt::format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n", id, literal(type, bits));
    }
    return source.insert(source.find('\n') + 1, defines); // #version must stay first
}
// [/inject]

// [border]
bool glesHasBorderClamp() {
    const std::string extensions = Gles::text(GL_EXTENSIONS) + ' ';
    return Gles::text(GL_VERSION).starts_with("OpenGL ES 3.2") ||
           extensions.contains("GL_EXT_texture_border_clamp ") ||
           extensions.contains("GL_OES_texture_border_clamp ");
}
// [/border]

/// One premultiplied picture for each variant that the context can draw.
std::vector<Image> drawWithGles(const Modules& modules, Choices choices) {
    Gles gles;
    choices.decal = choices.decal && glesHasBorderClamp();
    const bool es2 = Gles::isEs2();
    fmt::print("gles: {} on {}; decal by the {}{}\n", Gles::text(GL_VERSION),
               Gles::text(GL_RENDERER), choices.decal ? "sampler" : "shader",
               es2 ? "; ESSL 1.00, so only the Porter-Duff modes" : "");
    const Image source = vkmini::sampleSource();
    Gles::createTexture(0, source, choices.decal ? GL_CLAMP_TO_BORDER_EXT : GL_CLAMP_TO_EDGE);
    Gles::createTexture(1, vkmini::sampleBackdrop(), GL_CLAMP_TO_EDGE);
    gles.createTarget(source.width, source.height);

    std::array<std::string, 3> sources; // each module is translated once
    std::vector<Image> tiles;
    for (const auto& [name, module, constants] : allVariants(choices)) {
        if (es2 && module != 0) break;
        if (sources[module].empty())
            sources[module] = translate(modules[module], SPVC_BACKEND_GLSL, es2 ? 100 : 300);
        tiles.push_back(gles.draw(inject(sources[module], modules[module], constants)));
    }
    return tiles;
}

std::vector<Image> drawWithVulkan(const vkmini::Vk& vk, const Modules& modules,
                                  const Choices& choices) {
    const vkmini::GpuImage source = createTexture(vk, vkmini::sampleSource());
    const vkmini::GpuImage backdrop = createTexture(vk, vkmini::sampleBackdrop());
    const auto sampler = createSampler(vk, vk::Filter::eNearest,
                                       choices.decal ? vk::SamplerAddressMode::eClampToBorder
                                                     : vk::SamplerAddressMode::eClampToEdge);
    const vkmini::DescriptorSet set = createDescriptorSet(
        vk, {bindTexture(0, source, *sampler), bindTexture(1, backdrop, *sampler)});
    const vkmini::Shader fullscreen(vk, vkmini::kFullscreenTriangle);
    std::vector<vkmini::Program> programs;
    for (const Module& module : modules)
        programs.push_back({vk, {fullscreen, {vk, module}}, {*set.layout}});

    vkmini::PipelineLibrary library(vk);
    std::vector<Image> tiles;
    for (const Variant& variant : allVariants(choices)) {
        tiles.push_back(renderToImage(vk, source.extent, [&](const vkmini::Frame& frame) {
            frame.beginRendering();
            library.get({programs[variant.module], variant.constants}).bind(frame.cmd);
            programs[variant.module].bind(frame.cmd, set.set);
            frame.cmd.draw(3, 1, 0, 0);
            frame.cmd.endRendering();
        }));
    }
    return tiles;
}

/// Opaque grey, not amplified: black where the two agree.
std::vector<Image> differences(const std::vector<Image>& vulkan, std::vector<Image> gles) {
    int largest = 0;
    for (std::size_t tile = 0; tile < gles.size(); ++tile) {
        for (std::size_t i = 0; i < gles[tile].pixels.size(); ++i) {
            const int off = vkmini::pixelDistance(vulkan[tile].pixels[i], gles[tile].pixels[i]);
            largest = std::max(largest, off);
            const auto grey = static_cast<std::uint8_t>(off);
            gles[tile].pixels[i] = {grey, grey, grey, 255};
        }
    }
    fmt::print("largest difference between Vulkan and GLES: {}/255\n", largest);
    return gles;
}

void drawSheet(Image& picture, int left, const char* title, const std::vector<Image>& tiles) {
    const std::vector<Variant> variants = allVariants();
    constexpr vkmini::Pixel kWhite{255, 255, 255, 255};
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const vkmini::Box at = vkmini::sheetTile(static_cast<int>(i));
        fillBoxes(picture, vkmini::textBoxes(variants[i].name, left + at.x, at.y - 10), kWhite);
        paste(picture, overChecker(tiles[i]), left + at.x, at.y);
    }
    const vkmini::Box corner = vkmini::sheetTile(static_cast<int>(variants.size()));
    fillBoxes(picture, vkmini::textBoxes(title, left + corner.x + 16, corner.y + 18, 4), kWhite);
}

void emit(const Modules& modules, const std::string& language, const vkmini::Path& folder) {
    if (language != "glsl-es" && language != "msl")
        throw vkmini::UsageError("--emit takes glsl-es or msl, not '{}'", language);
    std::filesystem::create_directories(folder);
    for (const Module& module : modules) {
        const bool msl = language == "msl";
        const vkmini::Path file =
            folder / vkmini::Path(module.name).replace_extension(msl ? "metal" : "frag");
        vkmini::writeFile(file, msl ? translate(module, SPVC_BACKEND_MSL)
                                    : translate(module, SPVC_BACKEND_GLSL, 300));
        fmt::print("wrote {}\n", file.string());
    }
}

void chapter(vkmini::App& app) {
    std::string backend = "both";
    bool noDecal = false;
    float tiny = Choices().tiny;
    std::vector<std::string> emitted;
    app.flags.choice("--backend", backend, {"both", "vulkan", "gles"}, "Who draws the sheet");
    app.flags.toggle("--assume-no-decal", noDecal, "Act as if neither could clamp to a border");
    app.flags.number("--tiny", tiny, 0, 5e-7F, "The constant TINY");
    app.flags.custom("--emit", 2, 2, "glsl-es|msl DIR", "Write the translated sources and stop",
                     [&](const auto& words) { emitted = words; });
    app.parse();
    const auto load = [](const vkmini::Glsl& glsl) { return Module(glsl.name, compile(glsl)); };
    const Modules modules{load(vkmini::porterDuffShader()), load(vkmini::advancedBlendShader()),
                          load(kTypes)};
    if (!emitted.empty()) {
        emit(modules, emitted[0], emitted[1]);
        return;
    }

    const vkmini::Box sheet = vkmini::sheetArea(static_cast<int>(allVariants().size()));
    const vk::Extent2D whole(sheet.width * (backend == "both" ? 3 : 1), sheet.height);
    const bool needsVulkan = backend != "gles" || !app.headless(); // a window is always Vulkan's
    if (needsVulkan) app.start(whole);

    const auto compose = [&] {
        Image picture(whole.width, whole.height, vkmini::kBackgroundPixel);
        const auto vulkan = backend == "gles" ? std::vector<Image>{}
                                              : drawWithVulkan(app.vk, modules, {!noDecal, tiny});
        const auto gles =
            backend == "vulkan" ? std::vector<Image>{} : drawWithGles(modules, {!noDecal, tiny});
        if (!vulkan.empty()) drawSheet(picture, 0, "Vulkan", vulkan);
        if (!gles.empty()) drawSheet(picture, vulkan.empty() ? 0 : sheet.width, "GLES", gles);
        if (backend == "both")
            drawSheet(picture, 2 * sheet.width, "difference", differences(vulkan, gles));
        return picture;
    };
    if (!needsVulkan) {
        const vk::Extent2D size = app.settings.size.value_or(whole);
        if (std::max(size.width, size.height) > vkmini::kMaxImageSide)
            throw vkmini::Error("--size is past the limit of {} a side", vkmini::kMaxImageSide);
        Image sized(size.width, size.height, vkmini::kBackgroundPixel);
        paste(sized, compose());
        app.save(sized);
        return;
    }
    const auto makeView = [&] {
        return std::make_unique<vkmini::PictureView>(app.vk, app.renderOptions(),
                                                     createTexture(app.vk, compose()));
    };
    auto view = makeView();
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        noDecal = !noDecal;
        view = makeView();
    };
    app.run({[&](const vkmini::Frame& frame) { view->draw(frame.zoomedToWindow()); }, onKey,
             [&] { return fmt::format("border clamp {} (Space)", noDecal ? "off" : "on"); }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p27-backends",
                              "One set of modules and constants on Vulkan, OpenGL ES and Metal",
                              chapter);
}
