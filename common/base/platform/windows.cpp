#include "../platform.hpp"

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <thread>

namespace vkmini::platform {
namespace {

std::error_code lastWindowsError() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

Path fileOf(HMODULE module) {
    constexpr DWORD kLongestPath = 32768;
    std::wstring name(kLongestPath, L'\0');
    name.resize(GetModuleFileNameW(module, name.data(), kLongestPath));
    return name;
}

/// Windows refuses a file while it is being read, renamed or scanned, which is not for long.
void repeatWhileInUse(const std::function<bool()>& failsAsInUse) {
    constexpr int kTries = 200;
    for (int tries = 1; failsAsInUse() && tries < kTries; ++tries) Sleep(10);
}

} // namespace

void prepareProcess() {
    // With this, Microsoft's std::filesystem takes narrow strings as UTF-8. GCC's always does.
    (void)std::setlocale(LC_CTYPE, ".UTF-8");
    (void)_setmode(_fileno(stdout), _O_BINARY);
    static const UINT earlier = GetConsoleOutputCP(); // the console outlives this process
    SetConsoleOutputCP(CP_UTF8);
    (void)std::atexit([] { SetConsoleOutputCP(earlier); });
}

std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
    int count = 0; // argv has lost what the system's code page cannot spell
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) {
        const std::u8string word = Path(wide[i]).u8string();
        words.emplace_back(word.begin(), word.end());
    }
    LocalFree(wide);
    return words;
}

void setVariable(const char* name, const char* value) {
    (void)_putenv_s(name, value != nullptr ? value : "");
}

Path cacheFolder() {
    const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
    return folder != nullptr && Path(folder).is_absolute() ? Path(folder) : Path();
}

int coreCount() {
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void lowerThreadPriority() {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

bool runWithStack(std::size_t bytes, std::function<void()> work) {
    const auto call = [](void* function) -> DWORD {
        (*static_cast<std::function<void()>*>(function))();
        return 0;
    };
    const HANDLE thread =
        CreateThread(nullptr, bytes, call, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (thread == nullptr) return false;
    WaitForSingleObject(thread, INFINITE);
    return CloseHandle(thread);
}

std::uint64_t availableMemory() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPhys : UINT64_MAX;
}

std::vector<Path> loadedFiles() {
    std::vector<HMODULE> modules(1024);
    DWORD bytes = 0;
    K32EnumProcessModules(GetCurrentProcess(), modules.data(),
                          static_cast<DWORD>(modules.size() * sizeof(HMODULE)), &bytes);
    modules.resize(std::min<std::size_t>(modules.size(), bytes / sizeof(HMODULE)));
    std::vector<Path> files;
    for (const HMODULE module : modules) files.push_back(fileOf(module));
    return files;
}

Path ownFile() {
    static const wchar_t anyAddress = 0;
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       &anyAddress, &module);
    return fileOf(module);
}

std::FILE* openFile(const Path& path, Open how) {
    const int flags = how == Open::Read
                          ? _O_RDONLY
                          : _O_WRONLY | _O_CREAT | (how == Open::Overwrite ? _O_TRUNC : _O_EXCL);
    int descriptor = -1;
    repeatWhileInUse([&] {
        descriptor = _wopen(path.c_str(), flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
        return descriptor < 0 && errno == EACCES && _doserrno == ERROR_SHARING_VIOLATION;
    });
    return descriptor < 0 ? nullptr : _fdopen(descriptor, how == Open::Read ? "rb" : "wb");
}

std::uint64_t sizeOf(std::FILE* file) {
    return static_cast<std::uint64_t>(std::max(_filelengthi64(_fileno(file)), 0LL));
}

bool flushToDisk(std::FILE* file) {
    const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
    return GetFileType(handle) != FILE_TYPE_DISK || _commit(_fileno(file)) == 0;
}

bool mayWrite(const Path& path) {
    constexpr int kWrite = 2;
    return _waccess(path.c_str(), kWrite) == 0;
}

std::error_code replace(const Path& from, const Path& to) {
    std::error_code error;
    repeatWhileInUse([&] {
        const bool moved = MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING);
        error = moved ? std::error_code() : lastWindowsError();
        return error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION;
    });
    return error;
}

std::intptr_t tryLock(const Path& folder, std::error_code& error) {
    error.clear();
    // A file that is opened without sharing is a lock.
    const HANDLE file = CreateFileW((folder / "vkmini.lock").c_str(), GENERIC_WRITE, 0, nullptr,
                                    OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) error = lastWindowsError();
    if (error.value() == ERROR_SHARING_VIOLATION)
        error = std::make_error_code(std::errc::operation_would_block);
    return reinterpret_cast<std::intptr_t>(file);
}

void unlock(std::intptr_t lock) {
    CloseHandle(reinterpret_cast<HANDLE>(lock));
}

} // namespace vkmini::platform
