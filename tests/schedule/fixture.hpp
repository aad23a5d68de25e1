// The fixtures of the schedule's suites, and ways to give a schedule threads.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include <varve/history.hpp>
#include <varve/schedule.hpp>

#include "support/fixtures.hpp"

namespace varve::test {

using Numbers = std::vector<int>;

struct Hit {
    int damage = 0;
};

struct Score {
    int points = 0;

    Score& operator+=(const Score& other) {
        points += other.points;
        return *this;
    }
};

// In place of `Counted` where threads make values: the owners of `token` are the ones alive.
struct Shared {
    std::shared_ptr<int> token = std::make_shared<int>();
};

// Uses every thread, however little work there is.
inline constexpr ScheduleOptions four_threads{.threads = 4, .always_use_threads = true};

// Claims several threads, and makes all its calls one after another on the caller's.
class SerialExecutor final : public Executor {
public:
    explicit SerialExecutor(unsigned threads) : threads_(threads) {}

    [[nodiscard]] unsigned threads() const noexcept override { return threads_; }
    void run(unsigned count, Work work, void* context) noexcept override;

    [[nodiscard]] int runs() const noexcept { return runs_; }

private:
    unsigned threads_;
    int runs_ = 0;
};

// Shows that two pieces of work are under way at once.
class Meeting {
public:
    // Waits for a second caller, and gives false if none comes.
    bool attend();

private:
    std::atomic<int> arrived_ = 0;
};

// Spawns entities in a table of their own, whose `Health::hp` counts up from zero.
Ids spawn_living(World& world, int count);

class ScheduleTest : public WorldTest {
protected:
    ScheduleTest();
    ~ScheduleTest() override;

    // Adds a system that appends its name to `log`, and its clock to `times`.
    System note(const std::string& name);

    // Ticks, and returns what that logged.
    std::string tick(float dt = 1);

    Schedule schedule{world};
    std::string log;
    std::vector<Time> times;
};

class ThreadedTest : public ScheduleTest {
protected:
    ThreadedTest();
};

} // namespace varve::test
