#include "plan/npy.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace vkconst {
namespace {

constexpr vkmini::ByteView kNpyMagic = "\x93NUMPY";

/// The header is a Python dictionary. This is all that follows one of its keys.
std::string_view afterKey(std::string_view header, std::string_view key) {
    const std::size_t at = header.rfind(fmt::format("'{}'", key));
    const std::size_t start =
        at == header.npos ? at : header.find_first_not_of(": ", at + key.size() + 2);
    if (start == header.npos) throw vkmini::Error("its header has no '{}'", key);
    return header.substr(start);
}

Shape shapeIn(std::string_view text) {
    Shape shape;
    for (std::string_view length : vkmini::split(text.substr(1, text.find(')') - 1), ',')) {
        length.remove_prefix(std::min(length.find_first_not_of(' '), length.size()));
        if (length.empty()) continue;
        const auto number = vkmini::parseNumber<std::uint64_t>(length);
        if (!number) throw vkmini::Error("its header's shape is damaged");
        shape.push_back(*number);
    }
    return shape;
}

/// From a text such as "<f4".
vkmini::Scalar typeIn(std::string_view text) {
    using enum vkmini::Scalar::Kind;
    constexpr std::array<std::string_view, 12> kKnown{"b1", "i1", "i2", "i4", "i8", "u1",
                                                      "u2", "u4", "u8", "f2", "f4", "f8"};
    if (text.empty() || std::ranges::count(kKnown, text.substr(1)) == 0)
        throw vkmini::Error("no shader has its type, '{}'; convert it with astype() or view()",
                            vkmini::printable(text));
    const auto kind = text[1] == 'f' ? Float : text[1] == 'i' ? Int : Uint;
    return {kind, 8 * static_cast<std::uint32_t>(text[2] - '0')};
}

/// From a text such as "[('p', '<f4', (3,)), ('', '|V4'), ('id', '<i4')]".
void readRecord(std::string_view text, NumpyArray& array) {
    constexpr double kMostNumbers = 65536;
    for (text.remove_prefix(1); text.starts_with("('");) {
        const std::size_t nameEnd = text.find("', ");
        text.remove_prefix(nameEnd == text.npos ? text.size() : nameEnd + 3);
        if (!text.starts_with("'<") && !text.starts_with("'|"))
            throw vkmini::Error("its structs are nested or big-endian; make them flat and native");
        const std::string_view code = text.substr(1, text.find('\'', 1) - 1);
        text.remove_prefix(std::min(code.size() + 2, text.size()));
        double count = 1;
        if (text.starts_with(", (")) {
            for (const std::uint64_t length : shapeIn(text.substr(2)))
                count *= static_cast<double>(length);
        }
        if (count + static_cast<double>(array.record.size()) > kMostNumbers)
            throw vkmini::Error("its structs are past the limit of {} numbers", kMostNumbers);
        const bool isPadding = code.starts_with("|V");
        if (isPadding)
            array.recordBytes += vkmini::parseNumber<std::uint32_t>(code.substr(2)).value_or(0);
        for (int i = 0; i < count && !isPadding; ++i) {
            array.record.push_back({array.recordBytes, typeIn(code)});
            array.recordBytes += array.record.back().type.bytes();
        }
        const std::size_t next = text.find("('");
        if (next < text.find(']')) text.remove_prefix(next);
    }
    if (array.record.empty()) throw vkmini::Error("its structs have no numbers");
}

} // namespace

bool isNpy(vkmini::ByteView file) {
    return file.starts_with(kNpyMagic);
}

NumpyArray decodeNpy(vkmini::Bytes file) {
    vkmini::ByteView rest = vkmini::ByteView(file).substr(kNpyMagic.size());
    std::array<std::uint8_t, 2> version{};
    std::uint16_t low = 0, high = 0; // of the header's length; version 1 has only the first
    if (!vkmini::takeValue(rest, version) || !vkmini::takeValue(rest, low) ||
        (version[0] > 1 && !vkmini::takeValue(rest, high)) ||
        rest.size() < (std::size_t{high} << 16 | low))
        throw vkmini::Error("its header is cut short");
    const std::string header(rest.substr(0, std::size_t{high} << 16 | low));
    file.erase(0, file.size() - rest.size() + header.size());

    NumpyArray array{{}, shapeIn(afterKey(header, "shape")), std::move(file)};
    const auto isLong = [](std::uint64_t length) { return length > 1; };
    if (afterKey(header, "fortran_order").starts_with("True") &&
        std::ranges::count_if(array.shape, isLong) > 1)
        throw vkmini::Error("it is stored column by column, as a transposed array is; save "
                            "np.ascontiguousarray() of what the shader should see row by row");
    const std::string_view described = afterKey(header, "descr");
    const std::string_view code = described.substr(1, described.find('\'', 1) - 1);
    if (described.starts_with('[')) readRecord(described, array);
    const std::uint64_t width =
        array.record.empty() ? array.type.emplace(typeIn(code)).bytes() : array.recordBytes;
    auto needed = static_cast<double>(width);
    for (const std::uint64_t length : array.shape) needed *= static_cast<double>(length);
    if (needed != static_cast<double>(array.data.size()))
        throw vkmini::Error("its shape takes {:.0f} bytes, and it has {}", needed,
                            array.data.size());
    for (std::size_t at = 0; code.starts_with('>') && at < array.data.size(); at += width)
        std::ranges::reverse(std::span(array.data).subspan(at, width));
    return array;
}

vkmini::Bytes encodeNpy(vkmini::Scalar type, const Shape& shape, vkmini::ByteView data) {
    constexpr std::size_t kBeforeHeader = 10, kAlignment = 64;
    std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},)}}",
                                     numpyName(type)[0], type.bytes(), fmt::join(shape, ", "));
    header.resize(vkmini::roundUp(kBeforeHeader + header.size() + 1, kAlignment) - kBeforeHeader,
                  ' ');
    header.back() = '\n';
    return vkmini::Bytes(kNpyMagic)
        .append({1, 0})
        .append(vkmini::bytesOfValue(static_cast<std::uint16_t>(header.size())))
        .append(header)
        .append(data);
}

std::string numpyName(vkmini::Scalar type) {
    using enum vkmini::Scalar::Kind;
    return fmt::format("{}{}",
                       type.kind == Float ? "float"
                       : type.kind == Int ? "int"
                                          : "uint",
                       type.bits);
}

} // namespace vkconst
