#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace vkmini {

/// The cores that this process may use.
int coreCount();

/// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them.
/// The first exception stops the rest and is thrown again here.
void parallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

/// Threads that run jobs in order of arrival, and give way to the rest of the program.
/// Destroying it finishes the jobs that have begun and drops the others.
class BackgroundWorkers {
public:
    explicit BackgroundWorkers(int threads);
    BackgroundWorkers(const BackgroundWorkers&) = delete;
    BackgroundWorkers& operator=(const BackgroundWorkers&) = delete;
    ~BackgroundWorkers() { stop(); }

    /// The job must not throw.
    void add(std::function<void()> job);

private:
    void work();
    void stop();

    std::mutex mutex_;
    std::condition_variable arrived_;
    bool stopping_ = false;
    std::deque<std::function<void()>> jobs_;
    std::vector<std::jthread> threads_; // last, so that they end first
};

} // namespace vkmini
