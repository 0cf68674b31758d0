// The cache file's tests that need fork().
#include "cache_file_support.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace {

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
    int status = waitStatusOf(writer); // macOS's macro takes its address
    EXPECT_EQ(WTERMSIG(status), SIGKILL);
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
