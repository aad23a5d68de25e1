#include "schedule/fixture.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace varve::test {

void SerialExecutor::run(unsigned count, Work work, void* context) noexcept {
    ++runs_;
    for (unsigned call = 0; call < count; ++call) {
        work(context);
    }
}

bool Meeting::attend() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    ++arrived_;
    while (arrived_ < 2 && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
    }
    return arrived_ >= 2;
}

Ids spawn_living(World& world, int count) {
    Ids ids;
    for (int hp = 0; hp < count; ++hp) {
        ids.push_back(world.spawn(Health{hp}));
    }
    return ids;
}

ScheduleTest::ScheduleTest() = default;
ScheduleTest::~ScheduleTest() = default;

System ScheduleTest::note(const std::string& name) {
    return schedule.add(name, [this, name](Time time) {
        log += name;
        times.push_back(time);
    });
}

std::string ScheduleTest::tick(float dt) {
    log.clear();
    schedule.tick(dt);
    return std::exchange(log, {});
}

ThreadedTest::ThreadedTest() {
    schedule = Schedule(world, four_threads);
}

} // namespace varve::test
