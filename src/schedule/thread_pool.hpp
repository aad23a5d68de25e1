#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include <varve/executor.hpp>

#include "schedule/signal.hpp"

namespace varve::detail {

// The built-in executor.
class ThreadPool final : public Executor {
public:
    // Counts the caller.
    explicit ThreadPool(unsigned count);
    ~ThreadPool() override { stop(); }

    [[nodiscard]] unsigned threads() const noexcept override {
        return static_cast<unsigned>(workers_.size()) + 1;
    }

    void run(unsigned count, Work work, void* context) noexcept override;

private:
    void serve() noexcept;
    void stop() noexcept;

    std::mutex mutex_;
    Signal offered_;
    Signal returned_;
    Work work_ = nullptr;
    void* context_ = nullptr;
    unsigned offers_ = 0; // Calls that a worker may still begin.
    unsigned busy_ = 0;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};

} // namespace varve::detail
