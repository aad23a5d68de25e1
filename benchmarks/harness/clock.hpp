// Clocks and timed regions.
#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>

namespace bench {

// User plus kernel time of this thread: counts page faults but not preemption.
inline double cpu_ns() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) * 1e9 + double(now.tv_nsec);
}

// Much cheaper to read than cpu_ns, so it is the clock for single short calls.
inline double wall_ns() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::nano>(now).count();
}

// Makes the optimiser assume that `object` and all it points to are read and written here.
template <class T>
void clobber(T& object) {
    asm volatile("" : : "r"(&object) : "memory");
}

// Not inlined, so each timed region is optimised apart from its setup code.
template <class F>
[[gnu::noinline]] double time_ns(F&& f) {
    const double start = cpu_ns();
    f();
    return cpu_ns() - start;
}

inline constexpr double never = std::numeric_limits<double>::infinity();

template <class F>
double best_ns(int samples, F&& f) {
    double best = never;
    for (int i = 0; i < samples; ++i) {
        best = std::min(best, time_ns(f));
    }
    return best;
}

} // namespace bench
