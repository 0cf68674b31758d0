#include "../platform.hpp"
#include "../text.hpp"

#include <link.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <thread>

namespace vkmini::platform {
namespace {

/// The word after `key` in a file of the kernel's; with no key, the first. Empty if there is none.
std::string wordAfter(const Path& file, std::string_view key) {
    std::ifstream in(file);
    std::string word;
    while (!key.empty() && in >> word && word != key) continue;
    return in >> word ? word : "";
}

std::optional<std::uint64_t> numberAfter(const Path& file, std::string_view key = {}) {
    return parseNumber<std::uint64_t>(wordAfter(file, key));
}

/// The loaded files; given an address, only the one that holds it.
std::vector<Path> filesHolding(std::optional<std::uintptr_t> address) {
    std::pair search(address, std::vector<Path>{});
    const auto visit = [](dl_phdr_info* object, std::size_t, void* data) {
        auto& [wanted, files] = *static_cast<decltype(search)*>(data);
        const std::uintptr_t offset = wanted.value_or(0) - object->dlpi_addr;
        const auto holdsIt = [&](const auto& segment) {
            return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
        };
        if (!wanted ||
            std::ranges::any_of(std::span(object->dlpi_phdr, object->dlpi_phnum), holdsIt))
            files.emplace_back(*object->dlpi_name != '\0' ? object->dlpi_name : "/proc/self/exe");
        return 0;
    };
    dl_iterate_phdr(visit, &search);
    return search.second;
}

} // namespace

Path cacheFolder() {
    const auto folderIn = [](const char* variable) {
        const char* value = std::getenv(variable);
        return Path(value != nullptr ? value : "");
    };
    // The XDG specification has relative paths ignored.
    if (Path cache = folderIn("XDG_CACHE_HOME"); cache.is_absolute()) return cache;
    if (const Path home = folderIn("HOME"); home.is_absolute()) return home / ".cache";
    return {};
}

int coreCount() {
    // hardware_concurrency() also counts cores that a container or taskset has taken away.
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void lowerThreadPriority() {
    [[maybe_unused]] const int priority = nice(10); // on Linux, for this thread alone
}

std::vector<Path> loadedFiles() {
    return filesHolding({});
}

Path ownFile() {
    return filesHolding(reinterpret_cast<std::uintptr_t>(&filesHolding)).at(0);
}

std::uint64_t availableMemory() {
    constexpr std::uint64_t kKiB = 1024;
    std::uint64_t least = UINT64_MAX;
    const auto within = [&](std::uint64_t limit, std::uint64_t used) {
        return limit > used ? limit - used : 0;
    };
    if (const auto free = numberAfter("/proc/meminfo", "MemAvailable:")) least = *free * kKiB;

    const std::string group = wordAfter("/proc/self/cgroup", {}); // "0::/PATH"
    const Path root = "/sys/fs/cgroup";
    Path folder = group.starts_with("0::/") ? root / group.substr(4) : root;
    for (; folder != root.parent_path(); folder = folder.parent_path()) {
        if (const auto limit = numberAfter(folder / "memory.max")) {
            const auto used = numberAfter(folder / "memory.stat", "anon");
            least = std::min(least, within(*limit, used.value_or(0)));
        }
    }
    for (const auto& [resource, key] :
         {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
        rlimit limit{};
        if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
        // These count addresses, and allocators reserve about twice what they use.
        const auto used = numberAfter("/proc/self/status", key).value_or(0) * kKiB;
        least = std::min(least, within(limit.rlim_cur, used) / 2);
    }
    return least;
}

} // namespace vkmini::platform
