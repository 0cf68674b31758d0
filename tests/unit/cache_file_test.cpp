#include "support.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

namespace {

const CacheIdentity kIdentity{0x10de, 0x2330, 4, 580, 64, {1, 2, 3}, {4, 5, 6}};
constexpr std::size_t kRealPayloadBytes = 3'000'000; // about 256 pipelines on a desktop GPU

Bytes driverData(std::size_t payloadBytes, const CacheIdentity& identity = kIdentity) {
    VkPipelineCacheHeaderVersionOne header{
        32, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, identity.vendorId, identity.deviceId, {}};
    std::ranges::copy(identity.pipelineCacheUuid, header.pipelineCacheUUID);
    Bytes data(bytesOfValue(header));
    std::mt19937 random(1);
    std::generate_n(std::back_inserter(data), payloadBytes,
                    [&] { return static_cast<char>(random()); });
    return data;
}

template <class Body> pid_t inChildProcess(const Body& body) {
    const pid_t child = fork();
    if (child == 0) _exit(body() ? 0 : 1);
    return child;
}

int waitStatusOf(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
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

TEST_F(CacheFileTest, AFolderThatCannotBeWrittenIsNotFatal) {
    save(data);
    fs::permissions(open().path(), fs::perms::all);
    fs::permissions(folder, static_cast<fs::perms>(0555));
    const pid_t writer = inChildProcess([&] {
        constexpr uid_t kNobody = 65534; // permissions do not bind root
        if (geteuid() == 0 && setuid(kNobody) != 0) return false;
        return save(data + "more").starts_with("not saved");
    });
    EXPECT_EQ(waitStatusOf(writer), 0);
    fs::permissions(folder, fs::perms::owner_all);
    EXPECT_TRUE(open().load() == data);
}

TEST_F(CacheFileTest, AWriterKilledMidSaveLeavesTheEarlierFile) {
    save(data);
    const pid_t writer = inChildProcess([&] {
        (void)std::signal(SIGXFSZ, [](int) { (void)std::raise(SIGKILL); });
        const rlimit half{kRealPayloadBytes / 2, kRealPayloadBytes / 2};
        setrlimit(RLIMIT_FSIZE, &half);
        return !save(data + "more").empty();
    });
    EXPECT_EQ(WTERMSIG(waitStatusOf(writer)), SIGKILL);
    EXPECT_EQ(filesIn(folder).size(), 2);
    EXPECT_TRUE(open().load() == data);

    EXPECT_THAT(save(data + "later"), StartsWith("saved"));
    EXPECT_EQ(filesIn(folder).size(), 1);
}

TEST_F(CacheFileTest, EightProcessesLoseNothing) {
    save(data);
    CacheFile file = open();
    file.load(); // before any of them saves, so each must merge
    std::vector<pid_t> writers;
    for (const char mark : ByteView("abcdefgh")) {
        writers.push_back(inChildProcess([&] {
            const auto merge = [&](ByteView theirs) {
                return Bytes(theirs.empty() ? data : theirs) + mark;
            };
            return file.save(merge).starts_with("saved");
        }));
    }
    for (const pid_t writer : writers) EXPECT_EQ(waitStatusOf(writer), 0);
    Bytes marks(file.load().substr(data.size()));
    std::ranges::sort(marks);
    EXPECT_EQ(marks, "abcdefgh");
}

} // namespace
