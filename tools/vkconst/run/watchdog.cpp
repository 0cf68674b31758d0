#include "run/watchdog.hpp"

#include <array>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>

namespace vkconst {
namespace {

std::array<char, 1024> crashMessage;

[[noreturn]] void endWith(const char* message) {
    (void)std::fputs(message, stderr); // it has no buffer, so this allocates nothing
    std::_Exit(1);
}

} // namespace

Watchdog::Watchdog(double seconds, std::string message)
    : thread_(
          [seconds, message = "error: " + std::move(message) + '\n'](const std::stop_token& stop) {
              std::mutex mutex;
              std::unique_lock lock(mutex);
              const auto stopped = [&] { return stop.stop_requested(); };
              if (!std::condition_variable_any().wait_for(
                      lock, stop, std::chrono::duration<double>(seconds), stopped))
                  endWith(message.c_str());
          }) {}

void explainCrashes(const std::string& message) {
    (void)std::snprintf(crashMessage.data(), crashMessage.size(), "error: %s\n", message.c_str());
    for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGILL})
        (void)std::signal(signal, [](int) { endWith(crashMessage.data()); });
}

} // namespace vkconst
