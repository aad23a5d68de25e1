// Progress on standard error, once the command has run for long enough to be waited for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace varve::command {

enum class ProgressStyle : std::uint8_t {
    terminal, ///< One line, which is rewritten and at last erased.
    log,      ///< A plain line now and then.
};

/// What to print for one step of the work. Each text is empty if there is nothing to say.
class ProgressText {
public:
    ProgressText(std::string_view label, ProgressStyle style);

    /// `done` is from 0 to 1, and `seconds` count from the start of the command.
    [[nodiscard]] std::string update(double done, double seconds);
    [[nodiscard]] std::string finish() const;

private:
    std::string label_;
    ProgressStyle style_;
    double due_;
    int shown_percent_ = -1;
};

/// Prints those texts, and the last when it is destroyed.
class ProgressMeter {
public:
    explicit ProgressMeter(std::string_view label);
    ProgressMeter(const ProgressMeter&) = delete;
    ProgressMeter& operator=(const ProgressMeter&) = delete;
    ~ProgressMeter();

    void show(double done);

private:
    ProgressText text_;
};

} // namespace varve::command
