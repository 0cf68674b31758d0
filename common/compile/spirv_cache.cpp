// compile(): SPIR-V kept on disk, one sealed file for each distinct compile.
#include "../base/error.hpp"
#include "../base/platform.hpp"
#include "../base/sealed.hpp"
#include "glsl.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>

namespace vkmini {
namespace {

constexpr SealFormat kSpirvEntryFormat{{'V', 'K', 'S', 'C'}, 1};
constexpr std::size_t kMaxSpirvEntryBytes = 16 * kMiB;
constexpr std::size_t kMaxSpirvEntries = 1024;

/// shaderc has no call for its own version. So the compiler is identified by the files that hold
/// its code, and by the one that holds ours, which sets the options.
// NOLINTNEXTLINE(bugprone-exception-escape): it runs before main, where nothing could catch
std::uint64_t identifyCompiler() noexcept {
    std::uint64_t identity = 0;
    const Path own = platform::ownFile();
    for (const Path& file : platform::loadedFiles()) {
        const std::u8string name = file.u8string();
        if (file != own && !name.contains(u8"shaderc") && !name.contains(u8"glslang") &&
            !name.contains(u8"SPIRV"))
            continue;
        std::error_code ignored;
        const auto written =
            static_cast<std::int64_t>(last_write_time(file, ignored).time_since_epoch().count());
        identity = hashBytes(bytesOf<char8_t>(name), identity);
        identity = hashBytes(fmt::format("{} {}", file_size(file, ignored), written), identity);
    }
    return identity;
}

// Taken at load, before a driver or layer brings SPIR-V libraries of its own.
const std::uint64_t kCompilerIdentity = identifyCompiler();

std::uint64_t entryKey(const Glsl& glsl) {
    std::uint64_t key = kCompilerIdentity;
    const auto add = [&](ByteView part) { key = hashBytes(part, key); };
    add(glsl.source);
    add(glsl.name);
    add(glsl.origin.file);
    add(fmt::format("{} {} {}", glsl.stage ? stageName(*glsl.stage) : "", glsl.optimize,
                    glsl.macros.size()));
    for (const auto& [name, value] : glsl.macros) {
        add(name);
        add(value);
    }
    for (const Path& folder : glsl.includeFolders) add(folder.string());
    return key;
}

struct CompiledGlsl {
    Spirv spirv;
    std::vector<Dependency> dependencies;
};

struct EntryHeader {
    std::uint64_t key;
    std::uint64_t dependencyCount;
};

struct DependencyHeader {
    std::uint64_t contentHash;
    std::uint32_t present;
    std::uint32_t pathBytes;
};

Bytes encodeEntry(std::uint64_t key, const CompiledGlsl& compiled) {
    Bytes entry(bytesOfValue(EntryHeader{key, compiled.dependencies.size()}));
    for (const auto& [path, hash] : compiled.dependencies) {
        entry += bytesOfValue(DependencyHeader{hash.value_or(0), hash ? 1U : 0U,
                                               static_cast<std::uint32_t>(path.string().size())});
        entry += path.string();
    }
    entry += bytesOf<std::uint32_t>(compiled.spirv);
    return seal(kSpirvEntryFormat, entry);
}

std::optional<CompiledGlsl> decodeFreshEntry(std::uint64_t key, ByteView entry) {
    EntryHeader header{};
    if (!takeValue(entry, header) || header.key != key) return std::nullopt;
    CompiledGlsl compiled;
    for (std::uint64_t i = 0; i < header.dependencyCount; ++i) {
        DependencyHeader then{};
        if (!takeValue(entry, then) || entry.size() < then.pathBytes) return std::nullopt;
        const Dependency now = lookAt(entry.substr(0, then.pathBytes));
        entry.remove_prefix(then.pathBytes);
        if (now.contentHash !=
            (then.present != 0 ? std::optional(then.contentHash) : std::nullopt)) {
            return std::nullopt;
        }
        compiled.dependencies.push_back(now);
    }
    for (std::uint32_t word = 0; takeValue(entry, word);) compiled.spirv.push_back(word);
    return compiled;
}

std::optional<CompiledGlsl> loadEntry(const Path& file, std::uint64_t key) {
    try {
        return decodeFreshEntry(key,
                                unseal(kSpirvEntryFormat, readFile(file, kMaxSpirvEntryBytes)));
    } catch (const Error&) {
        return std::nullopt; // absent or damaged: compile, and replace it
    }
}

bool isNamedLikeAnEntry(const Path& file) {
    constexpr std::size_t kDigits = 16;
    const std::string name = file.filename().string();
    return name.size() == kDigits && name.find_first_not_of("0123456789abcdef") == name.npos;
}

bool startsLikeAnEntry(const Path& file) {
    decltype(SealFormat::magic) magic{};
    std::ifstream(file, std::ios::binary).read(magic.data(), magic.size());
    return magic == kSpirvEntryFormat.magic;
}

/// The folder may hold other people's files too, and other processes may be pruning it.
void removeOldestEntries(const Path& folder) {
    std::vector<std::filesystem::directory_entry> entries;
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (isNamedLikeAnEntry(entry) && entry.is_regular_file(gone)) entries.push_back(entry);
    }
    if (entries.size() <= kMaxSpirvEntries) return;
    std::vector<std::pair<std::filesystem::file_time_type, Path>> ours;
    for (const auto& entry : entries) {
        if (startsLikeAnEntry(entry)) ours.emplace_back(entry.last_write_time(gone), entry.path());
    }
    std::ranges::sort(ours);
    for (std::size_t i = 0; i + kMaxSpirvEntries / 2 < ours.size(); ++i)
        std::filesystem::remove(ours[i].second, gone);
}

void storeEntry(const Path& file, ByteView entry) {
    try {
        std::filesystem::create_directories(file.parent_path());
        writeFile(file, entry, Flush::Later);
        removeOldestEntries(file.parent_path());
    } catch (const std::runtime_error& error) { // it costs only time
        static std::atomic_flag said;
        if (!said.test_and_set())
            fmt::print(stderr, "note: the SPIR-V cache was not saved: {}\n", error.what());
    }
}

} // namespace

Spirv compile(const Glsl& glsl, const Path& cacheFolder, std::vector<Dependency>* dependencies) {
    std::vector<Dependency> unwanted;
    std::vector<Dependency>& looked = dependencies != nullptr ? *dependencies : unwanted;
    if (cacheFolder.empty()) return compileUncached(glsl, looked);

    const std::uint64_t key = entryKey(glsl);
    const Path file = cacheFolder / "spirv" / fmt::format("{:016x}", key);
    if (std::optional<CompiledGlsl> stored = loadEntry(file, key)) {
        looked.insert(looked.end(), stored->dependencies.begin(), stored->dependencies.end());
        return std::move(stored->spirv);
    }
    const auto earlier = std::ssize(looked);
    Spirv spirv = compileUncached(glsl, looked);
    storeEntry(file, encodeEntry(key, {spirv, {looked.begin() + earlier, looked.end()}}));
    return spirv;
}

} // namespace vkmini
