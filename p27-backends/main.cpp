// The same modules and constants on Vulkan, on OpenGL ES, and as Metal source.
#include "vkmini.hpp"

#include "gles.hpp"
#include "sheets.hpp"

#include <spirv_cross_c.h>

namespace {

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
bool hasBorderClamp(const Gles& gles) {
    const std::string extensions = gles.extensions() + ' ';
    return gles.version().starts_with("OpenGL ES 3.2") ||
           extensions.contains("GL_EXT_texture_border_clamp ") ||
           extensions.contains("GL_OES_texture_border_clamp ");
}
// [/border]

/// One premultiplied picture for each variant that the context can draw.
std::vector<Image> drawWithGles(const Modules& modules, Choices choices) {
    const std::unique_ptr<Gles> gles = openGles();
    choices.decal = choices.decal && hasBorderClamp(*gles);
    const bool es2 = gles->isEs2();
    fmt::print("gles: {} on {}; decal by the {}{}\n", gles->version(), gles->renderer(),
               choices.decal ? "sampler" : "shader",
               es2 ? "; ESSL 1.00, so only the Porter-Duff modes" : "");
    gles->setInputs(sampleSource(), sampleBackdrop(), choices.decal);

    // [variants]
    std::array<std::string, 3> sources; // each module is translated once
    std::vector<Image> tiles;
    for (const auto& [name, module, constants] : allVariants(choices)) {
        if (es2 && module != 0) break;
        if (sources[module].empty())
            sources[module] = translate(modules[module], SPVC_BACKEND_GLSL, es2 ? 100 : 300);
        tiles.push_back(gles->draw(inject(sources[module], modules[module], constants)));
    }
    // [/variants]
    return tiles;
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
    const Modules modules{load(kPorterDuff.followedBy(kBlendMain)),
                          load(kAdvancedBlend.followedBy(kBlendMain)), load(kTypes)};
    if (!emitted.empty()) {
        emit(modules, emitted[0], emitted[1]);
        return;
    }

    if (backend == "both" && !kHasGles) {
        fmt::print("this was built without OpenGL ES, so it draws as with --backend vulkan\n");
        backend = "vulkan";
    }
    const vkmini::Box sheet = sheetArea(static_cast<int>(allVariants().size()));
    const vk::Extent2D whole(sheet.width * (backend == "both" ? 3 : 1), sheet.height);
    const bool needsVulkan = backend != "gles" || !app.headless(); // a window is always Vulkan's
    if (needsVulkan) app.start(whole);

    const auto compose = [&] {
        const auto vulkan = backend == "gles" ? std::vector<Image>{}
                                              : drawWithVulkan(app.vk, modules, {!noDecal, tiny});
        const auto gles =
            backend == "vulkan" ? std::vector<Image>{} : drawWithGles(modules, {!noDecal, tiny});
        return composeSheets(whole, vulkan, gles);
    };
    if (!needsVulkan) return saveWithoutVulkan(app, compose());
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
