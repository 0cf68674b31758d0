// A shader can hang or crash a driver, and neither can be caught. These end the process with a
// message instead, which also makes the system take the work off the GPU.
#pragma once

#include "base/alarm.hpp"

#include <string>

namespace vkconst {

/// Ends the process with status 1 unless it is destroyed in time.
class Watchdog {
public:
    Watchdog(double seconds, std::string message);

private:
    vkmini::Alarm alarm_;
};

/// From now on, a crash prints this and ends the process with status 1.
void explainCrashes(const std::string& message);

} // namespace vkconst
