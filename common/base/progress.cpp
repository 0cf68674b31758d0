#include "progress.hpp"

#include "error.hpp"

namespace vkmini {

constexpr int kSecondsBetweenReports = 2;

Progress::Progress(std::string what, std::size_t steps)
    : reporter_(std::chrono::seconds(kSecondsBetweenReports), [this, what = std::move(what), steps,
                                                               waited = 0]() mutable {
          waited += kSecondsBetweenReports;
          const std::string count = steps > 0 ? fmt::format(", {} of {}", done_.load(), steps) : "";
          const std::string line = fmt::format("working: {}{} ({} s)\n", what, count, waited);
          (void)std::fputs(line.c_str(), stderr);
      }) {}

} // namespace vkmini
