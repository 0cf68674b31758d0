#include "binary_file.hpp"

#include "../base/error.hpp"

namespace vkmini {
namespace {

void appendPart(Bytes& data, ByteView part) {
    data.append(bytesOfValue(std::uint64_t{part.size()})).append(part);
}

ByteView takePart(ByteView& data) {
    std::uint64_t length = 0;
    if (!takeValue(data, length) || length > data.size()) throw Error("a record is cut short");
    const ByteView part = data.substr(0, length);
    data.remove_prefix(length);
    return part;
}

} // namespace

Bytes encodeRecords(ByteView stamp, const Records& records) {
    Bytes data;
    appendPart(data, stamp);
    for (const auto& [key, value] : records) {
        appendPart(data, key);
        appendPart(data, value);
    }
    return data;
}

Records decodeRecords(ByteView stamp, ByteView data) {
    if (takePart(data) != stamp) throw Error("made for other shaders or driver settings");
    Records records;
    while (!data.empty()) {
        const ByteView key = takePart(data);
        records.emplace(key, takePart(data));
    }
    return records;
}

Records BinaryFile::load() {
    try {
        if (const ByteView data = file_.load(); !data.empty()) return decodeRecords(stamp_, data);
    } catch (const Error& error) {
        file_.reject(error.what());
    }
    return {};
}

std::string BinaryFile::save(const std::function<Records(Records)>& collect) {
    const auto usable = [&](ByteView data) {
        try {
            return decodeRecords(stamp_, data);
        } catch (const Error&) {
            return Records{}; // there are none, or they are of no use here
        }
    };
    return file_.save([&](ByteView savedMeanwhile) {
        return encodeRecords(stamp_, collect(usable(savedMeanwhile)));
    });
}

} // namespace vkmini
