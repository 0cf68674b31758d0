// All that differs between Linux, macOS and Windows. platform/ has a file for each.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace vkmini::platform {

using Path = std::filesystem::path;

/// Between the items of a list in an environment variable.
inline constexpr char kListSeparator = Path::preferred_separator == '/' ? ':' : ';';

/// From here on, text is UTF-8, standard output takes bytes as they are, and a failed write is an
/// error and not a signal.
void prepareProcess();

/// In UTF-8, without the program's name.
std::vector<std::string> arguments(int argc, char** argv);

/// A null value removes the variable. Not while other threads run.
void setVariable(const char* name, const char* value);

/// Where this user's programs keep caches; empty if there is no such place.
Path cacheFolder();

/// The cores that this process may use.
int coreCount();

/// Makes the calling thread give way to the others.
void lowerThreadPriority();

/// Does the work on a thread with a stack of this size, and waits. A thread's usual stack is 1 MiB
/// on Windows, and half that on macOS. False if there is no room. The work must not throw.
bool runWithStack(std::size_t bytes, std::function<void()> work);

/// The bytes that this process can still take, as far as the system tells.
std::uint64_t availableMemory();

/// The program and the shared libraries that it has loaded.
std::vector<Path> loadedFiles();
/// The one of them that holds vkmini.
Path ownFile();

enum class Open { Read, Overwrite, CreateNew };

/// For bytes, and not passed on to child processes. Null on failure, with errno set.
std::FILE* openFile(const Path& path, Open how);
std::uint64_t sizeOf(std::FILE* file);
/// False on failure, with errno set.
bool flushToDisk(std::FILE* file);
bool mayWrite(const Path& path);

/// Renames in one step, over the file that is there.
std::error_code replace(const Path& from, const Path& to);

/// Takes a folder's lock without waiting, and returns what unlock() takes. While another has it,
/// `error` is errc::operation_would_block.
std::intptr_t tryLock(const Path& folder, std::error_code& error);
void unlock(std::intptr_t lock);

} // namespace vkmini::platform
