#pragma once

#include <algorithm>
#include <cstddef>

#include <varve/io.hpp>

namespace varve::detail::io::json {

// Counts steps of work, and reports now and then.
class Meter {
public:
    // `start` is the part of the work that was done before the first step.
    Meter(const Progress& progress, std::size_t steps, double start)
        : progress_(progress), steps_(std::max<std::size_t>(steps, 1)), start_(start) {
        report();
    }

    void advance(std::size_t steps = 1) {
        done_ += steps;
        if (done_ >= next_) {
            report();
        }
    }

    void finish() {
        done_ = steps_;
        report();
    }

private:
    void report() {
        next_ = done_ + 4096;
        if (progress_) {
            const double part = static_cast<double>(done_) / static_cast<double>(steps_);
            progress_(std::min(start_ + (1 - start_) * part, 1.0));
        }
    }

    const Progress& progress_;
    std::size_t steps_;
    double start_;
    std::size_t done_ = 0;
    std::size_t next_ = 0;
};

} // namespace varve::detail::io::json
