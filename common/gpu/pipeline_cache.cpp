#include "pipeline_cache.hpp"

#include "../base/error.hpp"

namespace vkmini {

PipelineCache::PipelineCache(const Vk& vk, const Path& folder, bool startEmpty)
    : device_(*vk.device), file_(folder, cacheIdentityOf(vk.phys)) {
    if (const ByteView data = startEmpty ? ByteView() : file_.load(); !data.empty()) {
        try {
            cache_ = device_.createPipelineCacheUnique({{}, data.size(), data.data()});
            loadedBytes_ = data.size();
        } catch (const vk::SystemError& error) {
            file_.reject(error.what());
        }
    }
    if (!cache_) cache_ = device_.createPipelineCacheUnique({});
}

std::string PipelineCache::save() {
    // A driver may reorder what it loaded, so the size is a better sign of change than the bytes.
    std::size_t size = 0;
    if (device_.getPipelineCacheData(*cache_, &size, nullptr) == vk::Result::eSuccess &&
        size == loadedBytes_)
        return "unchanged";
    return file_.save([&](ByteView savedMeanwhile) {
        if (!savedMeanwhile.empty()) {
            const auto theirs = device_.createPipelineCacheUnique(
                {{}, savedMeanwhile.size(), savedMeanwhile.data()});
            device_.mergePipelineCaches(*cache_, *theirs);
        }
        return Bytes(bytesOf<std::uint8_t>(device_.getPipelineCacheData(*cache_)));
    });
}

void PipelineCache::saveOrWarn() noexcept {
    if (file_.path().empty()) return;
    try {
        if (const std::string outcome = save(); outcome.starts_with("not saved"))
            fmt::print(stderr, "note: the pipeline cache was {}\n", outcome);
    } catch (const std::exception& error) {
        (void)std::fprintf(stderr, "note: the pipeline cache was not saved: %s\n", error.what());
    }
}

} // namespace vkmini
