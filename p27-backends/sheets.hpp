// The variants to draw, Vulkan's pictures of them, and the sheets that lay both back ends side by
// side.
#pragma once

#include "../p25-blendmodes/blend_modes.hpp"
#include "../p25-blendmodes/sheet.hpp"

using vkmini::Image;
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

inline std::vector<Variant> allVariants(const Choices& choices = {}) {
    std::vector<Variant> variants;
    for (const auto& [name, k, selector] : blendModes()) {
        const vkmini::Constants coefficients{
            {"A", k[0]}, {"B", k[1]}, {"C", k[2]}, {"D", k[3]}, {"E", k[4]}};
        variants.push_back(selector ? Variant{name, 1, {{"MODE", *selector}}}
                                    : Variant{name, 0, coefficients});
    }
    variants.push_back({"types",
                        2,
                        {{"SHIFT", -24},
                         {"STRIPES", 0x80000104U},
                         {"SUPPORTS_DECAL", choices.decal},
                         {"TINY", choices.tiny}}});
    return variants;
}

inline std::vector<Image> drawWithVulkan(const vkmini::Vk& vk, const Modules& modules,
                                         const Choices& choices) {
    const vkmini::GpuImage source = createTexture(vk, sampleSource());
    const vkmini::GpuImage backdrop = createTexture(vk, sampleBackdrop());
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
inline std::vector<Image> differences(const std::vector<Image>& vulkan, std::vector<Image> gles) {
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

inline void drawSheet(Image& picture, int left, const char* title,
                      const std::vector<Image>& tiles) {
    const std::vector<Variant> variants = allVariants();
    constexpr vkmini::Pixel kWhite{255, 255, 255, 255};
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const vkmini::Box at = sheetTile(static_cast<int>(i));
        fillBoxes(picture, vkmini::textBoxes(variants[i].name, left + at.x, at.y - 10), kWhite);
        paste(picture, overChecker(tiles[i]), left + at.x, at.y);
    }
    const vkmini::Box corner = sheetTile(static_cast<int>(variants.size()));
    fillBoxes(picture, vkmini::textBoxes(title, left + corner.x + 16, corner.y + 18, 4), kWhite);
}

/// Vulkan's sheet, OpenGL ES's and their difference; or the one of them that has tiles.
inline Image composeSheets(vk::Extent2D size, const std::vector<Image>& vulkan,
                           const std::vector<Image>& gles) {
    Image picture(size.width, size.height, vkmini::kBackgroundPixel);
    const int width = sheetArea(1).width;
    if (!vulkan.empty()) drawSheet(picture, 0, "Vulkan", vulkan);
    if (!gles.empty()) drawSheet(picture, vulkan.empty() ? 0 : width, "GLES", gles);
    if (!vulkan.empty() && !gles.empty())
        drawSheet(picture, 2 * width, "difference", differences(vulkan, gles));
    return picture;
}

/// For a run that has no Vulkan device to draw the picture with.
inline void saveWithoutVulkan(const vkmini::App& app, const Image& picture) {
    const vk::Extent2D size =
        app.settings.size.value_or(vk::Extent2D(picture.width, picture.height));
    if (std::max(size.width, size.height) > vkmini::kMaxImageSide)
        throw vkmini::Error("--size is past the limit of {} a side", vkmini::kMaxImageSide);
    Image sized(size.width, size.height, vkmini::kBackgroundPixel);
    paste(sized, picture);
    app.save(sized);
}
