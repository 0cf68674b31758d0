#include "pipeline_library.hpp"

#include "../base/error.hpp"

namespace vkmini {

PipelineLibrary::PipelineLibrary(const Vk& vk, const LibrarySettings& settings)
    : vk_(vk), limit_(settings.maxPipelinesPerProgram),
      cache_(vk, settings.cacheFolder, settings.startEmpty),
      workers_(std::make_unique<BackgroundWorkers>(settings.threads)) {}

PipelineLibrary::~PipelineLibrary() {
    for (auto& [key, entry] : entries_) {
        if (!entry.begun.exchange(true)) entry.promise = {}; // its future now throws
    }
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

void PipelineLibrary::settle(Entry& entry, vk::UniquePipeline handle) {
    if (entry.settled.exchange(true)) return; // nothing has used this copy, so it can go at once
    entry.pipeline.handle = std::move(handle);
    ++built_;
    entry.promise.set_value(entry.pipeline);
}

void PipelineLibrary::build(Entry& entry) {
    try {
        if (!entry.settled)
            settle(entry, createPipeline(vk_, entry.pipeline.descriptor, cache_.get()));
    } catch (...) {
        if (!entry.settled.exchange(true)) entry.promise.set_exception(std::current_exception());
    }
}

PipelineFuture PipelineLibrary::request(const PipelineDescriptor& descriptor) {
    const auto [entry, isNew] = findOrAdd(descriptor);
    if (isNew) {
        workers_->add([this, queued = &entry] {
            if (!queued->begun.exchange(true)) build(*queued);
        });
    }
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
    entry.begun = true;
    settle(entry, std::move(hit));
    return entry.future;
}

const Pipeline& PipelineLibrary::get(const PipelineDescriptor& descriptor) {
    Entry& entry = findOrAdd(descriptor).first;
    entry.begun = true;
    if (!entry.begunByCaller.exchange(true)) build(entry);
    return PipelineFuture(entry.future).get(); // each thread waits on a copy of its own
}

} // namespace vkmini
