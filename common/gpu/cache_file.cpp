#include "cache_file.hpp"

#include "../base/error.hpp"

#include <algorithm>

namespace vkmini {
namespace {

void requireDriverHeader(ByteView data, const CacheIdentity& identity, const CacheKind& kind) {
    if (!kind.hasDriverHeader) return;
    const auto header = driverHeaderOf(data);
    if (!header || !headerMatches(*header, identity))
        throw Error("the driver's own header does not match this device");
}

} // namespace

std::optional<VkPipelineCacheHeaderVersionOne> driverHeaderOf(ByteView data) {
    VkPipelineCacheHeaderVersionOne header{};
    // The version is read as a number first: a damaged one is no value of the enum.
    std::array<std::uint32_t, 2> sizeAndVersion{};
    if (ByteView start = data; !takeValue(start, sizeAndVersion)) return std::nullopt;
    const auto [size, version] = sizeAndVersion;
    if (version != VK_PIPELINE_CACHE_HEADER_VERSION_ONE || size < sizeof header ||
        size > data.size() || !takeValue(data, header))
        return std::nullopt;
    return header;
}

bool headerMatches(const VkPipelineCacheHeaderVersionOne& header, const CacheIdentity& identity) {
    return header.vendorID == identity.vendorId && header.deviceID == identity.deviceId &&
           std::ranges::equal(header.pipelineCacheUUID, identity.pipelineCacheUuid);
}

CacheIdentity cacheIdentityOf(vk::PhysicalDevice device) {
    const auto chain =
        device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceIDProperties,
                              vk::PhysicalDeviceDriverProperties>();
    const vk::PhysicalDeviceProperties& properties =
        chain.get<vk::PhysicalDeviceProperties2>().properties;
    return {.vendorId = properties.vendorID,
            .deviceId = properties.deviceID,
            .driverId = static_cast<std::uint32_t>(
                chain.get<vk::PhysicalDeviceDriverProperties>().driverID),
            .driverVersion = properties.driverVersion,
            .pointerBits = sizeof(void*) * 8,
            .pipelineCacheUuid = properties.pipelineCacheUUID,
            .driverUuid = chain.get<vk::PhysicalDeviceIDProperties>().driverUUID};
}

Bytes encodeCacheFile(const CacheContents& contents, const CacheKind& kind) {
    return seal(kind.format, Bytes(bytesOfValue(contents.identity)).append(contents.data));
}

CacheContents decodeCacheFile(ByteView file, const CacheKind& kind) {
    CacheContents contents{{}, unseal(kind.format, file)};
    if (!takeValue(contents.data, contents.identity)) throw Error("too short to name its device");
    return contents;
}

void requireCacheFits(const CacheContents& contents, const CacheIdentity& identity,
                      const CacheKind& kind) {
    const CacheIdentity& writer = contents.identity;
    if (writer.vendorId != identity.vendorId || writer.deviceId != identity.deviceId) {
        throw Error("made for another device, {:04x}:{:04x}", writer.vendorId, writer.deviceId);
    }
    if (writer.pointerBits != identity.pointerBits)
        throw Error("made by a {}-bit program", writer.pointerBits);
    if (bytesOfValue(writer) != bytesOfValue(identity))
        throw Error("made by another driver or driver version");
    requireDriverHeader(contents.data, identity, kind);
}

CacheFile::CacheFile(const Path& folder, const CacheIdentity& identity, const CacheKind& kind)
    : identity_(identity), kind_(kind) {
    // The driver's version is not in the name, so an update replaces the file and leaves no litter.
    if (!folder.empty()) {
        path_ =
            folder / fmt::format("{:04x}-{:04x}-{}-{}bit.{}", identity.vendorId, identity.deviceId,
                                 identity.driverId, identity.pointerBits, kind.ending);
    }
}

ByteView CacheFile::load() {
    data_ = {};
    file_.reset();
    if (std::error_code ignored; !std::filesystem::exists(path_, ignored)) {
        status_ =
            fmt::format("absent ({})", path_.empty() ? "there is no cache folder" : path_.string());
        return {};
    }
    try {
        file_ = std::make_unique<const Bytes>(readFile(path_, kMaxCacheFileBytes));
        const CacheContents contents = decodeCacheFile(*file_, kind_);
        requireCacheFits(contents, identity_, kind_);
        data_ = contents.data;
        status_ = fmt::format("loaded {} bytes ({})", data_.size(), path_.string());
    } catch (const Error& error) {
        reject(error.what());
    }
    return data_;
}

void CacheFile::reject(const std::string& reason) {
    data_ = {};
    status_ = fmt::format("rejected: {} ({})", reason, path_.string());
}

std::string CacheFile::save(const Collect& collect) {
    try {
        if (path_.empty())
            throw Error("there is no cache folder; set HOME, or on Windows LOCALAPPDATA");
        std::filesystem::create_directories(path_.parent_path());
        const FolderLock lock(path_.parent_path());
        removeUnfinishedWrites(path_);

        CacheFile onDisk(path_.parent_path(), identity_, kind_);
        const ByteView saved = onDisk.load();
        const bool seenBefore = file_ && onDisk.file_ && *file_ == *onDisk.file_;
        const Bytes data = collect(seenBefore ? ByteView{} : saved);
        if (onDisk.loaded() && data == saved) return "unchanged";

        requireDriverHeader(data, identity_, kind_);
        Bytes file = encodeCacheFile({identity_, data}, kind_);
        if (file.size() > kMaxCacheFileBytes) {
            // A driver's cache only grows, so keeping the file would shut new pipelines out for
            // good.
            removeOutput(path_);
            throw Error("past the limit of {} MiB, so the next run starts afresh",
                        kMaxCacheFileBytes / kMiB);
        }
        writeFile(path_, file);
        file_ = std::make_unique<const Bytes>(std::move(file));
        data_ = ByteView(*file_).substr(file_->size() - data.size());
        return fmt::format("saved {} bytes", data.size());
    } catch (const std::runtime_error& error) {
        return fmt::format("not saved: {}", error.what());
    }
}

} // namespace vkmini
