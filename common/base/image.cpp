#include "image.hpp"

#include "codecs.hpp"
#include "error.hpp"

#include <algorithm>

namespace vkmini {
namespace {

#ifdef VKMINI_PNG
constexpr bool kHasPng = true;
#else
constexpr bool kHasPng = false;
#endif
constexpr const char* kNoPng = "this build has no PNG; build with CMake, or add -DVKMINI_PNG -lpng";
constexpr std::size_t kMaxImageFileBytes = 2048 * kMiB;

LoadedImage decodeImage(ByteView file) {
    if (file.empty()) throw Error("the file is empty");
    if (file.starts_with("P6") || file.starts_with("P3")) return decodePpm(file);
    if (!file.starts_with("\x89PNG")) throw Error("it is neither PNG nor PPM; convert it to one");
    if constexpr (kHasPng) return decodePng(file);
    throw Error("{}", kNoPng);
}

} // namespace

int pixelDistance(const Pixel& a, const Pixel& b, std::size_t channels) {
    int largest = 0;
    for (std::size_t i = 0; i < channels; ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
    return largest;
}

void paste(Image& image, const Image& source, std::size_t x, std::size_t y) {
    if (x >= image.width) return;
    const std::size_t width = std::min<std::size_t>(source.width, image.width - x);
    for (std::size_t row = 0; row < source.height && y + row < image.height; ++row) {
        std::copy_n(&source.at(0, row), width, &image.at(x, y + row));
    }
}

void requireImageSize(std::uint64_t width, std::uint64_t height) {
    if (width == 0 || height == 0) throw Error("it has no pixels");
    if (width > kMaxImageSide || height > kMaxImageSide) {
        throw Error("{}x{} is past the limit of {} pixels a side; scale it down", width, height,
                    kMaxImageSide);
    }
}

bool isImageName(const Path& path) {
    return hasEnding(path, ".png") || hasEnding(path, ".ppm");
}

void requireImageName(const Path& path) {
    if (!isImageName(path))
        throw UsageError("cannot write '{}': the name must end in .ppm or .png", path.string());
    if (!kHasPng && hasEnding(path, ".png"))
        throw UsageError("cannot write {}: {}", path.string(), kNoPng);
}

void saveImage(const Path& path, const Image& image, std::string_view comment) {
    requireImageName(path);
    if constexpr (kHasPng) {
        if (hasEnding(path, ".png")) {
            writeFile(path, encodePng(image));
            return;
        }
    }
    writeFile(path, encodePpm(image, comment));
}

LoadedImage loadImage(const Path& path) {
    const Bytes file = readFile(path, kMaxImageFileBytes);
    try {
        return decodeImage(file);
    } catch (const Error& error) {
        throw Error("cannot load {}: {}", path.string(), error.what());
    }
}

} // namespace vkmini
