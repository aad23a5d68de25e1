// Fixtures and threads for the tests of SharedWorld.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include <varve/shared_world.hpp>

#include "support/counting_resource.hpp"
#include "support/fixtures.hpp"

// Declares a suite whose TEST_P cases run once for each storage.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define SHARED_STORAGE_SUITE(name)                                                 \
    using name = ::varve::test::SharedStorageTest;                                 \
    INSTANTIATE_TEST_SUITE_P(, name, ::testing::ValuesIn(::varve::test::storages), \
                             ::varve::test::storage_name)
// NOLINTEND(bugprone-macro-parentheses)

namespace varve::test {

// ThreadSanitizer is slow and has nothing to find on one thread, so it gets less of such work.
#ifdef VARVE_THREAD_SANITIZER
inline constexpr bool is_abridged = true;
#else
inline constexpr bool is_abridged = false;
#endif

// Plain data too large for one load.
struct Wide {
    std::uint64_t words[16];
};

// Once raised, it stays raised.
class Signal {
public:
    void raise();
    void wait();

    // False if the time ran out.
    [[nodiscard]] bool wait_for(std::chrono::milliseconds limit);

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool raised_ = false;
};

// Aborts the program if it lives for two minutes.
class Watchdog {
public:
    Watchdog();
    ~Watchdog();

private:
    Signal finished_;
    std::thread thread_;
};

inline constexpr auto no_error = static_cast<Errc>(0);

// Work on another thread. An exception fails the test, unless `finish` is asked for it.
class Task {
public:
    // Returns once the thread has started.
    template <class F>
    explicit Task(F work) {
        start(
            new F(std::move(work)), [](void* erased) { (*static_cast<F*>(erased))(); },
            [](void* erased) { delete static_cast<F*>(erased); });
    }

    ~Task();

    [[nodiscard]] bool done() const { return done_; }

    // Gives it a moment to finish. Work that must wait gives true on a machine of any speed.
    [[nodiscard]] bool waits() const;

    void resume() { resumed_.raise(); }

    // Resumes and joins it, and returns the code of the `Error` that it threw, or `no_error`.
    Errc finish();

protected:
    void await_stop();

private:
    friend void stop_here();

    void start(void* work, void (*run)(void*), void (*drop)(void*));

    Signal started_;
    Signal stopped_;
    Signal resumed_;
    std::atomic<bool> done_ = false;
    bool has_stopped_ = false;
    Errc error_ = no_error;
    std::string message_;
    std::thread thread_;
};

// Stops the task that calls it until that is resumed. Later calls, and other threads', do nothing.
void stop_here();

// A task that has reached `stop_here` by the time it is constructed.
class StoppedTask : public Task {
public:
    template <class F>
    explicit StoppedTask(F work) : Task(std::move(work)) {
        await_stop();
    }
};

// Runs `work(int)` on that many threads at once, and joins them.
void run_threads(int count, const void* work, void (*run)(const void*, int));

template <class F>
void on_threads(int count, const F& work) {
    run_threads(count, &work,
                [](const void* erased, int number) { (*static_cast<const F*>(erased))(number); });
}

// Adds a peak and a planned failure to `CountingResource`. It overwrites what is freed, and fails
// the test if anything is not.
class MeteredResource final : public std::pmr::memory_resource {
public:
    ~MeteredResource() override;

    [[nodiscard]] std::size_t bytes() const noexcept { return counted_.bytes(); }

    // The most that was held since the last call.
    std::size_t take_peak() noexcept { return std::exchange(peak_, bytes()); }

    // Lets this many allocations succeed, then throws `std::bad_alloc` once.
    void fail_after(int successes) noexcept { successes_left_ = successes; }
    void never_fail() noexcept { successes_left_ = -1; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override;

    CountingResource counted_;
    std::size_t peak_ = 0;
    int successes_left_ = -1;
};

// After each test, the world must be valid, and must give all its memory back.
class SharedTest : public testing::Test {
protected:
    SharedTest();
    ~SharedTest() override;

    Watchdog watchdog;
    MeteredResource memory;
    SharedWorld shared;
};

// The components have the storages that `StorageTest` gives them, and `Wide` the one under test.
class SharedStorageTest : public SharedTest, public testing::WithParamInterface<Storage> {
protected:
    SharedStorageTest();
};

void register_components(SharedWorld& shared, Storage storage);

// -1 if the entity is dead or has no `Health`.
int hp_of(const SharedWorld& shared, Entity entity);
int hp_of(const Transaction& transaction, Entity entity);

testing::AssertionResult commits(Transaction& transaction);
testing::AssertionResult conflicts(Transaction& transaction);

} // namespace varve::test
