#include "run/watchdog.hpp"

#include <array>
#include <csignal>
#include <cstdio>

namespace vkconst {
namespace {

std::array<char, 1024> crashMessage;

[[noreturn]] void endWith(const char* message) {
    (void)std::fputs(message, stderr); // it has no buffer, so this allocates nothing
    std::_Exit(1);
}

} // namespace

Watchdog::Watchdog(double seconds, std::string message)
    : alarm_(std::chrono::duration<double>(seconds),
             [message = "error: " + std::move(message) + '\n'] { endWith(message.c_str()); }) {}

void explainCrashes(const std::string& message) {
    (void)std::snprintf(crashMessage.data(), crashMessage.size(), "error: %s\n", message.c_str());
    for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGILL})
        (void)std::signal(signal, [](int) { endWith(crashMessage.data()); });
}

} // namespace vkconst
