#include "schedule/thread_pool.hpp"

#include "base/scope.hpp"

namespace varve::detail {

ThreadPool::ThreadPool(unsigned count) {
    OnExit undo([this] { stop(); });
    workers_.reserve(count - 1);
    while (threads() < count) {
        workers_.emplace_back([this] { serve(); });
    }
    undo.dismiss();
}

void ThreadPool::run(unsigned count, Work work, void* context) noexcept {
    std::unique_lock lock(mutex_);
    work_ = work;
    context_ = context;
    offers_ = count - 1;
    offered_.notify();
    lock.unlock();

    work(context);

    Signal::relock(lock);
    offers_ = 0;
    returned_.wait(lock, [this] { return busy_ == 0; });
}

void ThreadPool::serve() noexcept {
    std::unique_lock lock(mutex_);
    while (true) {
        offered_.wait(lock, [this] { return offers_ != 0 || stopping_; });
        if (stopping_) {
            return;
        }
        --offers_;
        ++busy_;
        lock.unlock();
        work_(context_);
        Signal::relock(lock);
        offers_ = 0;
        --busy_;
        returned_.notify();
    }
}

void ThreadPool::stop() noexcept {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
        offered_.notify();
    }
    for (std::thread& worker : workers_) {
        worker.join();
    }
}

} // namespace varve::detail
