// NOLINTBEGIN(bugprone-suspicious-include)
#if defined(_WIN32)
#include "platform/windows.cpp"
#elif defined(__APPLE__)
#include "platform/macos.cpp"
#include "platform/posix.cpp"
#else
#include "platform/linux.cpp"
#include "platform/posix.cpp"
#endif
// NOLINTEND(bugprone-suspicious-include)
