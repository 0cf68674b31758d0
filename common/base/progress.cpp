#include "progress.hpp"

#include "error.hpp"

#include <condition_variable>
#include <mutex>

namespace vkmini {

Progress::Progress(std::string what, std::size_t steps)
    : reporter_([this, what = std::move(what), steps](const std::stop_token& stop) {
          constexpr std::chrono::seconds kInterval(2);
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any nothing;
          const auto stopped = [&] { return stop.stop_requested(); };
          for (auto waited = kInterval; !nothing.wait_for(lock, stop, kInterval, stopped);
               waited += kInterval) {
              const std::string count =
                  steps > 0 ? fmt::format(", {} of {}", done_.load(), steps) : "";
              const std::string line =
                  fmt::format("working: {}{} ({} s)\n", what, count, waited.count());
              (void)std::fputs(line.c_str(), stderr);
          }
      }) {}

} // namespace vkmini
