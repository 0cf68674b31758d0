#if defined(_WIN32)
#include "process/system/windows.cpp"
#else
#include "process/system/posix.cpp"
#endif
