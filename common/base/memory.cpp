#include "memory.hpp"

#include "files.hpp"
#include "text.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>

namespace vkmini {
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

} // namespace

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

} // namespace vkmini
