#include "sealed.hpp"

#include "error.hpp"

namespace vkmini {
namespace {

struct Seal {
    SealFormat format;
    std::uint64_t length;
    std::uint64_t checksum;
};

} // namespace

Bytes seal(SealFormat format, ByteView content) {
    const Seal header{format, content.size(), hashBytes(content)};
    return Bytes(bytesOfValue(header)).append(content);
}

// [unseal]
ByteView unseal(SealFormat format, ByteView file) {
    Seal header{}; // magic, version, length and checksum; takeValue cuts it off the front
    if (!takeValue(file, header)) throw Error("{} bytes are too few for a header", file.size());
    if (header.format.magic != format.magic) throw Error("wrong magic number");
    if (header.format.version != format.version) {
        throw Error("format version {}, not {}", header.format.version, format.version);
    }
    if (header.length != file.size()) {
        throw Error("wrong length: {} bytes of {}", file.size(), header.length);
    }
    if (header.checksum != hashBytes(file)) throw Error("wrong checksum");
    return file;
}
// [/unseal]

} // namespace vkmini
