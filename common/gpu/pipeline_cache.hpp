#pragma once

#include "cache_file.hpp"
#include "vk.hpp"

namespace vkmini {

/// A VkPipelineCache that lives in a CacheFile, as p23-pipelinecache builds it by hand.
class PipelineCache {
public:
    /// With an empty path, nothing is loaded or saved.
    /// With `startEmpty`, the file is only added to.
    PipelineCache(const Vk& vk, const Path& folder, bool startEmpty = false);

    vk::PipelineCache get() const { return *cache_; }
    const CacheFile& file() const { return file_; }
    /// No other thread may use the cache meanwhile. Returns what happened.
    std::string save();
    /// For the end of a program: says nothing unless it fails.
    void saveOrWarn() noexcept;

private:
    vk::Device device_;
    CacheFile file_;
    vk::UniquePipelineCache cache_;
    std::size_t loadedBytes_ = 0;
};

} // namespace vkmini
