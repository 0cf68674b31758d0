#pragma once

#include "../base/workers.hpp"
#include "pipeline.hpp"
#include "pipeline_cache.hpp"

#include <atomic>
#include <future>
#include <unordered_map>

namespace vkmini {

struct Pipeline {
    PipelineDescriptor descriptor;
    vk::UniquePipeline handle = {};

    void bind(vk::CommandBuffer cmd) const {
        cmd.bindPipeline(descriptor.program.bindPoint(), *handle);
    }
};

/// Its pipeline lives as long as the library.
using PipelineFuture = std::shared_future<const Pipeline&>;

inline bool isReady(const PipelineFuture& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

struct LibrarySettings {
    Path cacheFolder = userCacheFolder(); ///< empty for a cache that is not kept
    int threads = coreCount() - 1;        ///< at least one is started
    /// Asking for more throws: constants that change without end belong in push constants.
    std::size_t maxPipelinesPerProgram = 1024;
    bool startEmpty = false; ///< act as on a first run, and still add to the cache file
};

/// Has one pipeline for each descriptor, however many threads ask for it. Every call is
/// thread-safe.
class PipelineLibrary {
public:
    explicit PipelineLibrary(const Vk& vk, const LibrarySettings& settings = {});
    PipelineLibrary(const PipelineLibrary&) = delete;
    PipelineLibrary& operator=(const PipelineLibrary&) = delete;
    /// Waits for the builds that have begun, drops the others, and saves the cache.
    ~PipelineLibrary();

    /// Returns at once, and builds on a worker. A failed build throws from the future.
    PipelineFuture request(const PipelineDescriptor& descriptor);
    /// Builds on this thread, even if a worker has begun to: on busy cores, a thread of low
    /// priority can take any time. It waits only for another call of get.
    const Pipeline& get(const PipelineDescriptor& descriptor);
    /// Takes it from the cache on this thread, if it is there, and otherwise requests it.
    PipelineFuture requestUnlessCached(const PipelineDescriptor& descriptor);
    /// The same shaders and the same constants, for other render options.
    PipelineFuture variant(const Pipeline& base, const RenderOptions& options) {
        return request({base.descriptor.program, base.descriptor.constants, options,
                        base.descriptor.vertices});
    }

    /// How many pipelines it holds.
    std::size_t built() const { return built_; }
    const CacheFile& cacheFile() const { return cache_.file(); }

private:
    struct Entry {
        explicit Entry(const PipelineDescriptor& descriptor) : pipeline{descriptor} {}

        Pipeline pipeline;
        std::atomic<bool> begun = false;         ///< by any thread
        std::atomic<bool> begunByCaller = false; ///< by one that is not a worker
        std::atomic<bool> settled = false;       ///< the first to set this fills the promise
        std::promise<const Pipeline&> promise;
        const PipelineFuture future = promise.get_future();
    };

    /// The entry, and whether this call made it.
    std::pair<Entry&, bool> findOrAdd(const PipelineDescriptor& descriptor);
    void build(Entry& entry);
    void settle(Entry& entry, vk::UniquePipeline handle);

    const Vk& vk_;
    std::size_t limit_;
    PipelineCache cache_;
    std::atomic<std::size_t> built_ = 0;
    std::mutex mutex_;
    std::unordered_map<Bytes, Entry> entries_; // by PipelineDescriptor::key()
    std::unordered_map<const void*, std::size_t> countPerProgram_;
    std::unique_ptr<BackgroundWorkers> workers_;
};

} // namespace vkmini
