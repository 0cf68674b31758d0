// libFuzzer target: a file that is accepted is exactly one that we would write.
#include "gpu/cache_file.cpp"
#include "base/bytes.cpp"
#include "base/files.cpp"
#include "base/platform.cpp"
#include "base/sealed.cpp"
#include "base/text.cpp"

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

namespace {

void tryFile(vkmini::ByteView file) {
    try {
        const vkmini::CacheContents contents = vkmini::decodeCacheFile(file);
        if (encodeCacheFile(contents) != file) std::abort();
        requireCacheFits(contents, {0x10de, 0x2330, 4, 580, 64, {1, 2, 3}, {4, 5, 6}});
        if (contents.data.size() < sizeof(VkPipelineCacheHeaderVersionOne)) std::abort();
    } catch (const vkmini::Error&) {
        return;
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const vkmini::ByteView bytes = vkmini::bytesOf<std::uint8_t>({data, size});
    tryFile(bytes);
    // Sealed afresh, so that changes get past the checksum and reach the checks behind it.
    tryFile(
        seal(vkmini::kPipelineCache.format, bytes.substr(std::min(size, sizeof(vkmini::Seal)))));
    return 0;
}
