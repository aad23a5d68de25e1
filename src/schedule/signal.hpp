#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace varve::detail {

// A condition variable that looks out for a while before it sleeps, because waking a thread takes
// longer than most of the waits within a tick.
class Signal {
public:
    // Both need the mutex.
    template <class Ready>
    void wait(std::unique_lock<std::mutex>& lock, Ready ready) {
        while (!ready()) {
            const std::uint64_t seen = changes_.load(std::memory_order_relaxed);
            const auto has_changed = [&] {
                return changes_.load(std::memory_order_relaxed) != seen;
            };
            lock.unlock();
            const auto until = std::chrono::steady_clock::now() + patience;
            while (!has_changed() && std::chrono::steady_clock::now() < until) {
                std::this_thread::yield();
            }
            relock(lock);
            sleep_.wait(lock, has_changed);
        }
    }

    void notify() noexcept {
        changes_.fetch_add(1, std::memory_order_relaxed);
        sleep_.notify_all();
    }

    // The mutex is only ever held briefly, so it is worth some tries before sleeping on it.
    static void relock(std::unique_lock<std::mutex>& lock) {
        for (int tries = 0; !lock.try_lock(); ++tries) {
            if (tries == 64) {
                lock.lock();
                return;
            }
            std::this_thread::yield();
        }
    }

private:
    static constexpr std::chrono::microseconds patience{300};

    std::atomic<std::uint64_t> changes_{0};
    std::condition_variable sleep_;
};

} // namespace varve::detail
