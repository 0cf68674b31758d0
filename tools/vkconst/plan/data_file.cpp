#include "plan/data_file.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>

namespace vkconst {
namespace {

using vkmini::Bytes;
using vkmini::ByteView;
using vkmini::Error;
using vkmini::Scalar;

/// The type of a layout's numbers, if they all have the same.
std::optional<Scalar> soleTypeOf(const std::vector<Field>& fields) {
    if (fields.empty()) return std::nullopt;
    const auto differs = [&](const Field& field) { return field.type() != fields[0].type(); };
    return std::ranges::any_of(fields, differs) ? std::nullopt : std::optional(fields[0].type());
}

/// The numbers of one element, in the order of memory, if the layout is one array of one type.
std::optional<Field> elementIn(const vkmini::Block& layout) {
    const std::vector<Field> fields = fieldsOf(layout, kMostDataBytes);
    if (layout.members.size() != 1 || layout.offset != 0 || !soleTypeOf(fields) ||
        fields[0].stride == 0)
        return std::nullopt;
    Field all = fields[0];
    for (const Field& field : std::span(fields).subspan(1))
        all.offsets.insert(all.offsets.end(), field.offsets.begin(), field.offsets.end());
    std::ranges::sort(all.offsets);
    return all;
}

/// Whether its last few lengths multiply to `count`.
bool endsIn(const Shape& shape, std::uint64_t count) {
    std::uint64_t product = 1;
    for (auto length = shape.rbegin(); length != shape.rend() && product < count; ++length)
        product *= *length;
    return product == count;
}

void requireSameType(Scalar given, const Destination& destination) {
    const std::vector<Field> fields = fieldsOf(destination.layout, kMostDataBytes);
    const std::optional<Scalar> own = soleTypeOf(fields);
    if (fields.empty() || own.value_or(Scalar{Scalar::Kind::Uint, 8}) == given) return;
    if (!own)
        throw Error("it has only {}, and '{}' has several types; save an array of structs, or its "
                    "bytes with "
                    "view(np.uint8)",
                    numpyName(given), destination.label);
    throw Error("it has {}, and '{}' has {}; convert it with astype(np.{}), or with view() if the "
                "shader unpacks it",
                numpyName(given), destination.label, fields.back().type().name(),
                numpyName(fields.back().type()));
}

/// NumPy packs a struct's members, and a shader may pad them. They are matched in their order.
Bytes laidOutAsStructs(const NumpyArray& array, const Destination& destination) {
    const vkmini::Block& layout = destination.layout;
    const bool isArray = layout.members.size() == 1 && !layout.members[0].array.empty();
    std::vector<NumberAt> numbers;
    for (Field field : fieldsOf(
             layout, isArray ? kMostDataBytes : array.data.size() + layout.offset + layout.size)) {
        if (isArray) field.elements = 1;
        if (!isArray && layout.openEnd() != nullptr)
            throw Error("'{}' is no plain array; save its bytes with view(np.uint8)",
                        destination.label);
        field.forEach([&](std::uint64_t offset, std::uint64_t, std::size_t) {
            numbers.push_back({offset, field.type()});
        });
    }
    std::ranges::sort(numbers, {}, &NumberAt::offset);
    const auto typesOf = [](const std::vector<NumberAt>& list) {
        std::vector<std::string> names;
        for (const NumberAt& number : list) names.push_back(numpyName(number.type));
        return fmt::format("{:.200}", fmt::format("{}", fmt::join(names, ", ")));
    };
    if (!std::ranges::equal(numbers, array.record, {}, &NumberAt::type, &NumberAt::type))
        throw Error("its structs have ({}), and those of '{}' have ({})", typesOf(array.record),
                    destination.label, typesOf(numbers));
    const std::uint64_t stride =
        isArray ? layout.members[0].array[0].stride : layout.offset + layout.size;
    const std::uint64_t count = array.data.size() / array.recordBytes;
    Bytes bytes((isArray ? layout.offset : 0) + count * stride, '\0');
    for (std::uint64_t i = 0; i < count; ++i) {
        for (std::size_t k = 0; k < numbers.size(); ++k)
            std::memcpy(&bytes[i * stride + numbers[k].offset],
                        &array.data[i * array.recordBytes + array.record[k].offset],
                        numbers[k].type.bytes());
    }
    return bytes;
}

/// A row of three floats becomes a vec3 with its padding.
Bytes laidOut(NumpyArray array, const Destination& destination) {
    if (!array.type) return laidOutAsStructs(array, destination);
    requireSameType(*array.type, destination);
    const Shape& shape = array.shape;
    const Shape& pixels = destination.pixels;
    if (shape.size() >= pixels.size() && !std::equal(pixels.begin(), pixels.end(), shape.begin()))
        throw Error("its shape is ({}), and that of '{}' starts with ({}); is --size right?",
                    fmt::join(shape, ", "), destination.label, fmt::join(pixels, ", "));
    std::optional<Field> element = elementIn(destination.layout);
    if (!element) return std::move(array.data);
    const std::uint32_t width = array.type->bytes();
    const std::uint64_t numbers = element->offsets.size(), room = element->stride / width;
    const bool isPadded = numbers < room;
    if (isPadded ? shape.size() > 1 && endsIn(shape, room)
                 : shape.size() < 2 || endsIn(shape, room) || shape.back() % room == 0)
        return std::move(array.data);
    if (!endsIn(shape, numbers))
        throw Error("its shape is ({}), and an element of '{}' has {} numbers; reshape(-1, {}) it",
                    fmt::join(shape, ", "), destination.label, numbers, numbers);
    element->elements = array.data.size() / width / numbers;
    Bytes bytes(element->elements * element->stride, '\0');
    element->forEach([&](std::uint64_t offset, std::uint64_t index, std::size_t within) {
        std::memcpy(&bytes[offset], &array.data[(index * numbers + within) * width], width);
    });
    return bytes;
}

/// Read as floats, the low half of a double is zero or has a wild exponent.
bool looksLikeDoubles(ByteView start) {
    const auto isTame = [](double x) { return std::abs(x) > 1e-15 && std::abs(x) < 1e15; };
    std::size_t count = 0, zeroHalves = 0, wildHalves = 0;
    for (std::size_t at = 0; at < start.size(); at += sizeof(double)) {
        const double whole = numberAt(start, at, {Scalar::Kind::Float, 64});
        const double half = numberAt(start, at, kFloat);
        if (whole == 0) continue;
        if (!isTame(whole)) return false;
        ++count;
        zeroHalves += half == 0 ? 1 : 0;
        wildHalves += half == 0 || isTame(half) ? 0 : 1;
    }
    const bool isDense = 2 * count > start.size() / sizeof(double); // unlike opaque black pixels
    return count >= 4 && ((zeroHalves == count && isDense) || 8 * wildHalves >= count);
}

/// The high half of a 64-bit integer of ordinary size only repeats the sign.
bool looksLikeLongIntegers(ByteView start) {
    constexpr double kOrdinary = 1 << 23; // the bits of a normal float make a larger one
    std::size_t count = 0;
    for (std::size_t at = 0; at < start.size(); at += sizeof(std::int64_t)) {
        const double whole = numberAt(start, at, {Scalar::Kind::Int, 64});
        if (std::abs(whole) > kOrdinary) return false;
        count += whole == 0 ? 0 : 1;
    }
    return count >= 16;
}

/// What raw bytes seem to be, if they do not seem to be the shader's numbers; else null.
const char* otherKindOf(ByteView file, const vkmini::Block& layout) {
    using namespace std::string_view_literals;
    constexpr std::size_t kLookedAt = 4096;
    const ByteView start = file.substr(0, kLookedAt);
    if (start.starts_with("PK\3\4")) return "a zip archive, as a .npz or .pt file is";
    if (start.starts_with("\x89HDF\r\n")) return "an HDF5 file";
    if (start.starts_with("\x89PNG\r\n")) return "a PNG";
    if (start.starts_with("\x1f\x8b\x08")) return "compressed with gzip";
    if (start.starts_with("MATLAB ")) return "a MATLAB file";
    if (start.substr(std::min<std::size_t>(4, start.size())).starts_with("\0\0\0\0{\""sv))
        return "a safetensors file";
    const std::optional<Scalar> type = soleTypeOf(fieldsOf(layout, kMostDataBytes));
    if (type && type->bits == 8) return nullptr;
    const auto isText = [](char c) {
        return (c >= ' ' && c <= '~') || c == '\n' || c == '\r' || c == '\t';
    };
    const auto isInNumber = [](char c) { return "0123456789.,+-eE \t\r\n"sv.contains(c); };
    const ByteView text = start.substr(start.starts_with("\xef\xbb\xbf") ? 3 : 0);
    if (std::ranges::all_of(text, isText) && text.find_first_of("\n,") != text.npos &&
        std::ranges::count_if(text, isInNumber) > std::ssize(text) * 2 / 3)
        return "text";
    if (!type || type->bits != 32 || file.size() % 8 != 0) return nullptr;
    if (type == kFloat && looksLikeDoubles(start)) return "float64, NumPy's default";
    const std::optional<Field> element = elementIn(layout);
    if (element && element->stride == 4 && looksLikeLongIntegers(start))
        return "int64, NumPy's default";
    return nullptr;
}

} // namespace

Bytes loadData(const vkmini::Path& file, const Destination& destination) {
    Bytes bytes = vkmini::readFile(file, kMostDataBytes);
    try {
        if (isNpy(bytes)) return laidOut(decodeNpy(std::move(bytes)), destination);
        if (vkmini::hasEnding(file, ".npy")) throw Error("it does not start as a .npy file does");
        if (const char* kind = otherKindOf(bytes, destination.layout))
            throw Error("it seems to be {}, and not the numbers of '{}'. Save the array with "
                        "np.save(), which records its type",
                        kind, destination.label);
    } catch (const Error& error) {
        throw Error("cannot use {}: {}", file.string(), error.what());
    }
    return bytes;
}

void saveData(const vkmini::Path& file, const Destination& source, ByteView bytes) {
    if (!vkmini::hasEnding(file, ".npy")) return vkmini::writeFile(file, bytes);
    std::optional<Field> element = elementIn(source.layout);
    if (!element) {
        const Scalar type = soleTypeOf(fieldsOf(source.layout, bytes.size()))
                                .value_or(Scalar{Scalar::Kind::Uint, 8});
        const std::uint64_t count = bytes.size() / type.bytes();
        return vkmini::writeFile(file,
                                 encodeNpy(type, {count}, bytes.substr(0, count * type.bytes())));
    }
    element->elements = fieldsOf(source.layout, bytes.size()).at(0).elements;
    Bytes numbers;
    numbers.reserve(element->size() * element->type().bytes());
    element->forEach([&](std::uint64_t offset, std::uint64_t, std::size_t) {
        numbers += bytes.substr(offset, element->type().bytes());
    });
    Shape shape = source.pixels.empty() ? Shape{element->elements} : source.pixels;
    if (element->offsets.size() > 1) shape.push_back(element->offsets.size());
    vkmini::writeFile(file, encodeNpy(element->type(), shape, numbers));
}

Picture::Picture(const vkmini::Image& image)
    : width(image.width), height(image.height),
      samples(vkmini::bytesOf<vkmini::Pixel>(image.pixels)) {}

Picture::Picture(const vkmini::Path& file) {
    if (!vkmini::hasEnding(file, ".npy")) {
        const vkmini::LoadedImage image = vkmini::loadImage(file);
        *this = Picture(image);
        hasAlpha = image.formatHasAlpha;
        if (image.samples.empty()) return;
        type.bits = 16;
        white = image.maximum;
        samples = vkmini::bytesOf<std::uint16_t>(image.samples);
        return;
    }
    Bytes bytes = vkmini::readFile(file, kMostDataBytes);
    try {
        if (!isNpy(bytes)) throw Error("it does not start as a .npy file does");
        NumpyArray array = decodeNpy(std::move(bytes));
        if (array.shape.size() == 2) array.shape.push_back(1);
        if (!array.type || array.shape.size() != 3 || array.shape[2] > 4 || array.data.empty() ||
            std::ranges::max(array.shape) > vkmini::kMaxImageSide)
            throw Error("an image takes the shape (height, width) or (height, width, 1 to 4), "
                        "with at most {} a side",
                        vkmini::kMaxImageSide);
        height = static_cast<std::uint32_t>(array.shape[0]);
        width = static_cast<std::uint32_t>(array.shape[1]);
        channels = static_cast<std::uint32_t>(array.shape[2]);
        type = *array.type;
        white = type.kind == Scalar::Kind::Uint && type.bits <= 16 ? std::exp2(type.bits) - 1 : 1;
        samples = std::move(array.data);
    } catch (const Error& error) {
        throw Error("cannot use {}: {}", file.string(), error.what());
    }
}

} // namespace vkconst
