#pragma once

#include "bytes.hpp"

#include <filesystem>

namespace vkmini {

using Path = std::filesystem::path;

inline constexpr std::size_t kMiB = std::size_t{1} << 20;

/// Whatever its case. `ending` is like ".png".
bool hasEnding(const Path& path, std::string_view ending);

/// Reads a regular file. One larger than `limit` bytes is refused unread.
Bytes readFile(const Path& path, std::size_t limit);

enum class Flush {
    ToDisk,
    Later, ///< quicker, but a power cut may damage the file: for what has a checksum and is cheap
};

/// Replaces the file in one step: after a failure or a crash, the earlier file is still whole.
void writeFile(const Path& path, ByteView bytes, Flush flush = Flush::ToDisk);

/// Throws unless the folder that `path` would be written into exists. Call it before long work.
void requireFolderOf(const Path& path);

/// Throws UsageError if writing `output` would destroy `input`.
void requireDifferentFiles(const Path& input, const Path& output);

/// Throws UsageError if one would overwrite the other. An empty path is no output.
void requireDifferentOutputs(const Path& first, const Path& second);

/// Removes what writeFile would replace, so that an earlier run's file cannot pass for this one's.
void removeOutput(const Path& path);

/// Removes what killed writers of `path` left behind. No writer may be at work.
void removeUnfinishedWrites(const Path& path);

/// vkmini's folder among the user's caches; empty if the system names none.
Path userCacheFolder();

/// Excludes other processes' locks on the same folder. The system frees it if the process dies.
class FolderLock {
public:
    explicit FolderLock(const Path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    std::intptr_t lock_ = 0;
};

} // namespace vkmini
