#include "workers.hpp"

#include "platform.hpp"

#include <algorithm>
#include <atomic>
#include <future>

namespace vkmini {

int coreCount() {
    return platform::coreCount();
}

void parallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) work(index);
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    for (int i = 1; i < threads && static_cast<std::size_t>(i) < count; ++i) {
        helpers.push_back(std::async(std::launch::async, drain));
    }
    drain();
    for (std::future<void>& helper : helpers) helper.get();
}

BackgroundWorkers::BackgroundWorkers(int threads) {
    try {
        for (int i = 0; i < std::max(threads, 1); ++i) threads_.emplace_back([this] { work(); });
    } catch (...) {
        stop(); // those that did start
        throw;
    }
}

void BackgroundWorkers::stop() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    arrived_.notify_all();
}

void BackgroundWorkers::add(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    arrived_.notify_one();
}

void BackgroundWorkers::work() {
    platform::lowerThreadPriority();
    std::unique_lock lock(mutex_);
    while (true) {
        arrived_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
        if (stopping_) return;
        const std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
        lock.lock();
    }
}

} // namespace vkmini
