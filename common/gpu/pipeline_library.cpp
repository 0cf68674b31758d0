#include "pipeline_library.hpp"

#include "../base/error.hpp"

namespace vkmini {

PipelineLibrary::PipelineLibrary(const Vk& vk, const LibrarySettings& settings)
    : vk_(vk), limit_(settings.maxPipelinesPerProgram),
      cache_(vk, settings.cacheFolder, settings.startEmpty),
      workers_(std::make_unique<BackgroundWorkers>(settings.threads)) {}

PipelineLibrary::~PipelineLibrary() {
    workers_.reset();
    if (built_ > 0) cache_.saveOrWarn();
}

std::pair<PipelineLibrary::Entry&, bool>
PipelineLibrary::findOrAdd(const PipelineDescriptor& descriptor) {
    const Bytes key = descriptor.key();
    const std::lock_guard lock(mutex_); // held for the look-up, never for a build
    if (const auto found = entries_.find(key); found != entries_.end())
        return {found->second, false};

    std::size_t& count = countPerProgram_[descriptor.program.identity()];
    if (count == limit_) {
        throw Error(
            "{} is past the limit of {} pipelines; a value that keeps changing belongs in a "
            "push constant",
            descriptor.program.name(), limit_);
    }
    ++count;
    return {entries_.try_emplace(key, descriptor).first->second, true};
}

void PipelineLibrary::buildIfUnclaimed(Entry& entry) {
    if (entry.claimed.exchange(true)) return;
    try {
        entry.pipeline.handle = createPipeline(vk_, entry.pipeline.descriptor, cache_.get());
        ++built_;
        entry.promise.set_value(entry.pipeline);
    } catch (...) {
        entry.promise.set_exception(std::current_exception());
    }
}

PipelineFuture PipelineLibrary::request(const PipelineDescriptor& descriptor) {
    const auto [entry, isNew] = findOrAdd(descriptor);
    if (isNew) workers_->add([this, queued = &entry] { buildIfUnclaimed(*queued); });
    return entry.future;
}

PipelineFuture PipelineLibrary::requestUnlessCached(const PipelineDescriptor& descriptor) {
    vk::UniquePipeline hit;
    if (cache_.file().loaded()) {
        hit = createPipeline(vk_, descriptor, cache_.get(),
                             vk::PipelineCreateFlagBits::eFailOnPipelineCompileRequired);
    }
    if (!hit) return request(descriptor);
    Entry& entry = findOrAdd(descriptor).first;
    if (!entry.claimed.exchange(true)) {
        entry.pipeline.handle = std::move(hit);
        ++built_;
        entry.promise.set_value(entry.pipeline);
    }
    return entry.future;
}

const Pipeline& PipelineLibrary::get(const PipelineDescriptor& descriptor) {
    Entry& entry = findOrAdd(descriptor).first;
    buildIfUnclaimed(entry);
    return PipelineFuture(entry.future).get(); // each thread waits on a copy of its own
}

} // namespace vkmini
