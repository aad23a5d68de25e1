#include "progress.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "output.hpp"
#include "printable.hpp"

namespace varve::command {
namespace {

const std::chrono::steady_clock::time_point start_of_command = std::chrono::steady_clock::now();

// The least that must pass before the first text, and between two.
struct Pace {
    double delay;
    double seconds;
    int percent;
};

constexpr Pace pace_of(ProgressStyle style) {
    return style == ProgressStyle::terminal ? Pace{0.5, 0.1, 1} : Pace{2, 2, 10};
}

} // namespace

ProgressText::ProgressText(std::string_view label, ProgressStyle style)
    : label_(printable(label)), style_(style), due_(pace_of(style).delay) {}

std::string ProgressText::update(double done, double seconds) {
    const Pace pace = pace_of(style_);
    const int percent = static_cast<int>(std::clamp(done, 0.0, 1.0) * 100);
    if (seconds < due_ || (shown_percent_ >= 0 && percent < shown_percent_ + pace.percent)) {
        return {};
    }
    due_ = seconds + pace.seconds;
    shown_percent_ = percent;
    const std::string line = label_ + ": " + std::to_string(percent) + '%';
    return style_ == ProgressStyle::terminal ? '\r' + line : line + '\n';
}

std::string ProgressText::finish() const {
    return style_ == ProgressStyle::terminal && shown_percent_ >= 0 ? "\r\x1b[K" : "";
}

ProgressMeter::ProgressMeter(std::string_view label)
    : text_(label, is_terminal(stderr) ? ProgressStyle::terminal : ProgressStyle::log) {
    show(0);
}

ProgressMeter::~ProgressMeter() {
    std::fputs(text_.finish().c_str(), stderr);
}

void ProgressMeter::show(double done) {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_of_command;
    std::fputs(text_.update(done, time.count()).c_str(), stderr);
}

} // namespace varve::command
