#include "codecs.hpp"
#include "error.hpp"
#include "text.hpp"

#include <algorithm>

namespace vkmini {
namespace {

void skipPpmComment(ByteView& rest) {
    if (rest.starts_with('#'))
        rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

/// Takes a number, a comment that touches it, and exactly one white-space byte after them.
std::uint32_t takePpmNumber(ByteView& rest) {
    while (rest.find_first_of(" \t\r\n\v\f#") == 0) {
        skipPpmComment(rest);
        if (!rest.empty()) rest.remove_prefix(1);
    }
    if (rest.empty()) throw Error("the PPM is cut short");
    const ByteView token = rest.substr(0, rest.find_first_of(" \t\r\n\v\f#"));
    const auto number = parseNumber<std::uint32_t>(token);
    if (!number)
        throw Error("the PPM has '{}' where a number belongs", printable(token.substr(0, 20)));
    rest.remove_prefix(token.size());
    skipPpmComment(rest);
    if (!rest.empty()) rest.remove_prefix(1);
    return *number;
}

} // namespace

Bytes encodePpm(const Image& image, std::string_view comment) {
    Bytes file = comment.empty() ? "P6\n" : fmt::format("P6\n# {}\n", comment);
    file += fmt::format("{} {}\n255\n", image.width, image.height);
    std::size_t next = file.size();
    file.resize(next + image.pixels.size() * 3);
    for (const Pixel& pixel : image.pixels) {
        std::memcpy(&file[next], pixel.data(), 3);
        next += 3;
    }
    return file;
}

LoadedImage decodePpm(ByteView file) {
    const bool plain = file.starts_with("P3");
    ByteView rest = file.substr(2);
    const std::uint32_t width = takePpmNumber(rest);
    const std::uint32_t height = takePpmNumber(rest);
    const std::uint32_t maximum = takePpmNumber(rest);
    requireImageSize(width, height);
    if (maximum == 0 || maximum > 65535) throw Error("the PPM's maximum is not 1 to 65535");

    const std::size_t sampleBytes = maximum > 255 && !plain ? 2 : 1;
    const std::size_t needed = std::size_t{width} * height * 3 * sampleBytes;
    if (rest.size() < needed)
        throw Error("the PPM is cut short: {} bytes of {}", rest.size(), needed);
    // A header written in text mode ends in CR LF; only the length tells that from a pixel.
    if (!plain && rest.size() == needed + 1 && rest[0] == '\n' &&
        file[file.size() - needed - 2] == '\r') {
        rest.remove_prefix(1);
    }
    if (!plain && rest.find_first_not_of(" \t\r\n", needed) != ByteView::npos) {
        throw Error("the PPM has {} bytes after its pixels; was it saved as text?",
                    rest.size() - needed);
    }

    const auto takeSample = [&] {
        if (plain) return takePpmNumber(rest);
        std::uint32_t sample = 0;
        for (const char byte : rest.substr(0, sampleBytes)) {
            sample = sample << 8 | static_cast<std::uint8_t>(byte);
        }
        rest.remove_prefix(sampleBytes);
        return sample;
    };
    LoadedImage image{{width, height, {0, 0, 0, 255}}, false, static_cast<std::uint16_t>(maximum)};
    for (Pixel& pixel : image.pixels) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const std::uint32_t sample = takeSample();
            if (sample > maximum)
                throw Error("the PPM has a sample above its maximum, {}", maximum);
            pixel[channel] = scaledTo8Bits(sample, maximum);
            if (maximum != UINT8_MAX) image.samples.push_back(static_cast<std::uint16_t>(sample));
        }
        if (maximum != UINT8_MAX) image.samples.push_back(image.maximum);
    }
    return image;
}

} // namespace vkmini
