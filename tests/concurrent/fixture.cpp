#include "concurrent/fixture.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <new>

namespace varve::test {
namespace {

thread_local Task* current_task = nullptr;

} // namespace

void Signal::raise() {
    const std::scoped_lock lock(mutex_);
    raised_ = true;
    changed_.notify_all();
}

void Signal::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return raised_; });
}

bool Signal::wait_for(std::chrono::milliseconds limit) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, limit, [this] { return raised_; });
}

Watchdog::Watchdog() {
    const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
    thread_ = std::thread([this, test] {
        if (!finished_.wait_for(std::chrono::seconds(120))) {
            std::fprintf(stderr, "%s.%s hangs: it has not finished after 120 seconds\n",
                         test->test_suite_name(), test->name());
            std::abort();
        }
    });
}

Watchdog::~Watchdog() {
    finished_.raise();
    thread_.join();
}

void Task::start(void* work, void (*run)(void*), void (*drop)(void*)) {
    thread_ = std::thread([this, work, run, drop] {
        current_task = this;
        started_.raise();
        try {
            run(work);
        } catch (const Error& error) {
            error_ = error.code();
            message_ = error.what();
        }
        drop(work);
        done_ = true;
        stopped_.raise();
    });
    started_.wait();
}

Task::~Task() {
    if (thread_.joinable() && finish() != no_error) {
        ADD_FAILURE() << "a thread threw: " << message_;
    }
}

bool Task::waits() const {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return !done_;
}

Errc Task::finish() {
    resume();
    thread_.join();
    return error_;
}

void Task::await_stop() {
    stopped_.wait();
    EXPECT_FALSE(done()) << "the task ended without stopping";
}

void stop_here() {
    if (current_task != nullptr && !std::exchange(current_task->has_stopped_, true)) {
        current_task->stopped_.raise();
        current_task->resumed_.wait();
    }
}

void run_threads(int count, const void* work, void (*run)(const void*, int)) {
    std::list<StoppedTask> tasks;
    for (int number = 0; number < count; ++number) {
        tasks.emplace_back([=] {
            stop_here();
            run(work, number);
        });
    }
    for (Task& task : tasks) {
        task.resume();
    }
}

MeteredResource::~MeteredResource() {
    EXPECT_EQ(bytes(), 0U) << "memory was not given back";
}

void* MeteredResource::do_allocate(std::size_t size, std::size_t alignment) {
    const bool fails = successes_left_ == 0;
    successes_left_ -= successes_left_ >= 0 ? 1 : 0;
    if (fails) {
        throw std::bad_alloc();
    }
    void* const memory = counted_.allocate(size, alignment);
    peak_ = std::max(peak_, bytes());
    return memory;
}

void MeteredResource::do_deallocate(void* memory, std::size_t size, std::size_t alignment) {
    std::memset(memory, 0xdd, size);
    counted_.deallocate(memory, size, alignment);
}

bool MeteredResource::do_is_equal(const memory_resource& other) const noexcept {
    return this == &other;
}

SharedTest::SharedTest() : shared({.memory = &memory}) {}

SharedTest::~SharedTest() {
    EXPECT_TRUE(is_valid(*shared.exclusive()));
}

SharedStorageTest::SharedStorageTest() {
    register_components(shared, GetParam());
}

void register_components(SharedWorld& shared, Storage storage) {
    register_components(*shared.exclusive(), storage);
    shared.component<Wide>({.storage = storage});
}

int hp_of(const SharedWorld& shared, Entity entity) {
    return shared.read<Health>(entity).value_or(Health{-1}).hp;
}

int hp_of(const Transaction& transaction, Entity entity) {
    const Health* const health = transaction.try_get<Health>(entity);
    return health != nullptr ? health->hp : -1;
}

testing::AssertionResult commits(Transaction& transaction) {
    const Result<void> done = transaction.commit();
    if (!done) {
        return testing::AssertionFailure() << done.error().message;
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult conflicts(Transaction& transaction) {
    const Result<void> done = transaction.commit();
    if (done) {
        return testing::AssertionFailure() << "it committed";
    }
    if (done.error().code != Errc::conflict) {
        return testing::AssertionFailure() << "it failed otherwise: " << done.error().message;
    }
    return testing::AssertionSuccess();
}

} // namespace varve::test
