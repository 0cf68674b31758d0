#include "cache_file_support.hpp"

namespace {

TEST_F(CacheFileTest, RoundTrip) {
    CacheFile file = open();
    EXPECT_TRUE(file.load().empty());
    EXPECT_THAT(file.status(), StartsWith("absent"));
    EXPECT_THAT(save(data), StartsWith("saved"));
    EXPECT_TRUE(file.load() == data);
    EXPECT_EQ(save(data), "unchanged");
}

TEST_F(CacheFileTest, FormatOneStillOpens) {
    const Bytes stored = readFile(VKMINI_TESTS "/stored/format-1.vkcache", kMiB);
    EXPECT_THAT(statusOf(stored), StartsWith("loaded"));
    EXPECT_TRUE(open().load().ends_with("stored by format 1"));
}

TEST_F(CacheFileTest, EveryTruncationIsRejected) {
    std::size_t rejected = 0;
    for (std::size_t length = 0; length < whole.size(); ++length) {
        try {
            decodeCacheFile(ByteView(whole).substr(0, length));
        } catch (const Error&) {
            ++rejected;
        }
    }
    EXPECT_EQ(rejected, whole.size());
    EXPECT_THAT(statusOf(ByteView(whole).substr(0, whole.size() / 2)), HasSubstr("wrong length"));
    EXPECT_THAT(statusOf(whole + '\0'), HasSubstr("wrong length"));
}

TEST_F(CacheFileTest, BitFlipsAreRejected) {
    const std::size_t headerBits = (whole.size() - kRealPayloadBytes) * 8;
    std::mt19937 random(2);
    Bytes damaged = whole;
    for (std::size_t i = 0; i < headerBits + 1000; ++i) {
        const std::size_t bit = i < headerBits ? i : random() % (whole.size() * 8);
        damaged[bit / 8] = static_cast<char>(whole[bit / 8] ^ 1 << bit % 8);
        ASSERT_THROW(decodeCacheFile(damaged), Error) << "bit " << bit;
        damaged[bit / 8] = whole[bit / 8];
    }
}

TEST_F(CacheFileTest, ZeroFillIsRejected) {
    EXPECT_THAT(statusOf(Bytes(whole.size(), '\0')), HasSubstr("wrong magic"));
    EXPECT_THAT(statusOf(Bytes(whole).replace(4096, 4096, 4096, '\0')),
                HasSubstr("wrong checksum"));
}

TEST_F(CacheFileTest, AnotherWritersFileIsRejected) {
    const auto from = [&](void (*change)(CacheIdentity&)) {
        CacheIdentity other = kIdentity;
        change(other);
        return statusOf(encodeCacheFile({other, driverData(kRealPayloadBytes, other)}));
    };
    EXPECT_THAT(from([](auto& id) { ++id.vendorId; }), HasSubstr("another device"));
    EXPECT_THAT(from([](auto& id) { ++id.deviceId; }), HasSubstr("another device"));
    EXPECT_THAT(from([](auto& id) { ++id.driverId; }), HasSubstr("another driver"));
    EXPECT_THAT(from([](auto& id) { ++id.driverVersion; }), HasSubstr("another driver"));
    EXPECT_THAT(from([](auto& id) { ++id.pipelineCacheUuid[15]; }), HasSubstr("another driver"));
    EXPECT_THAT(from([](auto& id) { ++id.driverUuid[15]; }), HasSubstr("another driver"));
    EXPECT_THAT(from([](auto& id) { id.pointerBits = 32; }), HasSubstr("32-bit"));
    EXPECT_THAT(statusOf(encodeCacheFile({kIdentity, "junk"})), HasSubstr("own header"));
}

TEST_F(CacheFileTest, SizeLimitHoldsBothWays) {
    save(data);
    EXPECT_THAT(save(data + Bytes(kMaxCacheFileBytes, 'x')), HasSubstr("next run starts afresh"));
    CacheFile file = open();
    EXPECT_TRUE(file.load().empty());
    EXPECT_THAT(save(data), StartsWith("saved"));
    fs::resize_file(file.path(), kMaxCacheFileBytes + 1);
    EXPECT_TRUE(file.load().empty());
    EXPECT_THAT(file.status(), HasSubstr("past the limit"));
}

TEST_F(CacheFileTest, TheLockKeepsWritersApartAndReadersSeeWholeFiles) {
    const Bytes start = driverData(100);
    save(start);
    parallelFor(32, 8, [&](std::size_t i) {
        CacheFile reader = open();
        if (i % 2 == 0) {
            EXPECT_THAT(open().save([](ByteView theirs) { return Bytes(theirs) + 'x'; }),
                        StartsWith("saved"));
        } else {
            EXPECT_TRUE(reader.load().starts_with(start)) << reader.status();
        }
    });
    EXPECT_TRUE(open().load() == start + Bytes(16, 'x'));
}

} // namespace
