#include "app/flags.hpp"
#include "base/error.hpp"
#include "base/image.hpp"
#include "cli/commands.hpp"

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Image;
using vkmini::Pixel;

/// PPM has no alpha, so against one only the colours can be compared.
std::size_t channelsIn(const vkmini::LoadedImage& picture) {
    return picture.formatHasAlpha ? 4 : 3;
}

bool isOpaque(const Image& picture) {
    return std::ranges::all_of(picture.pixels, [](const Pixel& pixel) { return pixel[3] == 255; });
}

/// Expected, actual and their difference, side by side: red past the tolerance, blue within it.
Image triptych(const Image& expected, const Image& actual, std::size_t channels, int tolerance) {
    const std::size_t width = expected.width;
    Image result(expected.width * 3, expected.height);
    paste(result, expected);
    paste(result, actual, width);
    for (std::size_t y = 0; y < expected.height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const int off = vkmini::pixelDistance(expected.at(x, y), actual.at(x, y), channels);
            Pixel& mark = result.at(2 * width + x, y) = {0, 0, 0, 255};
            if (off > 0) mark[off > tolerance ? 0 : 2] = static_cast<std::uint8_t>(128 + off / 2);
        }
    }
    return result;
}

} // namespace

int compareCommand(const Arguments& arguments) {
    std::string expectedPath;
    std::string actualPath;
    std::string diffPath;
    int tolerance = 0;
    vkmini::Flags flags("vkconst compare",
                        "Compares two pictures, PPM or PNG. Exits 0 if they match and 1 if not.");
    flags.text("EXPECTED", expectedPath, "FILE", "The right picture");
    flags.text("ACTUAL", actualPath, "FILE", "The picture to judge");
    flags.number("--tolerance", tolerance, 0, 255, "The most that a channel may differ by, of 255");
    flags.text("--diff", diffPath, "FILE", "Write expected, actual and difference side by side");
    flags.example("vkconst compare expected.png out.png --tolerance 2 --diff diff.png");
    flags.parse(arguments);
    if (!diffPath.empty()) vkmini::requireImageName(diffPath);
    for (const std::string& input : {expectedPath, actualPath})
        vkmini::requireDifferentFiles(input, diffPath);

    vkmini::LoadedImage expected;
    vkmini::LoadedImage actual;
    try {
        expected = vkmini::loadImage(expectedPath);
        actual = vkmini::loadImage(actualPath);
    } catch (const vkmini::Error&) {
        vkmini::removeOutput(diffPath);
        throw;
    }
    if (expected.width != actual.width || expected.height != actual.height) {
        vkmini::removeOutput(diffPath);
        fmt::print("different: {} is {}x{} and {} is {}x{}\n", expectedPath, expected.width,
                   expected.height, actualPath, actual.width, actual.height);
        return 1;
    }

    const std::size_t channels = std::min(channelsIn(expected), channelsIn(actual));
    if (channels == 3 && !(isOpaque(expected) && isOpaque(actual)))
        fmt::print("alpha was not compared: the PNG is not opaque, and a PPM has no alpha\n");
    std::size_t count = 0;
    std::size_t worstIndex = 0;
    int worst = 0;
    for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
        const int off = vkmini::pixelDistance(expected.pixels[i], actual.pixels[i], channels);
        if (off > tolerance) ++count;
        if (off > worst) {
            worst = off;
            worstIndex = i;
        }
    }
    if (!diffPath.empty())
        vkmini::saveImage(diffPath, triptych(expected, actual, channels, tolerance));
    if (count == 0) {
        fmt::print("match: {} pixels, largest difference {}\n", expected.pixels.size(), worst);
        return 0;
    }
    const auto shown = [&](const Image& image) {
        return std::span(image.pixels[worstIndex]).first(channels);
    };
    fmt::print(
        "different: {} of {} pixels are off by more than {}; the worst is ({}, {}), off by {}: "
        "expected ({}), actual ({})\n",
        count, expected.pixels.size(), tolerance, worstIndex % expected.width,
        worstIndex / expected.width, worst, fmt::join(shown(expected), ", "),
        fmt::join(shown(actual), ", "));
    return 1;
}

} // namespace vkconst
