#pragma once

#include "support.hpp"

inline const CacheIdentity kIdentity{0x10de, 0x2330, 4, 580, 64, {1, 2, 3}, {4, 5, 6}};
constexpr std::size_t kRealPayloadBytes = 3'000'000; // about 256 pipelines on a desktop GPU

inline Bytes driverData(std::size_t payloadBytes, const CacheIdentity& identity = kIdentity) {
    VkPipelineCacheHeaderVersionOne header{
        32, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, identity.vendorId, identity.deviceId, {}};
    std::ranges::copy(identity.pipelineCacheUuid, header.pipelineCacheUUID);
    Bytes data(bytesOfValue(header));
    std::mt19937 random(1);
    std::generate_n(std::back_inserter(data), payloadBytes,
                    [&] { return static_cast<char>(random()); });
    return data;
}

class CacheFileTest : public InTemporaryFolder {
protected:
    CacheFile open() const { return {folder, kIdentity}; }

    std::string save(const Bytes& bytes) const {
        return open().save([&](ByteView) { return bytes; });
    }

    std::string statusOf(ByteView content) const {
        CacheFile file = open();
        writeFile(file.path(), content);
        const bool gaveBytes = !file.load().empty();
        EXPECT_EQ(gaveBytes, file.status().starts_with("loaded"));
        return file.status();
    }

    const Bytes data = driverData(kRealPayloadBytes);
    const Bytes whole = encodeCacheFile({kIdentity, data});
};
