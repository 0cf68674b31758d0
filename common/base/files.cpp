#include "files.hpp"

#include "error.hpp"
#include "platform.hpp"
#include "text.hpp"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <random>
#include <thread>

namespace vkmini {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

std::string unfinishedPrefix(const Path& path) {
    return fmt::format(".{:016x}.unfinished-", hashBytes(path.filename().string()));
}

std::error_code writeAll(const Path& path, platform::Open how, ByteView bytes, Flush flush) {
    const File file(platform::openFile(path, how));
    if (!file) return lastError();
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1) {
        return lastError();
    }
    if (std::fflush(file.get()) != 0) return lastError();
    // A full disk may only show here.
    if (flush == Flush::ToDisk && !platform::flushToDisk(file.get())) return lastError();
    return {};
}

/// The file that writing to `path` would reach, even through a link to one that does not exist yet.
Path destinationOf(Path path, std::error_code& error) {
    // status() reports a cycle of links, so the loop ends.
    while (fs::status(path, error).type() == fs::file_type::not_found &&
           fs::is_symlink(path, error))
        path = path.parent_path() / fs::read_symlink(path);
    return fs::weakly_canonical(fs::absolute(path), error);
}

std::error_code replaceFile(const Path& path, ByteView bytes, Flush flush) {
    std::error_code ignored;
    const fs::file_status earlier = fs::status(path, ignored);
    // Renaming over a pipe or a device would destroy it.
    if (fs::exists(earlier) && !fs::is_regular_file(earlier))
        return writeAll(path, platform::Open::Overwrite, bytes, flush);
    if (fs::exists(earlier) && !platform::mayWrite(path)) return lastError();

    std::error_code error;
    const Path target = destinationOf(path, error);
    if (error) return error;
    const Path unfinished =
        target.parent_path() / (unfinishedPrefix(target) + std::to_string(std::random_device{}()));
    error = writeAll(unfinished, platform::Open::CreateNew, bytes, flush);
    if (!error && fs::exists(earlier)) fs::permissions(unfinished, earlier.permissions(), ignored);
    if (!error) error = platform::replace(unfinished, target);
    if (error) fs::remove(unfinished, ignored);
    return error;
}

} // namespace

bool hasEnding(const Path& path, std::string_view ending) {
    return lowercase(path.extension().string()) == ending;
}

Bytes readFile(const Path& path, std::size_t limit) {
    const auto cannotRead = [&](const std::string& cause) {
        return Error("cannot read {}: {}", path.string(), cause);
    };
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw cannotRead(error.message());
    if (fs::is_directory(status)) throw cannotRead("it is a folder; name a file");
    if (!fs::is_regular_file(status)) throw cannotRead("it is not a regular file");

    // The size comes from the open file: the name may be given to another file at any time.
    const File file(platform::openFile(path, platform::Open::Read));
    if (!file) throw cannotRead(lastError().message());
    const std::uint64_t size = platform::sizeOf(file.get());
    if (size > limit) {
        throw cannotRead(
            fmt::format("its {} bytes are past the limit of {} MiB", size, limit / kMiB));
    }
    Bytes bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0) throw cannotRead(lastError().message());
    return bytes;
}

void writeFile(const Path& path, ByteView bytes, Flush flush) {
    requireFolderOf(path);
    if (const std::error_code error = replaceFile(path, bytes, flush)) {
        throw Error("cannot write {}: {}; choose a place with room that you may write to",
                    path.string(), error.message());
    }
}

void requireFolderOf(const Path& path) {
    if (path.has_parent_path() && !fs::is_directory(path.parent_path())) {
        throw Error("cannot write {}: there is no folder {}; create it first", path.string(),
                    path.parent_path().string());
    }
}

void requireDifferentFiles(const Path& input, const Path& output) {
    if (std::error_code ignored; fs::equivalent(input, output, ignored)) {
        throw UsageError("{} is also an input; choose another name for the output",
                         output.string());
    }
}

void requireDifferentOutputs(const Path& first, const Path& second) {
    if (first.empty() || second.empty()) return;
    std::error_code error;
    if (destinationOf(first, error) == destinationOf(second, error) && !error)
        throw UsageError("two outputs would both be {}; give each its own name", second.string());
}

void removeOutput(const Path& path) {
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) fs::remove(fs::canonical(path));
}

void removeUnfinishedWrites(const Path& path) {
    const std::string prefix = unfinishedPrefix(path);
    for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
        if (entry.path().filename().string().starts_with(prefix)) fs::remove(entry);
    }
}

Path userCacheFolder() {
    const Path folder = platform::cacheFolder();
    return folder.empty() ? folder : folder / "vkmini";
}

FolderLock::FolderLock(const Path& folder) {
    // A holder that is stopped in a debugger must not hang everyone else.
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    std::error_code error;
    while (lock_ = platform::tryLock(folder, error), error) {
        if (error != std::errc::operation_would_block ||
            std::chrono::steady_clock::now() > deadline)
            throw Error("cannot lock {}: {}", folder.string(), error.message());
        std::this_thread::sleep_for(2ms);
    }
}

FolderLock::~FolderLock() {
    platform::unlock(lock_);
}

} // namespace vkmini
