#include "../platform.hpp"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <pthread/qos.h>
#include <unistd.h>

#include <cstdlib>

namespace vkmini::platform {

Path cacheFolder() {
    const char* home = std::getenv("HOME");
    return home != nullptr && Path(home).is_absolute() ? Path(home) / "Library" / "Caches" : Path();
}

int coreCount() {
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

void lowerThreadPriority() {
    pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
}

std::uint64_t availableMemory() { // all of it: macOS compresses and swaps to make room
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::vector<Path> loadedFiles() {
    std::vector<Path> files;
    for (std::uint32_t i = 0; const char* name = _dyld_get_image_name(i); ++i)
        files.emplace_back(name);
    return files;
}

Path ownFile() {
    Dl_info info{};
    return dladdr(reinterpret_cast<void*>(&ownFile), &info) != 0 ? info.dli_fname : "";
}

} // namespace vkmini::platform
