// What Linux and macOS share.
#include "../platform.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace vkmini::platform {

void prepareProcess() {
    (void)std::signal(SIGXFSZ, SIG_IGN); // a file size limit then fails the write, like a full disk
}

std::vector<std::string> arguments(int argc, char** argv) {
    return {argv + 1, argv + argc};
}

void setVariable(const char* name, const char* value) {
    if (value != nullptr) {
        setenv(name, value, 1);
    } else {
        unsetenv(name);
    }
}

bool runWithStack(std::size_t bytes, std::function<void()> work) {
    const auto call = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    pthread_t thread{};
    const bool started = pthread_create(&thread, &attributes, call, &work) == 0;
    pthread_attr_destroy(&attributes);
    return started && pthread_join(thread, nullptr) == 0;
}

std::FILE* openFile(const Path& path, Open how) {
    return std::fopen(path.c_str(), how == Open::Read        ? "rbe"
                                    : how == Open::Overwrite ? "wbe"
                                                             : "wbxe");
}

std::uint64_t sizeOf(std::FILE* file) {
    struct stat status{};
    return fstat(fileno(file), &status) == 0 ? status.st_size : 0;
}

bool flushToDisk(std::FILE* file) {
    // These two mean a pipe or a device, with nothing to sync.
    return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

bool mayWrite(const Path& path) {
    return access(path.c_str(), W_OK) == 0;
}

std::error_code replace(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    return error;
}

std::intptr_t tryLock(const Path& folder, std::error_code& error) {
    error.clear();
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
    error = {errno, std::generic_category()};
    if (descriptor >= 0) close(descriptor);
    return -1;
}

void unlock(std::intptr_t lock) {
    close(static_cast<int>(lock));
}

} // namespace vkmini::platform
