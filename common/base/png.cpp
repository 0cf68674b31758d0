#include "codecs.hpp"
#include "error.hpp"

#include <png.h>

namespace vkmini {
namespace {

/// libpng's one-call reader converts gamma, which would change the samples; this one does not.
class PngReader {
public:
    explicit PngReader(ByteView file) : rest_(file) {
        if (info_ == nullptr) throw std::bad_alloc();
        png_set_read_fn(png_, this, supply);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours has a clearer message
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    LoadedImage read() {
        guarded([&] { png_read_info(png_, info_); });
        const std::uint32_t width = png_get_image_width(png_, info_);
        const std::uint32_t height = png_get_image_height(png_, info_);
        requireImageSize(width, height);
        // Deflate packs at most 1032 to 1, so a few bytes cannot claim a gigabyte.
        if (png_get_rowbytes(png_, info_) * height / 1032 > rest_.size()) {
            throw Error("the PNG is damaged: too short for {}x{} pixels", width, height);
        }
        LoadedImage image{{width, height}, true};
        const bool isDeep = png_get_bit_depth(png_, info_) == 16;
        if (isDeep) image.maximum = UINT16_MAX;
        image.samples.resize(isDeep ? image.pixels.size() * 4 : 0);
        std::vector<png_bytep> rows(height);
        for (std::size_t y = 0; y < height; ++y) {
            rows[y] = isDeep ? reinterpret_cast<png_bytep>(&image.samples[y * width * 4])
                             : image.at(0, y).data();
        }
        guarded([&] {
            png_set_expand(png_);
            png_set_swap(png_); // PNG stores the high byte first
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
            png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
            png_read_image(png_, rows.data());
            png_read_end(png_, nullptr);
        });
        for (std::size_t i = 0; i < image.samples.size(); ++i)
            image.pixels[i / 4][i % 4] = scaledTo8Bits(image.samples[i], image.maximum);
        return image;
    }

private:
    /// libpng reports errors by longjmp, so `calls` may hold nothing that needs a destructor.
    template <class Calls> void guarded(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) throw Error("the PNG is damaged: {}", message_);
        calls();
    }

    static void supply(png_structp png, png_bytep into, std::size_t size) {
        ByteView& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (rest.size() < size) png_error(png, "the file is cut short");
        std::memcpy(into, rest.data(), size);
        rest.remove_prefix(size);
    }

    static void fail(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->message_ = message;
        png_longjmp(png, 1);
    }

    ByteView rest_;
    std::string message_;
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail,
                                              [](png_structp, png_const_charp) {});
    png_infop info_ = png_create_info_struct(png_);
};

} // namespace

LoadedImage decodePng(ByteView file) {
    return PngReader(file).read();
}

Bytes encodePng(const Image& image) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = image.width;
    png.height = image.height;
    png.format = PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    Bytes file(size, '\0');
    if (png_image_write_to_memory(&png, file.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
        0) {
        throw Error("cannot encode the PNG: {}", png.message);
    }
    file.resize(size);
    return file;
}

} // namespace vkmini
