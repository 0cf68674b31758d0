// Shader or pipeline binaries on disk, by key. docs/files.md has the format.
#pragma once

#include "cache_file.hpp"

#include <map>

namespace vkmini {

inline constexpr CacheKind kShaderBinaries{{{'V', 'K', 'S', 'B'}, 1}, "vkshaders"};
inline constexpr CacheKind kPipelineBinaries{{{'V', 'K', 'P', 'B'}, 1}, "vkbinaries"};
inline constexpr CacheKind kModuleIdentifiers{{{'V', 'K', 'M', 'I'}, 1}, "vkmodules"};

using Records = std::map<Bytes, Bytes>;

Bytes encodeRecords(ByteView stamp, const Records& records);
/// Throws the reason if they are cut short, or have another stamp.
Records decodeRecords(ByteView stamp, ByteView data);

/// Records in a CacheFile, which gives them its identity, checksum, lock and atomic write.
class BinaryFile {
public:
    /// `stamp` is whatever else must be unchanged for the records to hold, such as a driver's key.
    BinaryFile(const Path& folder, const CacheKind& kind, const CacheIdentity& identity,
               Bytes stamp)
        : file_(folder, identity, kind), stamp_(std::move(stamp)) {}

    /// Nothing if the file is absent or rejected; status() says which.
    Records load();
    const std::string& status() const { return file_.status(); }

    /// As CacheFile::save: `collect` is given what another process has saved since load().
    std::string save(const std::function<Records(Records savedMeanwhile)>& collect);

private:
    CacheFile file_;
    Bytes stamp_;
};

} // namespace vkmini
