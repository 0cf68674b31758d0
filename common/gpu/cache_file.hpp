// The file around what a driver has compiled. docs/files.md has the format.
#pragma once

#include "../base/files.hpp"
#include "../base/sealed.hpp"
#include "vulkan.hpp"

#include <functional>
#include <optional>

namespace vkmini {

inline constexpr std::size_t kMaxCacheFileBytes = 256 * kMiB;

/// What a file holds.
struct CacheKind {
    SealFormat format;
    const char* ending;
    bool hasDriverHeader = false;
};

inline constexpr CacheKind kPipelineCache{{{'V', 'K', 'P', 'C'}, 1}, "vkcache", true};

// [identity]
/// Who may read a cache. The driver's own header has only the two ids and the first UUID.
struct CacheIdentity {
    std::uint32_t vendorId = 0;
    std::uint32_t deviceId = 0;
    std::uint32_t driverId = 0;
    std::uint32_t driverVersion = 0;
    std::uint32_t pointerBits = 0;
    std::array<std::uint8_t, VK_UUID_SIZE> pipelineCacheUuid = {};
    std::array<std::uint8_t, VK_UUID_SIZE> driverUuid = {};
};
// [/identity]

CacheIdentity cacheIdentityOf(vk::PhysicalDevice device);

/// The standard header that a driver's own bytes start with; nothing if these do not.
std::optional<VkPipelineCacheHeaderVersionOne> driverHeaderOf(ByteView data);
bool headerMatches(const VkPipelineCacheHeaderVersionOne& header, const CacheIdentity& identity);

struct CacheContents {
    CacheIdentity identity;
    ByteView data; ///< the driver's bytes, inside the file's
};

Bytes encodeCacheFile(const CacheContents& contents, const CacheKind& kind = kPipelineCache);
/// Throws the reason if the file is not whole.
CacheContents decodeCacheFile(ByteView file, const CacheKind& kind = kPipelineCache);
/// Throws the reason if a driver of this identity must not see these contents.
void requireCacheFits(const CacheContents& contents, const CacheIdentity& identity,
                      const CacheKind& kind = kPipelineCache);

/// One device's cache file. No call throws for a bad file or folder: a cache is only a help.
class CacheFile {
public:
    CacheFile(const Path& folder, const CacheIdentity& identity,
              const CacheKind& kind = kPipelineCache);

    /// The driver's bytes, or nothing if the file is absent or rejected.
    /// The view lasts until the next load or save.
    ByteView load();
    /// For bytes that passed every check here and that the driver refused all the same.
    void reject(const std::string& reason);
    /// "absent", "loaded" or "rejected", with the details.
    const std::string& status() const { return status_; }
    bool loaded() const { return !data_.empty(); }

    /// Is given what another process has saved since load(), which is usually nothing, and
    /// returns all the bytes to keep.
    using Collect = std::function<Bytes(ByteView savedMeanwhile)>;
    /// Locks the folder, so that no process's pipelines are lost. Returns what happened: "saved",
    /// "unchanged" or "not saved", with the details.
    std::string save(const Collect& collect);

    const Path& path() const { return path_; }

private:
    Path path_;
    CacheIdentity identity_;
    CacheKind kind_;
    std::unique_ptr<const Bytes> file_; // on the heap, so that data_ survives a move
    ByteView data_;
    std::string status_;
};

} // namespace vkmini
