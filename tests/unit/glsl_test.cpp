#include "support.hpp"

namespace {

class SpirvCacheTest : public InTemporaryFolder {
protected:
    Glsl shader(const std::string& head) const {
        return {"test.frag",
                {(folder / "test.frag").string()},
                "#version 460\n" + head +
                    "\nlayout(location = 0) out int result;\nvoid main() { result = VALUE; }"};
    }

    /// Compiles through the cache, and requires what the compiler itself gives.
    Spirv cached(const Glsl& glsl) const {
        std::vector<Dependency> ignored;
        Spirv spirv = compile(glsl, folder / "cache");
        EXPECT_EQ(spirv, compileUncached(glsl, ignored));
        return spirv;
    }

    Path onlyEntry() const {
        const std::vector<Path> entries = filesIn(folder / "cache" / "spirv");
        EXPECT_EQ(entries.size(), 1);
        return entries.at(0);
    }
};

TEST_F(SpirvCacheTest, ARepeatDoesNotCompile) {
    write("value.glsl", "#define VALUE 1");
    const Glsl glsl = shader("#include \"value.glsl\"");
    cached(glsl);
    const auto longAgo = fs::last_write_time(onlyEntry()) - std::chrono::hours(1);
    fs::last_write_time(onlyEntry(), longAgo);
    cached(glsl);
    EXPECT_TRUE(fs::last_write_time(onlyEntry()) == longAgo);
}

TEST_F(SpirvCacheTest, SourceMacrosStageAndOptionsCount) {
    const Glsl one = shader("").with("VALUE", "1");
    const Spirv first = cached(one);
    EXPECT_NE(first, cached(one.with("VALUE", "2")));
    EXPECT_NE(cached(shader("#define VALUE 3")), cached(shader("#define VALUE 4")));
    Glsl changed = one;
    changed.optimize = true;
    EXPECT_NE(first, cached(changed));
    changed = one;
    changed.stage = Stage::Vertex;
    EXPECT_NE(first, cached(changed));
}

TEST_F(SpirvCacheTest, IncludesCountAndSoDoesANewFileThatShadowsOne) {
    Glsl glsl = shader("#include \"outer.glsl\"");
    glsl.includeFolders = {folder / "library"};
    write("library/outer.glsl", "#include \"inner.glsl\"");
    write("library/inner.glsl", "#define VALUE 1");
    const Spirv first = cached(glsl);
    write("library/inner.glsl", "#define VALUE 2");
    const Spirv second = cached(glsl);
    EXPECT_NE(first, second);
    write("outer.glsl", "#define VALUE 3");
    EXPECT_NE(second, cached(glsl));
    fs::remove(folder / "outer.glsl");
    fs::remove(folder / "library/inner.glsl");
    EXPECT_THAT(errorOf([&] { cached(glsl); }), HasSubstr("cannot find the include inner.glsl"));
}

TEST_F(SpirvCacheTest, ADamagedEntryIsReplaced) {
    const Glsl glsl = shader("#define VALUE 1");
    cached(glsl);
    const Bytes good = readFile(onlyEntry(), kMiB);
    for (const Bytes& bad :
         {Bytes(), good.substr(0, good.size() - 4), Bytes(good).replace(200, 4, "oops")}) {
        writeFile(onlyEntry(), bad);
        cached(glsl);
        EXPECT_EQ(readFile(onlyEntry(), kMiB), good);
    }
}

TEST_F(SpirvCacheTest, AFolderThatCannotBeMadeIsNotFatal) {
    write("cache", "a file in the way");
    EXPECT_FALSE(cached(shader("#define VALUE 1")).empty());
}

TEST_F(SpirvCacheTest, OldEntriesGoAndOtherFilesStay) {
    const std::vector foreign{write("cache/spirv/notes.txt", "VKSC"),
                              write("cache/spirv/ffffffffffffffff", "mine"),
                              write("cache/spirv/eeeeeeeeeeeeeeee/inner", "VKSC")};
    const Path seed = write("seed", "VKSC");
    for (int i = 0; i < 1024; ++i)
        fs::create_hard_link(seed, folder / "cache" / "spirv" / fmt::format("{:016x}", i));
    cached(shader("#define VALUE 1"));
    EXPECT_EQ(filesIn(folder / "cache" / "spirv").size(), 512 + foreign.size());
    for (const Path& file : foreign) EXPECT_TRUE(fs::exists(file)) << file;
}

using GlslFiles = InTemporaryFolder;

TEST_F(GlslFiles, ACommentThatWouldSwallowALineIsNamed) {
    const auto outcome = [&](const std::string& comment, const std::string& next) {
        write("inner.glsl", "\n// " + comment + "\r\n" + next + "\n");
        const Path file = write("a.frag", "#version 460\n#include \"inner.glsl\"\nvoid main() {}");
        return errorOf([&] { compile(loadGlsl(file), {}); });
    };
    const std::string shiftJis = "\x8b@\x94\\";
    EXPECT_THAT(outcome(shiftJis, "int a;"), HasSubstr("inner.glsl:2: the comment's last byte"));
    for (const auto& [comment, next] : {std::pair<std::string, std::string>(shiftJis, "  // more"),
                                        {shiftJis, ""},
                                        {shiftJis + " ", "int a;"},
                                        {"caf\xe9", "int a;"},
                                        {"#define OLD \\", "not GLSL"}})
        EXPECT_EQ(outcome(comment, next), "(nothing was thrown)") << next;
}

class LongExpressions : public InTemporaryFolder {
protected:
    static std::string times(std::size_t count, std::string_view text) {
        return fmt::format("{}", fmt::join(std::vector(count, text), ""));
    }

    std::string outcome(const std::string& head, const std::string& body) const {
        const Path file = write(
            "a.frag",
            fmt::format("#version 460\nlayout(location = 0) out vec4 p;\n{}\nvoid main() {{ {} }}",
                        head, body));
        return errorOf([&] { compile(loadGlsl(file), {}); });
    }
};

TEST_F(LongExpressions, AreRefusedHoweverTheyAreWritten) {
    constexpr std::size_t kOverflowsTheStack = 40'000;
    const auto chain = [](std::string_view link) { return times(kOverflowsTheStack, link); };
    write("terms.glsl", times(1000, "+ p\n"));
    for (const std::string& body : {
             "p = p" + chain(" + p") + ";",
             "p = p" + chain(" + max(p, p)") + ";",
             "p = p" + chain(" TERM") + ";",
             "p = p" + chain(" + p /* ; */") + ";",
             "p = p" + chain(".yxzw") + ";",
             "p" + chain(", p") + ";",
             "p = (p" + chain(", p") + ");",
             "if (p" + chain(", p") + ", true) discard;",
             "p = " + times(40, "abs(") + "p" + times(40, times(1000, " + p") + ")") + ";",
             "p = p\n" + times(40, "#include \"terms.glsl\"\n") + ";",
         }) {
        EXPECT_THAT(outcome("#define TERM + p", body),
                    HasSubstr("past the limit of 4096 operators"))
            << body.substr(0, 40);
    }
    EXPECT_THAT(outcome("", "p = p" + chain(" + p") + ";\n#error stop\n"), HasSubstr("#error"));
}

TEST_F(LongExpressions, TheLimitIsExact) {
    const auto withSums = [&](std::size_t count) {
        return outcome("", "p = p" + times(count, " + p") + ";");
    };
    EXPECT_EQ(withSums(kMaxOperatorsInExpression - 1), "(nothing was thrown)");
    EXPECT_THAT(withSums(kMaxOperatorsInExpression), HasSubstr("past the limit"));
}

TEST_F(LongExpressions, CommentsTablesAndManyStatementsAreNone) {
    const std::string values = times(5000, "-1.0 / 3.0, ") + "0.0";
    for (const std::string& head : {times(300, "//" + times(20, " -") + "\n"),
                                    "const float kTable[] = float[](" + values + ");",
                                    "const float kTable[] = {" + values + "};",
                                    "void f() {" + times(5000, "p.x += p.y;") + "}"}) {
        EXPECT_EQ(outcome(head, "p = vec4(1);"), "(nothing was thrown)") << head.substr(0, 40);
    }
}

TEST(Workers, TheyAndAlarmsEndWheneverTheyAreDestroyed) {
    std::atomic<int> rung = 0;
    for (int i = 0; i < 300; ++i) {
        const Alarm alarm(std::chrono::hours(1), [&] { ++rung; });
        std::promise<void> ran;
        const std::future<void> hasRun = ran.get_future();
        BackgroundWorkers workers(2);
        workers.add([&] { ran.set_value(); });
        hasRun.wait();
    }
    EXPECT_EQ(rung, 0);
}

TEST(Workers, EachIndexOnceAndErrorsComeBack) {
    std::vector<std::atomic<int>> calls(1000);
    parallelFor(calls.size(), 8, [&](std::size_t i) { ++calls[i]; });
    EXPECT_TRUE(std::ranges::all_of(calls, [](const auto& count) { return count == 1; }));
    const auto failAt = [](std::size_t i) {
        if (i == 77) throw Error("seventy-seven");
    };
    EXPECT_EQ(errorOf([&] { parallelFor(100, 8, failAt); }), "seventy-seven");
}

} // namespace
