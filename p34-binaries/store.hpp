// Which binaries to keep. There is no Vulkan here: keys and binaries are only bytes.
// Any thread may call find and add. The rest is for when they have finished.
#pragma once

#include "vkmini.hpp"

class Store {
public:
    using Bytes = vkmini::Bytes;
    struct Binary {
        Bytes key;
        Bytes data;
    };

    // [store]
    /// A pipeline's binaries, in the order that the driver gave them. Empty if it is not here.
    std::vector<Binary> find(const Bytes& pipelineKey) {
        const std::lock_guard lock(mutex_); // finding writes too
        const auto found = pipelines_.find(pipelineKey);
        if (found == pipelines_.end()) return {};
        found->second.lastUse = ++clock_;
        std::vector<Binary> binaries;
        for (const Bytes& key : found->second.binaryKeys)
            binaries.push_back({key, binaries_.at(key)});
        return binaries;
    }

    void add(const Bytes& pipelineKey, const std::vector<Binary>& binaries) {
        const std::lock_guard lock(mutex_);
        Entry& entry = pipelines_[pipelineKey] = {++clock_};
        for (const auto& [key, data] : binaries) {
            entry.binaryKeys.push_back(key);
            binaries_[key] = data; // one copy, however many pipelines share it
        }
    }
    // [/store]

    // [evict]
    /// Keeps the pipelines that were used last, for as long as their binaries fit. Returns how many
    /// had to go. No other thread may use the store meanwhile.
    std::size_t evictTo(std::size_t budget) {
        std::multimap<std::uint64_t, Bytes, std::greater<>> newestFirst;
        for (const auto& [key, entry] : pipelines_) newestFirst.emplace(entry.lastUse, key);
        Store kept;
        std::size_t bytes = 0;
        for (const auto& [lastUse, pipelineKey] : newestFirst) {
            const Entry& entry = pipelines_[pipelineKey];
            vkmini::Records more; // a binary that is kept already costs nothing
            for (const Bytes& key : entry.binaryKeys) {
                if (!kept.binaries_.contains(key)) more[key] = binaries_.at(key);
            }
            bytes += bytesIn(more);
            if (bytes > budget) break;
            kept.binaries_.merge(more);
            kept.pipelines_[pipelineKey] = entry;
        }
        const std::size_t evicted = pipelines_.size() - kept.pipelines_.size();
        pipelines_ = std::move(kept.pipelines_);
        binaries_ = std::move(kept.binaries_);
        return evicted;
    }
    // [/evict]

    std::size_t pipelines() const { return pipelines_.size(); }
    std::size_t binaries() const { return binaries_.size(); }
    std::size_t bytes() const { return bytesIn(binaries_); }
    std::size_t bytesIfNoneWereShared() const {
        std::size_t sum = 0;
        for (const auto& [pipelineKey, entry] : pipelines_) {
            for (const Bytes& key : entry.binaryKeys) sum += binaries_.at(key).size();
        }
        return sum;
    }

    /// docs/files.md has the format.
    vkmini::Records toRecords() const {
        vkmini::Records records;
        for (const auto& [key, data] : binaries_) records['B' + key] = data;
        for (const auto& [pipelineKey, entry] : pipelines_) {
            Bytes& value = records['P' + pipelineKey] = vkmini::bytesOfValue(entry.lastUse);
            for (const Bytes& key : entry.binaryKeys) value += static_cast<char>(key.size()) + key;
        }
        return records;
    }

    /// Adds what toRecords() gave, in this process or another.
    void merge(vkmini::Records records) {
        for (auto& [name, value] : records) {
            if (name.starts_with('B')) binaries_.emplace(name.substr(1), std::move(value));
        }
        for (const auto& [name, value] : records) {
            if (!name.starts_with('P')) continue;
            const std::optional<Entry> entry = decodeEntry(value);
            if (!entry) continue;
            Entry& own = pipelines_[name.substr(1)];
            if (entry->lastUse >= own.lastUse) own = *entry;
            clock_ = std::max(clock_, entry->lastUse);
        }
    }

private:
    // [tables]
    struct Entry {
        std::uint64_t lastUse = 0;
        std::vector<Bytes> binaryKeys = {};
    };
    std::map<Bytes, Entry> pipelines_; // by the pipeline's key
    std::map<Bytes, Bytes> binaries_;  // by the binary's key
    std::uint64_t clock_ = 0;          // counts uses
    std::mutex mutex_;
    // [/tables]

    static std::size_t bytesIn(const vkmini::Records& binaries) {
        std::size_t sum = 0;
        for (const auto& [key, data] : binaries) sum += data.size();
        return sum;
    }

    /// Nothing unless each of its binaries is here.
    std::optional<Entry> decodeEntry(vkmini::ByteView value) const {
        Entry entry;
        if (!vkmini::takeValue(value, entry.lastUse)) return std::nullopt;
        for (std::uint8_t length = 0; vkmini::takeValue(value, length);
             value.remove_prefix(length)) {
            const Bytes& key = entry.binaryKeys.emplace_back(value.substr(0, length));
            if (key.size() != length || length > kMaxKeyBytes || !binaries_.contains(key))
                return std::nullopt;
        }
        return entry;
    }

    static constexpr std::size_t kMaxKeyBytes = 32; // VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR
};
