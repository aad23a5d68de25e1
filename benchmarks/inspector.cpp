// What the inspector costs the traffic example, with no page open and with one on the map.
// Usage: inspector [cars]
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <varve/inspector.hpp>

#include "inspector/client.hpp"
#include "traffic/city/city.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int rounds = 3;
constexpr int round_ticks = 4000;

// Asks what the page asks, ten times a second, until it is destroyed.
class Page {
public:
    explicit Page(std::uint16_t port) : thread_([this, port] { poll(port); }) {}

    ~Page() {
        is_open_ = false;
        thread_.join();
    }

private:
    void poll(std::uint16_t port) const {
        while (is_open_) {
            for (const char* target : {"/api/status", "/api/resources",
                                       "/api/map?x=Odometer.reading&y=Speed.per_tick"}) {
                const varve::inspector_test::Socket socket(port);
                socket.send(varve::inspector_test::get_request(target));
                if (socket.receive().status != 200) {
                    std::fprintf(stderr, "%s was refused\n", target);
                    std::abort();
                }
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }

    std::atomic<bool> is_open_ = true;
    std::thread thread_;
};

double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct Round {
    double tick = 0;   // Mean seconds.
    double update = 0; // The same, with one reading of the clock.
    double work = 0;   // Of both, in this thread's processor time.
};

enum class Viewer : std::uint8_t { none, page };

// Each round has a new city, so that all of them take the very same ticks.
Round run_round(int cars, Viewer viewer) {
    traffic::City city({.cars = cars}, {.threads = 1});
    auto inspector = varve::Inspector::start(
                         city.world, {.schedule = &city.schedule, .port = 0, .print_url = false})
                         .value();
    std::optional<Page> page;
    if (viewer == Viewer::page) {
        page.emplace(inspector.port());
    }

    Round total;
    const double work_before = thread_seconds();
    for (int tick = 0; tick != round_ticks; ++tick) {
        const auto start = Clock::now();
        city.tick();
        const auto middle = Clock::now();
        inspector.update();
        total.update += Seconds(Clock::now() - middle).count();
        total.tick += Seconds(middle - start).count();
    }
    return {total.tick / round_ticks, total.update / round_ticks,
            (thread_seconds() - work_before) / round_ticks};
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

} // namespace

int main(int argc, char** argv) {
    const int cars = argc > 1 ? std::stoi(argv[1]) : 120'000;
    std::vector<double> ticks;
    std::vector<double> closed;
    std::vector<double> open;
    std::vector<double> work;
    std::vector<double> whole;

    for (int round = 0; round != rounds; ++round) {
        const Round alone = run_round(cars, Viewer::none);
        const Round watched = run_round(cars, Viewer::page);
        ticks.push_back(alone.tick);
        closed.push_back(alone.update / alone.tick);
        open.push_back(watched.update / watched.tick);
        work.push_back(watched.work / alone.work - 1);
        whole.push_back((watched.tick + watched.update) / alone.tick - 1);
    }

    std::printf("%d cars, %.3f ms a tick\n", cars, 1e3 * median(ticks));
    std::printf("update with no page:  %6.3f%% of a tick (target: under 1%%)\n",
                100 * median(closed));
    std::printf("update with a page:   %6.3f%% of a tick (target: under 10%%)\n",
                100 * median(open));
    std::printf("slowdown with a page: %6.3f%% in the game thread's processor time\n",
                100 * median(work));
    std::printf("                      %6.3f%% on the wall clock\n", 100 * median(whole));
    return median(closed) < 0.01 && median(open) < 0.1 ? 0 : 1;
}
