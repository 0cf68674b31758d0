#include "../../p34-binaries/store.hpp"
#include "cache_file_support.hpp"

namespace {

class BinaryFileTest : public InTemporaryFolder {
protected:
    BinaryFile open(const Bytes& stamp = "stamp", const CacheKind& kind = kShaderBinaries) const {
        return {folder, kind, kIdentity, stamp};
    }
    static std::string add(BinaryFile& file, const Records& ours) {
        return file.save([&](Records theirs) {
            theirs.insert(ours.begin(), ours.end());
            return theirs;
        });
    }
    Path path(const CacheKind& kind) const { return CacheFile(folder, kIdentity, kind).path(); }

    const Records records{{"a", Bytes("\0\1", 2)}, {Bytes(32, '\xff'), ""}};
};

TEST_F(BinaryFileTest, TwoWritersLoseNothing) {
    BinaryFile first = open(), second = open();
    EXPECT_TRUE(first.load().empty() && second.load().empty());
    EXPECT_THAT(add(first, records), StartsWith("saved"));
    EXPECT_THAT(add(second, {{"b", "2"}}), StartsWith("saved"));
    Records both = records;
    both["b"] = "2";
    EXPECT_EQ(open().load(), both);
}

TEST_F(BinaryFileTest, AnotherStampOrKindStartsAfresh) {
    BinaryFile old = open(), changed = open("other"), otherKind = open("stamp", kPipelineBinaries);
    add(old, records);
    EXPECT_TRUE(changed.load().empty());
    EXPECT_THAT(changed.status(), StartsWith("rejected: made for other shaders"));
    add(changed, {{"b", "2"}});
    EXPECT_EQ(changed.load(), (Records{{"b", "2"}}));

    fs::copy_file(path(kShaderBinaries), path(kPipelineBinaries));
    EXPECT_TRUE(otherKind.load().empty());
    EXPECT_THAT(otherKind.status(), HasSubstr("wrong magic"));
}

TEST_F(BinaryFileTest, ARecordThatIsCutShortIsRejectedEvenWithARightChecksum) {
    const Bytes data = encodeRecords("stamp", {{"key", "value"}});
    for (std::size_t length = encodeRecords("stamp", {}).size() + 1; length < data.size();
         ++length) {
        writeFile(path(kShaderBinaries),
                  encodeCacheFile({kIdentity, ByteView(data).substr(0, length)}, kShaderBinaries));
        BinaryFile file = open();
        EXPECT_TRUE(file.load().empty());
        EXPECT_THAT(file.status(), HasSubstr("cut short"));
    }
}

TEST_F(BinaryFileTest, FormatOneStillOpens) {
    fs::copy_file(VKMINI_TESTS "/stored/format-1.vkshaders", path(kShaderBinaries));
    EXPECT_EQ(open().load(), (Records{{"vertex.0", "code"}}));
    fs::copy_file(VKMINI_TESTS "/stored/format-1.vkbinaries", path(kPipelineBinaries));
    Store store;
    store.merge(open("stamp", kPipelineBinaries).load());
    const std::vector<Store::Binary> found = store.find("pipeline");
    ASSERT_EQ(found.size(), 2);
    EXPECT_EQ(found[0].key + found[0].data + found[1].key + found[1].data, "vvertexffragment");
}

TEST_F(BinaryFileTest, FormatOneOfTheIdentifiersStillOpens) {
    fs::copy_file(VKMINI_TESTS "/stored/format-1.vkmodules", path(kModuleIdentifiers));
    EXPECT_EQ(open("stamp", kModuleIdentifiers).load(), (Records{{"shader", "identifier"}}));
}

void addTo(Store& store, char name) {
    store.add({name}, {{"shared", Bytes(100, 's')}, {{name}, Bytes(10, name)}});
}

Records recordsOf(ByteView names) {
    Store store;
    for (const char name : names) addTo(store, name);
    return store.toRecords();
}

TEST(Store, ManyThreadsFindAndAddAndEveryUseIsCounted) {
    constexpr std::size_t kPipelines = 100, kFinds = 200;
    Store store;
    parallelFor(kPipelines, 8, [&](std::size_t i) {
        addTo(store, static_cast<char>(i));
        for (std::size_t again = 0; again < kFinds; ++again)
            EXPECT_EQ(store.find({static_cast<char>(i)}).size(), 2);
    });
    store.find({'a'});
    const Bytes entry = store.toRecords().at("Pa");
    ByteView rest = entry;
    std::uint64_t lastUse = 0;
    ASSERT_TRUE(takeValue(rest, lastUse));
    EXPECT_EQ(lastUse, kPipelines * (1 + kFinds) + 1);
}

TEST(Store, SharedBinariesCountOnceAndTheLeastRecentlyUsedGoFirst) {
    Store store;
    store.merge(recordsOf("abcd"));
    EXPECT_EQ(std::pair(store.bytes(), store.bytesIfNoneWereShared()),
              (std::pair<std::size_t, std::size_t>(140, 440)));
    store.find("a");
    EXPECT_EQ(store.evictTo(140), 0);
    EXPECT_EQ(store.evictTo(129), 2);
    EXPECT_TRUE(store.find("b").empty() && store.find("c").empty());
    EXPECT_EQ(store.find("a").size() + store.find("d").size(), 4);
    EXPECT_EQ(store.evictTo(109), 2);
    EXPECT_EQ(store.binaries(), 0);
}

TEST(Store, TheOrderOfUseSurvivesTheFile) {
    Store next;
    next.merge(recordsOf("cba"));
    next.find("c");
    next.evictTo(120);
    EXPECT_TRUE(next.find("b").empty());
    EXPECT_EQ(next.pipelines(), 2);
}

TEST(Store, APipelineThatLacksABinaryIsDropped) {
    Records records = recordsOf("ab");
    records.erase("Ba");
    records["Pc"] = "short";
    Store store;
    store.merge(records);
    EXPECT_EQ(store.pipelines(), 1);
    EXPECT_EQ(store.find("b").size(), 2);
}

} // namespace
