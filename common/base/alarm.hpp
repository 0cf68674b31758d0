#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>

namespace vkmini {

/// While it lives, a thread of its own calls `ring` after each interval.
class Alarm {
public:
    // Not a wait on a stop_token: with MinGW's GCC 12, the end of one can hang (GCC bug 106183).
    Alarm(std::chrono::duration<double> interval, std::function<void()> ring)
        : thread_([interval, ring = std::move(ring), ended = end_.get_future()] {
              while (ended.wait_for(interval) == std::future_status::timeout) ring();
          }) {}
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    ~Alarm() { end_.set_value(); }

private:
    std::promise<void> end_;
    std::jthread thread_;
};

} // namespace vkmini
